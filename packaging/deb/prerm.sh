# shellcheck shell=sh
[ "$1" = remove ] || exit 0

# Or a browser would start the daemon again before its files are gone.
rm -f /opt/localguard/localguard-host
# KILL, since a frozen daemon must go too. No saved data is lost by it.
running | xargs -r kill -KILL || true

# What each user's own launches have left. It runs as that user, and keeps their data.
getent passwd | while IFS=: read -r user _ _ _ _ home _; do
  if [ -d "$home/.local/share/LocalGuard/desktop" ] || [ -f "$home/.config/autostart/localguard.desktop" ]; then
    runuser -u "$user" -- env -i HOME="$home" /opt/localguard/localguard unregister </dev/null || true
  fi
done
