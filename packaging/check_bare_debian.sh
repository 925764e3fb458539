#!/bin/bash
# Run dist/wdgui in a minimal Debian with no Python: as a plain user, from a read-only folder with an awkward name.
#   check_bare_debian.sh FOLDER    FOLDER keeps the Debian root for next time, and gets the screenshot window.png
# It needs root, and the packages debootstrap, imagemagick, xauth, xdotool and xvfb.
set -euo pipefail
folder=$(realpath -m "${1:?name a folder to work in}")
app=$(realpath "$(dirname "$0")/../dist/wdgui")
root=$folder/root
place="/opt/Mätdata för året/wdgui é"

if [ "${2:-}" != inside ]; then
    [ -x "$root/bin/sh" ] || debootstrap --variant=minbase "${SUITE:-bookworm}" "$root"
    # The mounts end with this namespace.
    exec unshare --mount xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24" bash "$0" "$folder" inside
fi

if compgen -G "$root/usr/bin/python*"; then echo "$root has a Python." >&2 && exit 1; fi
mkdir -p "$root$place" "$root/tmp/.X11-unix"
mount --bind -o ro "$app" "$root$place"
mount --bind "/tmp/.X11-unix" "$root/tmp/.X11-unix"
mount -t proc proc "$root/proc"
mount -t tmpfs -o uid=1000,gid=1000,mode=700 home "$root/home"
install -o 1000 -m 600 "$XAUTHORITY" "$root/home/.Xauthority"
grep -q '^user:' "$root/etc/passwd" || echo 'user:x:1000:1000::/home:/bin/sh' >>"$root/etc/passwd"
as_user=(chroot --userspec=1000:1000 "$root" env -i -C "$place" HOME=/home PATH=/usr/bin LANG="${LANG:-C.UTF-8}")

"${as_user[@]}" ./wdgui self-test

"${as_user[@]}" DISPLAY="$DISPLAY" ./wdgui --example rivers &
pid=$!
trap 'kill $pid' EXIT
window=$(timeout 120 xdotool search --sync --onlyvisible --name rivers | head -1)
xdotool windowfocus --sync "$window"
xdotool key ctrl+r
for _ in $(seq 100); do # Save opens its dialog only once there is a run
    sleep 3
    dialog=$(xdotool search --onlyvisible --name "Save the session") && break
    xdotool key ctrl+s
done
xdotool windowfocus --sync "${dialog:?the window trained nothing}"
xdotool type /home/trained.h5
xdotool key Return
sleep 5
import -window root "$folder/window.png"
"${as_user[@]}" ./wdgui predict /home/trained.h5 examples/rivers.csv --out /home/predicted.csv
echo "Passed. See $folder/window.png"
