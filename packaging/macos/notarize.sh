#!/bin/sh
# For LOCALGUARD_SIGN: signs a disk image and has Apple notarise it, with notarytool's stored profile "localguard".
set -e
codesign --timestamp --sign "$LOCALGUARD_APPLE_IDENTITY" "$1"
xcrun notarytool submit "$1" --keychain-profile localguard --keychain "$(security default-keychain | xargs)" --wait
xcrun stapler staple "$1"
