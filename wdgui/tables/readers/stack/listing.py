"""Which files the paths of a stack stand for, and which are skipped."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from wdgui.errors import UserError
from wdgui.files import is_a_folder
from wdgui.limits import MOST_FILES
from wdgui.notes import Note

DIGITS = re.compile(r"([0-9]+)")


class GivenFile(NamedTuple):
    """`was_named` if the user gave the file itself, and not only its folder."""

    path: str
    label: str
    was_named: bool
    is_regular: bool


@dataclass
class Skipped:
    notes: list[Note] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)

    def add(self, label: str, note: Note) -> None:
        self.labels.append(label)
        self.notes.append(note)


def list_files(paths: Sequence[Path], leave_out: Sequence[str], skipped: Skipped) -> list[GivenFile]:
    found: dict[str, GivenFile] = {}
    for path in paths:
        named = [(os.path.realpath(path), GivenFile(str(path), path.name, True, os.path.isfile(path)))]  # noqa: PTH113
        for real, file in _in_folder(path, skipped) if is_a_folder(path) else named:
            if real in found:
                raise UserError(f"{file.path} is given twice, which would double its rows; give it once.")
            found[real] = file
        if len(found) > MOST_FILES + len(leave_out):
            raise UserError(f"{len(found):,} files are over the limit of {MOST_FILES:,}; give fewer.")
    repeated, unwanted = Counter(file.label for file in found.values()), set(leave_out)
    files = [file if repeated[file.label] == 1 else file._replace(label=file.path) for file in found.values()]
    left = [file for file in files if file.label in unwanted or file.path in unwanted]
    if unknown := unwanted - {name for file in left for name in (file.label, file.path)}:
        raise UserError(f'There is no file "{min(unknown)}" to leave out; give its name as it is listed.', "leave_out")
    skipped.labels += [file.label for file in left]
    skipped.notes += [Note.info("files_left_out", names=[file.label for file in left])] if left else []
    return [file for file in files if file.label not in unwanted and file.path not in unwanted]


def example_file(paths: Sequence[Path], leave_out: Sequence[str] = ()) -> Path:
    """Return the file in which picked lines are counted: the first of those with the commonest ending."""
    files = [file.path for file in list_files(paths, leave_out, Skipped())] or [str(paths[0])]
    endings = [file.rpartition(".")[2].casefold() for file in files]
    return Path(files[endings.index(Counter(endings).most_common(1)[0][0])])


def _in_folder(folder: Path, skipped: Skipped) -> Iterator[tuple[str, GivenFile]]:
    """Yield each file's real path, and the file. Paths are strings, which are many times quicker to make."""

    def natural(entry: os.DirEntry[str]) -> tuple[list[int | str], str]:
        runs = DIGITS.split(entry.name.casefold())
        return [int(run) if place % 2 else run for place, run in enumerate(runs)], entry.name

    try:
        entries, real = sorted(os.scandir(folder), key=natural), str(folder.resolve()) + os.sep
        for entry in entries:
            if entry.name.startswith((".", "~$")):
                skipped.add(entry.name, Note.info("hidden_file", name=entry.name))
            elif entry.is_dir():
                skipped.add(entry.name, Note.info("inner_folder", name=entry.name))
            else:
                file = GivenFile(entry.path, entry.name, False, entry.is_file())
                yield os.path.realpath(entry) if entry.is_symlink() else real + entry.name, file
    except OSError as error:
        raise UserError(f"{folder} could not be read ({error.strerror}).") from error
