#!/bin/sh
# Put this copy of wdgui in the user's application menu. Run it again after moving the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/icons/hicolor/scalable/apps"
cat "$here/wdgui.svg" >"$data/icons/hicolor/scalable/apps/wdgui.svg"
# A desktop entry escapes its command twice: as an argument, and as a string.
command=$(printf '%s' "$here/wdgui" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
    grep -v '^Exec=' "$here/wdgui.desktop"
    printf 'Exec="%s" %%f\n' "$command"
} >"$data/applications/wdgui.desktop"
echo "Wrote $data/applications/wdgui.desktop"
