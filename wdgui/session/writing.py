"""The lock that lets one program at a time save to a session."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wdgui.errors import UserError
from wdgui.files import clear_temporaries, unwritten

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
