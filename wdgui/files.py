"""Writing a file so that a failure leaves the earlier one whole."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wdgui.errors import UserError

HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"


def is_hdf5(path: str | Path) -> bool:
    """Tell whether a file may be a session."""
    try:
        if not Path(path).is_file():  # opening a pipe would wait for its writer
            return False
        with Path(path).open("rb") as file:
            return file.read(len(HDF5_SIGNATURE)) == HDF5_SIGNATURE
    except OSError:
        return False


def exists(path: str | Path) -> bool:
    """Tell whether there is something at `path`. Unlike Path.exists, a closed folder or too long a name is a no."""
    return os.path.exists(path)  # noqa: PTH110


def is_a_folder(path: str | Path) -> bool:
    return exists(path) and Path(path).is_dir()


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`; once it is written, sync it and rename it onto `path`."""
    check_output(path)
    target = Path(path).resolve()
    temporary = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if exists(target):
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise UserError(f"{path} could not be written ({reason}). Choose another place.") from error
    finally:
        if os.path.lexists(temporary):
            temporary.unlink()


def check_output(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse an output that cannot be written, or that is one of the job's own inputs or a file of an input folder."""
    target, inputs = Path(path).resolve(), list(inputs)
    if not is_hdf5(target):  # a session may lie among the data, and no writer replaces another's HDF5
        readable = [folder for folder in inputs if is_a_folder(folder) and os.access(folder, os.R_OK)]
        inputs += [file for folder in readable for file in Path(folder).iterdir()]
    if exists(target) and any(exists(other) and target.samefile(other) for other in inputs):
        raise UserError(f"{path} is an input of this command, so it cannot be the output. Choose another name.")
    if exists(target) and not target.is_file():
        raise UserError(f"{path} is not a file. Give the name of a file to write.")
    if not is_a_folder(target.parent):
        raise UserError(f"{path} cannot be written, because its folder does not exist.")
    if not os.access(target.parent, os.W_OK) or (exists(target) and not os.access(target, os.W_OK)):
        raise UserError(f"{path} cannot be written, because it or its folder is read-only.")
