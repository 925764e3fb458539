"""The licences of all that the executable carries, found from its list of files."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
from importlib import metadata
from pathlib import Path

from bundle_trimming import Entry

HERE = Path(__file__).parent
LICENCE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE|THIRD_PARTY|METADATA$)|.*\.(spdx|cyclonedx\.json)$", re.IGNORECASE)
# In hdf5plugin's source: the folders of the filters that bundle_trimming keeps, and of the libraries inside them
FILTER_LICENCE = re.compile(
    r"lib/((bitshuffle(/lz4|/lzf)?|bzip2|c-blosc2?|c-blosc2-zfp|hdf5-blosc2?|hdf5_plugins(/lz4|/zstd)?"
    r"|lz4-clib/lib|pytables|snappy)/((licenses|additional_legal)/[^/]+|licen[cs]e[^/]*|copying)|zstd/license)",
    re.IGNORECASE,
)


def licence_files(carried: list[Entry], scratch: Path) -> list[Entry]:
    sources = {Path(source).resolve() for _, source, kind in carried if kind != "SYMLINK" and source}
    found = {path.name: path for path in (HERE / "licences").iterdir()}
    found |= {"wdgui.txt": HERE.parent / "LICENSE", "Python.txt": _python_licence()}
    found |= (
        _of_python_packages(sources) | _of_debian_packages(sources) | filter_licences(_filters_source(scratch), scratch)
    )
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


def _filters_source(scratch: Path) -> Path:
    """hdf5plugin's wheel lacks its filters' licences, so its source is downloaded for them."""
    version = metadata.version("hdf5plugin")
    if not (archive := scratch / f"hdf5plugin-{version}.tar.gz").exists():
        options = ["--quiet", "--no-deps", "--no-binary", "hdf5plugin", "--dest", str(scratch)]
        subprocess.run([sys.executable, "-m", "pip", "download", *options, f"hdf5plugin=={version}"], check=True)
    return archive


def filter_licences(source: Path, scratch: Path) -> dict[str, Path]:
    found = {}
    with tarfile.open(source) as archive:
        for member in archive:
            if (match := FILTER_LICENCE.fullmatch(member.name.partition("/")[2])) and member.isfile():
                path = found[f"hdf5plugin/{match[1]}"] = scratch / match[1].replace("/", "-")
                path.write_bytes(archive.extractfile(member).read())
    if not found:
        raise SystemExit(f"{source} has no licences where they used to be; update FILTER_LICENCE.")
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
