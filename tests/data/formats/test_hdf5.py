import subprocess
import sys
from contextlib import contextmanager

import h5py
import numpy as np
import pytest

from wdgui import UserError, read
from wdgui.data.bragg import bragg
from wdgui.tables.readers import Entry, contents
from wdgui.tables.writers.csv_file import write_csv
from wdgui.tables.writers.hdf5_file import write_hdf5
from wdgui.text.notes import sentences


@pytest.fixture
def path(tmp_path):
    return tmp_path / "pulses.h5"


def test_hdf5_and_csv_hold_the_same_table(path, monkeypatch):
    monkeypatch.setattr("wdgui.tables.readers.formats.arrays.VALUES_AT_ONCE", 1)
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
    assert '"gain"' in sentences(table.notes)[0]
    with pytest.raises(UserError, match="must not replace"):
        write_hdf5(table, path)


def virtual(file):
    layout = h5py.VirtualLayout((3,), float)
    layout[:] = h5py.VirtualSource("other.h5", "x", (3,))
    file.create_virtual_dataset("b", layout)


def through_another_file(file):
    file["outer"] = h5py.ExternalLink("other.h5", "/")
    file["b"] = h5py.SoftLink("/outer/x")


@pytest.mark.parametrize(
    ("add", "reason"),
    [
        (lambda file: file.update(b=np.ones((3, 2, 2))), "more than two dimensions"),
        (lambda file: file.update(b=h5py.ExternalLink("other.h5", "x")), "a link"),
        (through_another_file, "a link"),
        (lambda file: file.create_dataset("b", (3,), float, external="other.bin"), "outside the file"),
        (virtual, "outside the file"),
        (lambda file: file.create_dataset("b", (3, 10**15), float, chunks=(1, 9)), "too large"),
        (lambda file: file.create_dataset("b", (3, 5), float), "never written"),
    ],
)
def test_what_is_skipped_is_noted_and_cannot_be_selected(path, add, reason):
    with h5py.File(path.with_name("other.h5"), "w") as other:
        other["x"] = [7.0, 8, 9]
    with h5py.File(path, "w") as file:
        file["a"] = [1.0, 2, 3]
        add(file)
    table = read(path)
    assert table.names == ("a",)
    assert reason in sentences(table.notes)[0]
    with pytest.raises(UserError, match=f'^pulses.h5: "b" is .*{reason}'):
        read(path, select="b")


def barely_written(file, shape):
    file.create_dataset("b", shape, "i1", chunks=(1, 9))[0, 0] = 1


@pytest.mark.parametrize(
    ("add", "message"),
    [
        (lambda file: file.update(b=np.ones((3, 2)), b_1=[1, 2, 3]), 'would be called "b_1"'),
        (lambda file: barely_written(file, (3, 10**8)), "over the limit of 250,000,000 values"),
        (lambda file: barely_written(file, (10**7, 10)), "over the limit of 400 MB"),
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


def test_groups_and_their_selection(path, as_lists):
    with h5py.File(path, "w") as file:
        file.update({"cold/t": [1, 2], "cold/v": [3, 4], "hot/t": [5, 6, 7], "hot/v": [8, 9, 10], "hot/bins": [0, 1]})
        file["hot/ring"] = file["/"]
    assert contents(path)[:2] == (Entry("cold", (2, 2), True), Entry("cold/t", (2,), False))
    table = read(path)
    assert as_lists(table) == {"t": [5, 6, 7], "v": [8, 9, 10]}
    assert tuple(sentences(table.notes)) == (
        'Read "hot". The file also holds "cold", which can be selected.',
        'Skipped what is not 3 rows long: "hot/bins".',
    )
    assert as_lists(read(path, select=["/cold/", "BINS"])) == {"t": [1, 2], "v": [3, 4], "bins": [0, 1]}
    with pytest.raises(UserError, match='"cold/t" has 2 rows but "hot/t" has 3'):
        read(path, select=["cold/t", "hot/t"])
    with pytest.raises(UserError, match='several things called "t"'):
        read(path, select="t")


def test_compound_records(path, as_lists):
    kinds = [("wave", ">i2", 2), ("label", "S4"), ("energy", "f4")]
    with h5py.File(path, "w") as file:
        file["run/events"] = np.array([([1, 2], b"n", 0.5), ([3, 4], "µ".encode(), 1.5)], kinds)
    assert as_lists(read(path)) == {"wave_0": [1, 3], "wave_1": [2, 4], "label": ["n", "µ"], "energy": [0.5, 1.5]}


def test_nexus_points_to_its_data(path, as_lists):
    with h5py.File(path, "w") as file:
        file.update({"entry/monitor/log": np.ones((50, 3)), "entry/detector/angle": [0.5, 1.5]})
        file.update({"entry/plot/counts": [7, 9], "entry/plot/edges": [0, 1, 2], "entry/wide/z": np.ones((9, 2))})
        file["entry/plot/angle"] = h5py.SoftLink("/entry/detector/angle")
        file["entry/detector/angle"].attrs["units"] = "degree"
        file.attrs["default"], file["entry"].attrs["default"] = "entry", "plot"
        file["entry/plot"].attrs.update(NX_class="NXdata", signal="counts")
        file["entry/wide"].attrs.update(NX_class="NXdata", signal="z")
    for table in (read(path), read(path, select="entry")):
        assert as_lists(table) == {"angle": [0.5, 1.5], "counts": [7, 9]}
        assert table.columns[0].unit == "degree"


def test_packed_numbers_and_fill_values(path):
    with h5py.File(path, "w") as file:
        file.create_dataset("t", data=np.int16([10, -32767, 30])).attrs.update(
            scale_factor=0.5, add_offset=100, _FillValue=np.int16([-32767])
        )
    np.testing.assert_array_equal(read(path).columns[0].values, [105, np.nan, 115])


def test_damage_is_noticed(path):
    write_hdf5(bragg(200), path)
    raw = bytearray(path.read_bytes())
    raw[len(raw) // 2] ^= 1
    path.write_bytes(raw)
    with pytest.raises(UserError, match="damaged"):
        read(path)


def test_a_frame_that_pandas_stored(path):
    with h5py.File(path, "w") as file:
        frame = file.create_group("frame")
        frame.update(axis0=np.array([b"a", b"when", b"remark", b"b"]), axis1=[5, 6, 7])
        frame.update(block0_items=np.array([b"b", b"a"]), block0_values=[[1.5, 4], [2.5, 5], [3.5, 6]])
        frame.update(block1_items=np.array([b"when"]), block1_values=[[0], [10**9], [2 * 10**9]])
        frame["block1_values"].attrs["value_type"] = "datetime64[ns]"
        frame.update(block2_items=np.array([b"remark"]))
        frame.create_dataset("block2_values", (1,), h5py.vlen_dtype("u1"))[0] = np.ones(9, "u1")  # a pickle's place
    table = read(path)
    assert table.names == ("index", "a", "when", "b")
    assert [table.column(name).values.tolist() for name in "ab"] == [[4, 5, 6], [1.5, 2.5, 3.5]]
    assert table.column("when").values[2] == np.datetime64("1970-01-01T00:00:02")
    assert "frame/remark" in sentences(table.notes)[0]


@pytest.mark.parametrize("size", [512, 4096])
def test_a_file_is_known_after_a_user_block(size, tmp_path):
    with h5py.File(tmp_path / "run.dat", "w", userblock_size=size) as file:
        file["x"] = [1.5, 2.5, 3.5]
    assert read(tmp_path / "run.dat").column("x").values.tolist() == [1.5, 2.5, 3.5]


@pytest.mark.parametrize("plugin", ["Blosc", "Bitshuffle"])
def test_a_plugins_filter_is_read_by_a_fresh_process(path, plugin):
    import hdf5plugin

    with h5py.File(path, "w") as file:
        file.create_dataset("x", data=np.arange(5000), compression=getattr(hdf5plugin, plugin)())
    code = "import sys, wdgui; print(wdgui.read(sys.argv[1]).column('x').values.sum())"
    assert int(subprocess.check_output([sys.executable, "-c", code, path])) == sum(range(5000))


def test_an_unknown_filter_is_named(path):
    with h5py.File(path, "w") as file:
        dataset = file.create_dataset("x", (2,), "u1", chunks=(2,), compression=31999, allow_unknown_filter=True)
        dataset.id.write_direct_chunk((0,), b"ab")
    with pytest.raises(UserError, match=r"a filter that wdgui lacks \(31999\)"):
        read(path)


@contextmanager
def being_written(path, version, last_step):
    """Have another process hold the file open, when it has added a row to one of two datasets."""
    code = f"""
import sys, h5py
file = h5py.File(sys.argv[1], "w", libver="{version}")
file.create_dataset("x", data=[1, 2, 3, 4], maxshape=(None,))
file.create_dataset("y", data=[5, 6, 7], maxshape=(None,))
{last_step}
print(flush=True)
sys.stdin.read()
"""
    with subprocess.Popen([sys.executable, "-c", code, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        yield


@pytest.mark.parametrize(
    ("last_step", "codes"), [("file.swmr_mode = True; file.flush()", []), ("file.flush()", ["file_open_for_writing"])]
)
def test_a_file_that_is_being_written_gives_its_whole_rows(path, as_lists, last_step, codes):
    with being_written(path, "latest", last_step):
        table = read(path)
    assert as_lists(table) == {"x": [1, 2, 3], "y": [5, 6, 7]}
    assert [warning.code for warning in table.warnings] == codes


@pytest.mark.parametrize("version", ["earliest", "latest"])
def test_a_file_that_was_never_flushed_is_not_called_damaged(path, version):
    with being_written(path, version, ""), pytest.raises(UserError, match="is open for writing in another program"):
        read(path)


@pytest.mark.parametrize("mode", ["r", "a"])
def test_a_file_that_this_process_has_open(path, as_lists, mode):
    with h5py.File(path, "w") as file:
        file["x"] = [1, 2]
    with h5py.File(path, mode) as file:
        assert as_lists(read(path)) == {"x": [1, 2]}
        assert file["x"][1] == 2
