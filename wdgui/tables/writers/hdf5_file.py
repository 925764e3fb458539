"""Writing a table of numbers as plain HDF5."""

from pathlib import Path

from wdgui.errors import UserError
from wdgui.files import is_hdf5
from wdgui.tables.hdf5 import TABLE_FORMAT, format_of
from wdgui.tables.table import Table
from wdgui.tables.waveforms import sample_names, waveforms
from wdgui.tables.writers.new_hdf5 import new_hdf5

ROWS_A_CHUNK = 1024


def write_hdf5(table: Table, path: str | Path) -> None:
    """Write each waveform as a dataset [rows, samples], and each other column as one of its own."""
    if is_hdf5(path) and format_of(path) != TABLE_FORMAT:
        raise UserError(
            f"{path} is a session or another program's HDF5 file, which a table must not replace; choose another name."
        )
    # Only those whose columns get their names back when the file is read.
    joined = [w for w in waveforms(table) if tuple(c.name for c in w.columns) == sample_names(w.name, len(w.columns))]
    samples = {column for waveform in joined for column in waveform.columns}
    with new_hdf5(path, track_order=True) as file:
        file.attrs["format"] = TABLE_FORMAT
        for waveform in joined:
            shape = len(table), len(waveform.columns)
            chunks = min(ROWS_A_CHUNK, shape[0]), shape[1]
            dataset = file.create_dataset(waveform.name, shape, float, chunks=chunks, fletcher32=True)
            dataset.attrs["units"] = waveform.unit
            for start in range(0, len(table), ROWS_A_CHUNK):
                dataset[start : start + ROWS_A_CHUNK] = waveform.curves(slice(start, start + ROWS_A_CHUNK))
        for column in (column for column in table.columns if column not in samples):
            file.create_dataset(column.name, data=column.values, fletcher32=True).attrs["units"] = column.unit
