"""The licences of all that the executable carries, found from its list of files."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from bundle_trimming import Entry

HERE = Path(__file__).parent
LICENCE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE|THIRD_PARTY|METADATA$)|.*\.spdx$", re.IGNORECASE)


def licence_files(carried: list[Entry]) -> list[Entry]:
    sources = {Path(source).resolve() for _, source, kind in carried if kind != "SYMLINK" and source}
    found = {path.name: path for path in (HERE / "licences").iterdir()}
    found |= {"wdgui.txt": HERE.parent / "LICENSE", "Python.txt": _python_licence()}
    found |= _of_python_packages(sources) | _of_debian_packages(sources)
    return [(f"licences/{name}", str(path), "DATA") for name, path in found.items()]


def _python_licence() -> Path:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    return next(path for folder in folders for path in Path(folder).glob("LICENSE*"))


def _of_python_packages(sources: set[Path]) -> dict[str, Path]:
    """A package's METADATA goes too: it names the licence, the version and the home of the source."""
    found = {}
    for package in metadata.distributions():
        root, files = Path(str(package.locate_file(""))).resolve(), package.files or []
        if package.name != "wdgui" and any(root / file in sources for file in files):
            for file in files:
                is_text = file.suffix not in (".py", ".pyc") and "include" not in file.parts
                if is_text and (LICENCE.match(file.name) or file.parts[1:2] == ("licenses",)):
                    found[f"{package.name}/{'-'.join(file.parts[1:]) or file.name}"] = root / file
    return found


def _of_debian_packages(sources: set[Path]) -> dict[str, Path]:
    if sys.platform != "linux":
        return {}
    if not shutil.which("dpkg-query"):
        raise SystemExit("Build on Debian or Ubuntu, whose packages tell the licences of the system's libraries.")
    # dpkg may know a file of /usr/lib as one of /lib.
    patterns = [f"*{str(path).removeprefix('/usr')}" for path in sources if re.match("/usr/(lib|share)/", str(path))]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    names = {line.partition(":")[0] for line in owners.splitlines()}
    found = {f"system/{name}.txt": Path("/usr/share/doc", name, "copyright") for name in names}
    found |= {f"system/common-licenses/{path.name}": path for path in Path("/usr/share/common-licenses").iterdir()}
    return {name: path for name, path in found.items() if path.is_file()}
