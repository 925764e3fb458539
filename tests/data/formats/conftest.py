"""Writers of one small table in each binary format, and a reader of given bytes."""

import arro3.core
import arro3.io
import h5py
import nptdms
import numpy as np
import pandas as pd
import pytest
import scipy.io
import uproot

from wdgui import read

COLUMNS = {"x": np.arange(200) / 8, "y": np.arange(200) ** 2}


def hdf5(path):
    with h5py.File(path, "w") as file:
        file.update(COLUMNS)


def npy(path):
    with path.open("wb") as file:
        np.save(file, np.rec.fromarrays(list(COLUMNS.values()), names=list(COLUMNS)))


def npz(path):
    with path.open("wb") as file:
        np.savez_compressed(file, **COLUMNS)


def matlab(path):
    scipy.io.savemat(path, COLUMNS, appendmat=False, do_compression=True)


def tdms(path):
    with nptdms.TdmsWriter(path) as file:
        file.write_segment([nptdms.ChannelObject("log", name, values) for name, values in COLUMNS.items()])


def root(path):
    with uproot.recreate(path) as file:
        file.mktree("events", {name: values.dtype for name, values in COLUMNS.items()}).extend(COLUMNS)


def rntuple(path):
    with uproot.recreate(path) as file:
        file.mkrntuple("events", COLUMNS)


def xlsx(path, engine="openpyxl"):
    with path.open("wb") as file:
        pd.DataFrame(COLUMNS).to_excel(file, index=False, engine=engine)


def ods(path):
    xlsx(path, "odf")


def netcdf(path):
    with scipy.io.netcdf_file(path, "w") as file:
        file.createDimension("row", None)
        for name, values in COLUMNS.items():
            file.createVariable(name, "d", ("row",))[:] = values


def parquet(path):
    arro3.io.write_parquet(arro3.core.Table.from_pydict(COLUMNS), path)


@pytest.fixture
def written_columns():
    return COLUMNS


@pytest.fixture(
    params=[hdf5, npy, npz, matlab, tdms, root, rntuple, xlsx, ods, netcdf, parquet], ids=lambda write: write.__name__
)
def any_format(request, tmp_path):
    """A file whose name does not tell its format."""
    request.param(tmp_path / "run.dat")
    return tmp_path / "run.dat"


@pytest.fixture
def as_lists():
    return lambda table: {column.name: column.values.tolist() for column in table.columns}


@pytest.fixture
def opened(tmp_path):
    def table(content, **reading):
        (tmp_path / "run.dat").write_bytes(content.encode() if isinstance(content, str) else content)
        return read(tmp_path / "run.dat", **reading)

    return table
