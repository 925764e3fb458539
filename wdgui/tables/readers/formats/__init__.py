"""The formats that describe themselves. Each has a module whose `opened(path)` is a context manager for a Container."""

import importlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from wdgui.errors import Cancelled, UserError
from wdgui.files import has_hdf5_signature, start_of
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.formats import signatures
from wdgui.tables.readers.formats.signatures import begins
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


FORMATS = (
    FileFormat("MATLAB file", "matlab", signatures.is_matlab),
    FileFormat("HDF5 file", "hdf5", has_hdf5_signature),
    FileFormat("NumPy file", "npy", signatures.is_numpy),
    FileFormat("workbook", "workbook", begins(rb"PK\x03\x04|\xd0\xcf\x11\xe0")),
    FileFormat("TDMS file", "tdms", begins(rb"TDSm.{0,7}\0")),
    FileFormat("ROOT file", "root", begins(rb"root\0")),
    FileFormat("netCDF file", "netcdf_classic", begins(rb"CDF[\x01\x02]")),
    FileFormat("Parquet file", "parquet", begins(rb"PAR1[\0-\x08\x0e-\x1f]")),
    FileFormat("OPUS file", "instruments.opus", begins(rb"\n\n\xfe\xfe")),
    FileFormat("WDF file", "instruments.wdf", begins(rb"WDF1.\0")),
    FileFormat("LeCroy waveform", "instruments.lecroy", begins(rb".{0,40}WAVEDESC\0")),
    FileFormat("Tektronix waveform", "instruments.tektronix_wfm", begins(rb"(\x0f\x0f|\xf0\xf0):WFM#00[123]")),
    FileFormat("Tektronix waveform", "instruments.tektronix_isf", begins(rb":WFM(P|PRE|O|OUTPRE):")),
    FileFormat("CoMPASS file", "instruments.compass", begins(rb"[\xe0-\xef]\xca..[^\0]?\0")),
    FileFormat("JCAMP-DX file", "instruments.jcamp", signatures.is_jcamp),
    FileFormat("ARFF file", "arff", signatures.is_arff),
    FileFormat("JSON file", "json_file", signatures.is_json),
    # These two have no signature, only a plausible header.
    FileFormat("SPC file", "instruments.spc", signatures.is_spc),
    FileFormat("WaveDump file", "instruments.wavedump", signatures.is_wavedump),
)


def format_of(path: Path) -> FileFormat | None:
    """Refuse a format that is known and not read.

    Return None for text, and for whatever cannot be opened: the text reader says why.
    """
    start = start_of(path)
    inner = signatures.unpacked_start(start)
    for title, advice, matches in signatures.REFUSED:
        if matches(inner):
            raise signatures.not_read(path, title, advice)
    known = next((known for known in FORMATS if known.matches(inner)), None)
    if known and inner is not start:
        raise UserError(f"{path.name} is a {known.title} packed with gzip; unpack it first.")
    return known
