#!/bin/sh
# Dragging the app to the Trash would leave its login item and its entries in the browsers. The viewer's data stays.
set -e
for app in /Applications/LocalGuard.app "$HOME/Applications/LocalGuard.app"; do
  [ -d "$app" ] || continue
  "$app/Contents/MacOS/localguard" quit
  "$app/Contents/MacOS/localguard" unregister
  rm -rf "$app"
  echo "Removed / 已移除: $app"
done
