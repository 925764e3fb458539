"""Writing HDF5 safely: one program at a time, and all of a file or none of it."""

import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from wdgui.errors import UserError
from wdgui.files import clear_temporaries, replacing, unwritten

WAIT_SECONDS = 10.0


@contextmanager
def locked(path: str | Path) -> Iterator[None]:
    """Be the only one who saves to `path`. The system releases the lock of a program that is killed."""
    from filelock import FileLock, Timeout

    target = Path(path).resolve()
    place = target.with_name(f".{target.name}.lock")
    lock = FileLock(place, WAIT_SECONDS, mode=0o666)  # a colleague must be able to take one that a kill has left
    try:
        lock.acquire()
    except Timeout as error:
        raise UserError(f"{path} is being saved by another program. Save again later, or to another file.") from error
    except OSError as error:
        raise unwritten(path, error) from error
    try:
        clear_temporaries(target, older_than=None)
        yield
    finally:
        with suppress(OSError):  # filelock passes over a file that was unlinked, and on Windows removes it itself
            place.unlink()
        lock.release()


@contextmanager
def new_hdf5(path: str | Path, as_copy: bool = False) -> Iterator[Any]:
    """Yield an HDF5 file, empty or a copy of `path`, which takes the place of `path` once all of it is written."""
    import h5py

    with replacing(path) as temporary:
        if as_copy:
            shutil.copyfile(path, temporary)
        with _Shield(temporary, "r+" if as_copy else "w+") as shield:
            try:
                # Version 1.8 checksums its own structures.
                with h5py.File(shield, "r+" if as_copy else "w", libver=("v108", "v108")) as file:
                    yield file
            finally:
                if shield.failure:
                    raise shield.failure


class _Shield(io.FileIO):
    """Keeps a full disk from HDF5, which would miss it while closing a dataset, or crash while closing the file."""

    failure: OSError | None = None

    def write(self, data: Any) -> int:
        rest = whole = memoryview(data).cast("B")
        try:
            while rest and not self.failure:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.failure = error
        return len(whole)

    def truncate(self, size: int | None = None) -> int:
        try:
            return super().truncate(size)
        except OSError as error:
            self.failure = self.failure or error
            return 0
