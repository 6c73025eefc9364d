#!/bin/sh
# Puts Annotator in this user's menu and has it open project files. Run it again if you move this folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$share/applications"
{
    grep -v '^Exec=' "$here/annotator.desktop"
    printf 'Exec="%s/annotator" %%F\n' "$(printf %s "$here" | sed 's/["`$]/\\\\&/g; s/%/%%/g')"
} > "$share/applications/annotator.desktop"
install -Dm644 "$here/annotator.svg" "$share/icons/hicolor/scalable/apps/annotator.svg"
install -Dm644 "$here/annotator-mime.xml" "$share/mime/packages/annotator.xml"
if command -v update-mime-database > /dev/null; then update-mime-database "$share/mime"; fi
if command -v update-desktop-database > /dev/null; then update-desktop-database "$share/applications"; fi
echo "Annotator is in your menu."
