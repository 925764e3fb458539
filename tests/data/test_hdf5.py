import h5py
import numpy as np
import pytest

from wdgui import UserError, read
from wdgui.data.bragg import bragg
from wdgui.data.hdf5_writer import write_hdf5
from wdgui.data.writer import write_csv


@pytest.fixture
def path(tmp_path):
    return tmp_path / "pulses.h5"


def test_hdf5_and_csv_hold_the_same_table(path, monkeypatch):
    monkeypatch.setattr("wdgui.data.readers.hdf5.VALUES_AT_ONCE", 1)
    table = bragg(1100)
    write_hdf5(bragg(5), path)
    write_hdf5(table, path)
    write_csv(table, path.with_suffix(".csv"))
    with h5py.File(path) as file:
        assert {name: file[name].shape for name in file} == {"sample": (1100, 81), "energy": (1100,), "peak": (1100,)}
    for copy in (read(path), read(path.with_suffix(".csv"))):
        assert copy.names == table.names
        np.testing.assert_array_equal([c.values for c in copy.columns], [c.values for c in table.columns])


def test_another_programs_table(path):
    with h5py.File(path, "w") as file:
        file.create_dataset("trace", data=np.array([[1, -2], [3, 4], [5, 6]], ">i2"), compression="gzip")
        file["trace"].attrs["units"] = np.bytes_("mV")
        file.update(charge=np.float32([[0.5], [np.inf], [2]]), gain=12, good=[True, False, True])
    table = read(path)
    assert [(c.name, c.unit) for c in table.columns] == [
        ("trace_0", "mV"),
        ("trace_1", "mV"),
        ("charge", ""),
        ("good", ""),
    ]
    expected = [[1, 3, 5], [-2, 4, 6], [0.5, np.nan, 2], [1, 0, 1]]
    np.testing.assert_array_equal([c.values for c in table.columns], expected)
    assert '"gain"' in table.notes[0]
    with pytest.raises(UserError, match="must not replace"):
        write_hdf5(table, path)


def virtual(file):
    layout = h5py.VirtualLayout((3,), float)
    layout[:] = h5py.VirtualSource("other.h5", "x", (3,))
    file.create_virtual_dataset("b", layout)


@pytest.mark.parametrize(
    ("add", "message"),
    [
        (lambda file: file.create_group("run"), '"run" is a group'),
        (lambda file: file.update(b=[1, 2]), '"a" has 3 rows but "b" has 2'),
        (lambda file: file.update(b=["x", "y", "z"]), "does not hold plain numbers"),
        (lambda file: file.update(b=np.ones((3, 2, 2))), "3 dimensions"),
        (lambda file: file.update(b=np.ones((3, 2)), b_1=[1, 2, 3]), 'would be called "b_1"'),
        (lambda file: file.update(b=h5py.ExternalLink("other.h5", "x")), "only a link"),
        (lambda file: file.create_dataset("b", (3,), float, external="other.bin"), "outside the file"),
        (virtual, "outside the file"),
        (lambda file: file.create_dataset("b", (3, 10**8), "i1", chunks=True), "over the limit"),
        (lambda file: file.create_dataset("b", (3, 10**15), float, chunks=(1, 9)), "too large"),
        (lambda file: file.create_dataset("b", (3, 5), float), "nothing was ever written"),
        (lambda file: file.clear(), "no rows"),
        (lambda file: file.attrs.update(format="wdgui session"), "session, not a table"),
    ],
)
def test_refusals(path, add, message):
    with h5py.File(path, "w") as file:
        file["a"] = [1.0, 2, 3]
        add(file)
    with pytest.raises(UserError, match=f"^pulses.h5 .*{message}"):
        read(path)


def test_damage_is_noticed(path):
    write_hdf5(bragg(200), path)
    raw = bytearray(path.read_bytes())
    raw[len(raw) // 2] ^= 1
    path.write_bytes(raw)
    with pytest.raises(UserError, match="damaged"):
        read(path)
