"""A session cut into a folder of numbered files, for a process whose files may not pass a size (ulimit -f)."""

import shutil
from pathlib import Path

from wdgui.files import is_a_folder, unwritten

SUFFIX = ".parts"


def is_in_parts(path: str | Path) -> bool:
    return Path(path).suffix == SUFFIX and is_a_folder(path)


def write_parts(folder: Path, content: memoryview, part_bytes: int) -> None:
    try:
        folder.mkdir()
        for number, start in enumerate(range(0, len(content), part_bytes)):
            (folder / f"{number:07}").write_bytes(content[start : start + part_bytes])
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise unwritten(folder, error) from error


def joined_parts(folder: Path) -> bytes:
    return b"".join(part.read_bytes() for part in sorted(folder.glob("[0-9]" * 7)))
