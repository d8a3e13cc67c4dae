# shellcheck shell=sh
[ "$1" = configure ] || exit 0

for process in $(running); do
  case "$(tr '\0' ' ' 2>/dev/null <"/proc/$process/cmdline")" in
    # It restarts itself as the new version, in its user's session.
    *localguard-desktop\ * | *localguard\ desktop\ *) kill -USR1 "$process" || true ;;
    # The extension starts the new version in its place. Other commands may finish.
    *localguard\ | *localguard\ serve\ *) kill "$process" || true ;;
  esac
done
