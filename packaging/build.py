"""Build dist/wdgui/, prove it by its self-test, and archive it."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

from wdgui.version import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
APP = ROOT / "dist" / "wdgui"
MOST_BYTES = 1_200_000_000
STRIPPED = ("tensorflow/**/*.so*", "hdf5plugin/plugins/*.so", "libpython*", "python3.*/lib-dynload/*.so")


def freeze() -> None:
    subprocess.run([sys.executable, "-m", "PyInstaller", "--noconfirm", HERE / "wdgui.spec"], cwd=ROOT, check=True)


def furnish() -> None:
    """Put what the user looks for beside the executable."""
    (APP / "_internal/licences").rename(APP / "licences")
    shutil.copytree(ROOT / "resources/examples", APP / "examples")
    shutil.copytree(ROOT / "docs", APP / "docs")
    if sys.platform == "linux":
        shutil.copy(ROOT / "resources/icon.svg", APP / "wdgui.svg")
        for name in ("wdgui.desktop", "add-to-menu.sh"):
            shutil.copy(HERE / "linux" / name, APP)


def strip() -> None:
    """Drop the symbols of TensorFlow, HDF5's filters and Python. Strip breaks the libraries that wheels patch."""
    found = [path for pattern in STRIPPED for path in (APP / "_internal").glob(pattern)]
    libraries = [path for path in found if not path.is_symlink()]
    subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)


def archive() -> str:
    name = f"wdgui-{__version__}-{platform.system()}-{platform.machine()}".lower()
    kind = "zip" if sys.platform == "win32" else "gztar"  # tar keeps links and permissions
    return shutil.make_archive(str(APP.parent / name), kind, APP.parent, APP.name)


def main() -> None:
    freeze()
    furnish()
    if sys.platform == "linux":
        strip()
    size = sum(path.lstat().st_size for path in APP.rglob("*"))
    print(f"{APP} holds {size / 1e6:,.0f} MB.", flush=True)
    if sys.platform == "linux" and size > MOST_BYTES:
        raise SystemExit(f"That is over the limit of {MOST_BYTES / 1e6:,.0f} MB.")
    subprocess.run([APP / "wdgui", "self-test"], check=True)
    print(f"Wrote {archive()}")


if __name__ == "__main__":
    main()
