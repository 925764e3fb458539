import h5py
import numpy as np
import pytest

from wdgui import UserError, read
from wdgui.settings import ReadingSettings
from wdgui.tables.readers import read_like, read_pasted
from wdgui.text.notes import sentences


@pytest.fixture
def write(tmp_path):
    def write(**texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.csv").write_text(text)
        return [tmp_path / f"{name}.csv" for name in texts]

    return write


def test_a_folder_in_natural_order_without_what_is_no_table(write, tmp_path):
    write(run10="y,x\n6,5\n", run2="x,y\n1,2\n3,4\n", empty="", setup="gain\n2\n", **{".old": "x,y\n0,0\n"})
    (tmp_path / "plots").mkdir()
    with h5py.File(tmp_path / "session.h5", "w") as file:
        file.attrs["format"] = "wdgui session"
    table = read(tmp_path)
    assert (table.names, table.stacked_by, table.paths) == (("file", "x", "y"), "file", (str(tmp_path),))
    assert [c.values.tolist() for c in table.columns] == [["run2.csv", "run2.csv", "run10.csv"], [1, 3, 5], [2, 4, 6]]
    for name in (".old.csv", "plots", "session.h5", "empty.csv", "setup.csv"):
        assert sum(note.startswith("Skipped") and name in note for note in sentences(table.notes)) == 1


def test_a_column_that_one_file_lacks_is_missing_and_noted(write):
    table = read(write(a="file,x,y\nq,1,2\n", b="file,x\nr,3\n"))
    assert table.stacked_by == "source_file"
    np.testing.assert_array_equal(table.column("y").values, [2, np.nan])
    assert sentences(table.notes)[-1] == 'In "b.csv": There is no "y", so those values are missing.'


def test_a_column_of_two_kinds_has_a_fault(write):
    column = read(write(a="x,y\n1,2\n2,2\n", b="x,y\n3,low\n4,high\n")).column("y")
    assert column.values.tolist() == ["2", "2", "low", "high"]
    assert "number in a.csv" in column.fault


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("t,v\ns,mV\n1,2\n3,4\n", '"v" is in V in a.csv but mV in b.csv'),
        ("p,q\n1,2\n", "b.csv has no column in common with a.csv"),
        ("", "b.csv is empty"),
    ],
)
def test_files_that_do_not_belong_together(write, other, message):
    with pytest.raises(UserError, match=message):
        read(write(a="t,v\ns,V\n1,2\n3,4\n", b=other))


@pytest.mark.parametrize(("rows", "length"), [(9, 70), (1, 20)])
def test_waveforms_of_two_lengths(tmp_path, rows, length):
    np.save(tmp_path / "a.npy", np.ones((rows, length)))
    np.save(tmp_path / "b.npy", np.ones((rows, length + 1)))
    with pytest.raises(UserError, match=f"{length} samples in a.npy but {length + 1} in b.npy"):
        read(tmp_path)


def test_nothing_and_the_same_file_twice(write, tmp_path):
    with pytest.raises(UserError, match="folder with no table"):
        read(tmp_path)
    with pytest.raises(UserError, match="No file"):
        read([])
    with pytest.raises(UserError, match="given twice"):
        read([*write(a="x\n1\n"), tmp_path])


def test_the_training_tables_reading_settles_only_what_is_open(write):
    earlier = ReadingSettings(select=("sheet",), decimal="comma", dates="day-first", header_row=4, separator="bar")
    unclear, clear = write(a="day;x\n03/04/2026;1,234\n04/04/2026;2,345\n", b="day,x\n03/14/2026,1.234\n")
    for path, day in ((unclear, "2026-04-03"), (clear, "2026-03-14")):
        assert [column.values[0] for column in read_like(path, earlier).columns] == [np.datetime64(day), 1.234]
    assert read_like(unclear, earlier, ReadingSettings(decimal="point")).column("x").values[0] == 1234


def test_the_training_tables_selection_is_used_where_the_file_has_it(tmp_path):
    np.savez(tmp_path / "a.npz", small=[1, 2], large=[1, 2, 3])
    assert read_like(tmp_path / "a.npz", ReadingSettings(select=("small",))).names == ("small",)
    assert read_like(tmp_path / "a.npz", ReadingSettings(select=("other",))).names == ("large",)


def test_pasted_text():
    assert [c.values.tolist() for c in read_pasted("x\ty\r\n1\t2\r\n3\t4").columns] == [[1, 3], [2, 4]]
    with pytest.raises(UserError, match="no text to paste"):
        read_pasted(" \n")


def test_each_row_names_its_file(write):
    table = read(write(a="x,y\n" + "1,2\n" * 5, b="x,y\n3,4\n", c="x,y\n5,6\n7,8\n9,0\n"))
    assert table.columns[0].values.tolist() == ["a.csv"] * 5 + ["b.csv"] + ["c.csv"] * 3
