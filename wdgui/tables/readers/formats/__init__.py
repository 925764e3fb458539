"""The formats other than text. Each has a module whose `opened(path)` is a context manager for a Container."""

import importlib
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from wdgui.errors import Cancelled, UserError
from wdgui.files import has_hdf5_signature, start_of
from wdgui.settings import ReadingSettings
from wdgui.tables.table import Entry, ProgressCallback, Table
from wdgui.words import shortened


class Container(Protocol):
    """An open file."""

    def entries(self) -> tuple[Entry, ...]: ...

    def table(self, reading: ReadingSettings, watch: ProgressCallback) -> Table: ...


@dataclass(frozen=True)
class FileFormat:
    """`matches` is given the file's first bytes."""

    title: str
    module: str
    matches: Callable[[bytes], bool]

    @contextmanager
    def opened(self, path: Path) -> Iterator[Container]:
        module = importlib.import_module(f"{__name__}.{self.module}")
        try:
            with module.opened(path) as container:
                yield container
        except (UserError, Cancelled, KeyboardInterrupt, SystemExit):
            raise
        except MemoryError as error:
            raise UserError(f"{path.name} does not fit in this computer's memory; save a part of it.") from error
        except BaseException as error:  # on a bad file the libraries raise anything, even a Rust panic
            reason = shortened(str(error), 120) or type(error).__name__
            raise UserError(
                f"{path.name} is a damaged, truncated or unreadable {self.title} ({reason}); copy or export it again."
            ) from error


def _is_matlab(start: bytes) -> bool:
    return start[124:128] in (b"\x00\x01IM", b"\x01\x00MI", b"\x00\x02IM")


def _is_npz(start: bytes) -> bool:
    """Tell whether a zip archive's first member is an array."""
    return start.startswith(b"PK\x03\x04") and start[30 : 30 + int.from_bytes(start[26:28], "little")].endswith(b".npy")


def _is_wavedump(start: bytes) -> bool:
    """There is no signature, but no text begins with an event's size, board and channel."""
    size, board, _, channel = struct.unpack("<4I", start[:16].ljust(16, b"\xff"))
    return 24 < size < 2**26 and size % 2 == 0 and board < 2**16 and channel < 64


FORMATS = (
    FileFormat("MATLAB file", "matlab", _is_matlab),
    FileFormat("HDF5 file", "hdf5", has_hdf5_signature),
    FileFormat("NumPy file", "npy", lambda start: start.startswith(b"\x93NUMPY") or _is_npz(start)),
    FileFormat("workbook", "workbook", lambda start: start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))),
    FileFormat("TDMS file", "tdms", lambda start: start.startswith(b"TDSm") and b"\0" in start[:12]),
    FileFormat("ROOT file", "root", lambda start: start.startswith(b"root\0")),
    FileFormat("WaveDump file", "wavedump", _is_wavedump),
)


def format_of(path: Path) -> FileFormat | None:
    """Return None for text, and for whatever cannot be opened: the text reader says why."""
    start = start_of(path)
    return next((known for known in FORMATS if known.matches(start)), None)
