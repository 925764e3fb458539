"""Writing all of an HDF5 file or none of it, also on a disk that fills."""

import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wdgui.files import replacing

LIBRARY_VERSIONS = ("v108", "v108")  # version 1.8 checksums its own structures


@contextmanager
def new_hdf5(path: str | Path, as_copy: bool = False, **options: Any) -> Iterator[Any]:
    """Yield an HDF5 file, empty or a copy of `path`, which takes the place of `path` once all of it is written."""
    import h5py

    with replacing(path) as temporary:
        if as_copy:
            shutil.copyfile(path, temporary)
        with _DeferringFile(temporary, "r+" if as_copy else "w+") as raw:
            try:
                with h5py.File(raw, "r+" if as_copy else "w", libver=LIBRARY_VERSIONS, **options) as file:
                    yield file
            finally:
                if raw.failure:
                    raise raw.failure


class _DeferringFile(io.FileIO):
    """Keeps a failed write from HDF5 until the file is closed. HDF5 would overlook it, or crash.

    HDF5 reads back what it has written, so from the failure on, writes are held in memory.
    """

    def __init__(self, path: Path, mode: str) -> None:
        super().__init__(path, mode)
        self.failure: OSError | None = None
        self._held: list[tuple[int, bytes]] = []  # each with its offset

    def write(self, data: Any) -> int:
        rest = whole = memoryview(data).cast("B")
        try:
            while rest and not self.failure:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.failure = error
        if rest:
            self._held.append((self.tell(), bytes(rest)))
        return len(whole)

    def readinto(self, buffer: Any) -> int:
        view, start = memoryview(buffer).cast("B"), self.tell()
        count = super().readinto(view) or 0
        view[count:] = bytes(len(view) - count)
        for offset, data in self._held:
            first, last = max(start, offset), min(start + len(view), offset + len(data))
            if first < last:
                view[first - start : last - start] = data[first - offset : last - offset]
        return len(view)

    def truncate(self, size: int | None = None) -> int:
        try:
            return super().truncate(size)
        except OSError as error:
            self.failure = self.failure or error
            return 0
