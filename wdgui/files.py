"""Writing a file so that a failure leaves the earlier one whole."""

import errno
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from wdgui.errors import UserError

HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
START_BYTES = 2**13
STALE_SECONDS = 3600  # a temporary file that has not changed for so long has lost its writer
RENAME_PAUSES = (0.05, 0.15, 0.4, 1.0)  # seconds
IN_USE = (5, 32, 33)  # Windows' codes for access denied, and for a sharing and a lock violation
# Endings that promise a format. Any other, such as .dat, may be given to any output.
FORMAT_SUFFIXES = frozenset(
    """.csv .tsv .tab .xlsx .xlsm .xlsb .xls .xltx .ods .numbers .h5 .hdf5 .hdf .he5 .nc .nxs .mat .npy .npz .root .tdms
    .parquet .feather .arrow .fits .json .jsonl .xml .yaml .yml .pkl .pickle .db .sqlite .sav .dta .rds .rdata .opju
    .gz .bz2 .xz .zst .zip .7z .tar .html .htm .pdf .doc .docx .odt .png .svg .jpg .jpeg .tif .tiff
    .onnx .keras .c .py""".split()  # noqa: SIM905
)


def is_hdf5(path: str | Path) -> bool:
    """Tell whether a file is HDF5, perhaps after a user block, or is a session that has lost its signature."""
    return has_hdf5_signature(start_of(path)) or has_session_mark(path)


def has_hdf5_signature(start: bytes) -> bool:
    return any(start.startswith(HDF5_SIGNATURE, at) for at in (0, 512, 1024, 2048, 4096))


def has_session_mark(path: str | Path) -> bool:
    """Look for the root's `format` in HDF5's first heap of text, which works on a file that no longer opens."""
    return bool(re.search(rb"GCOL.{27}\0wdgui session\0", start_of(path), re.DOTALL))


def start_of(path: str | Path) -> bytes:
    """Return a file's first bytes, or none if it cannot be read."""
    try:
        if not Path(path).is_file():  # opening a pipe would wait for its writer
            return b""
        with Path(path).open("rb") as file:
            return file.read(START_BYTES)
    except OSError:
        return b""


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
    clear_temporaries(target)
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if exists(target):
            shutil.copymode(target, temporary)
        _rename(temporary, target)
        _sync_folder(target.parent)
    except OSError as error:
        raise unwritten(path, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _rename(temporary: Path, target: Path) -> None:
    """Windows cannot replace a file that is open. A virus scanner or a sync program soon lets go, so try again."""
    for pause in (*RENAME_PAUSES, None):
        try:
            temporary.replace(target)
            return
        except OSError as error:
            if not (getattr(error, "winerror", None) in IN_USE or error.errno == errno.EBUSY):
                raise
            if pause is None:
                advice = "Close it there and try again, or choose another name."
                raise UserError(
                    f"{target} could not be replaced: another program seems to have it open. {advice}"
                ) from error
            time.sleep(pause)


def unwritten(path: str | Path, error: OSError) -> UserError:
    reason = os.strerror(error.errno) if error.errno else error
    return UserError(f"{path} could not be written ({reason}). Choose another place.")


def clear_temporaries(target: Path, older_than: float | None = STALE_SECONDS) -> None:
    """Remove what killed programs left of their attempts to write `target`. Who holds its lock need give no age."""
    pattern = re.compile(rf"\.{re.escape(target.name)}\.\d+\.tmp")
    with suppress(OSError):
        for file in target.parent.iterdir():
            with suppress(OSError):
                if pattern.fullmatch(file.name) and (not older_than or time.time() - file.stat().st_mtime > older_than):
                    file.unlink()


def _sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut. Windows and some network drives cannot sync a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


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
    probe = target.with_name(f".{target.name}.{secrets.randbelow(10**7)}.tmp")
    try:  # permissions tell nothing of a full disk, a quota, or the rules of Windows and network drives
        probe.write_bytes(b"\0")
    except OSError as error:
        raise unwritten(path, error) from error
    finally:
        with suppress(OSError):
            probe.unlink()


def check_not_hdf5(path: str | Path) -> None:
    if is_hdf5(path):
        raise UserError(f"{path} is a session or another HDF5 file, which this must not replace. Choose another name.")


def check_suffix(path: str | Path, own: Sequence[str]) -> None:
    """Refuse a name whose ending promises another format than those of `own`."""
    suffix = Path(path).suffix.lower()
    if suffix in FORMAT_SUFFIXES and suffix not in own:
        endings = " or ".join(own)
        raise UserError(f"{path} would not be a real {suffix} file. Choose a name that ends in {endings}.")


def check_table_output(out: str | Path, inputs: Iterable[str | Path]) -> None:
    """Refuse to write a table over an input, or into a folder of which it would become a part."""
    check_output(out, inputs := list(inputs))
    for folder in filter(is_a_folder, inputs):
        if Path(out).resolve().parent.samefile(folder):
            raise UserError(f"{out} would be read with the other files of {folder} next time. Choose another folder.")
