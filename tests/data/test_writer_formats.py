import csv
from datetime import datetime

import numpy as np
import openpyxl
import pytest

from wdgui.errors import UserError
from wdgui.tables.readers import read
from wdgui.tables.writers import workbook, write_table, writing_table
from wdgui.tables.writers.csv_file import write_csv


def cells(path):
    return list(openpyxl.load_workbook(path).active.iter_rows())


def test_a_workbook_has_cells_of_each_kind(make_table, tmp_path):
    table = make_table(
        {"U": "mV"},
        U=[0.1, np.nan, -2.5e-200],
        gain=np.array([0.1, 2, np.inf], np.float32),
        tag=[7, -(2**62) - 1, 0],
        day=np.array(["2026-01-31", "NaT", "1850-01-01"], "M8[us]"),
        at=np.array(["2026-01-31T12:00:01.25", "NaT", "NaT"], "M8[us]"),
        fine=np.array(["2026-01-31T12:00:01.000001", "NaT", "NaT"], "M8[us]"),
        site=["Málaga", "", "007"],
    )
    write_table(table, tmp_path / "out.XLSX")
    assert [[cell.value for cell in row] for row in cells(tmp_path / "out.XLSX")] == [
        ["U [mV]", "gain", "tag", "day", "at", "fine", "site"],
        [
            0.1,
            0.1,
            7,
            datetime(2026, 1, 31),
            datetime(2026, 1, 31, 12, 0, 1, 250000),
            "2026-01-31T12:00:01.000001",
            "Málaga",
        ],
        [None, 2, str(-(2**62) - 1), None, None, None, None],
        [-2.5e-200, None, 0, "1850-01-01", None, None, "007"],
    ]


def test_text_stays_text_in_a_workbook(make_table, tmp_path):
    texts = ["=1+1", "{=A1}", "+A1", "@SUM(A1)", "mailto:a", " a & <b> ", "<r><t>a</t></r>", "<r>&</r>", "#N/A"]
    write_table(make_table(**{"=name": texts}), tmp_path / "out.xlsx")
    found = [(cell.value, cell.data_type, cell.hyperlink) for (cell,) in cells(tmp_path / "out.xlsx")]
    assert found == [(text, "s", None) for text in ("=name", *texts)]


def test_pieces_follow_one_header_until_the_sheet_is_full(make_table, tmp_path, monkeypatch):
    def write(pieces):
        with writing_table(tmp_path / "out.xlsx") as writer:
            for piece in range(pieces):
                writer.write(make_table(x=[piece, piece + 0.5]))

    monkeypatch.setattr(workbook, "MOST_ROWS", 5)
    write(2)
    with pytest.raises(UserError, match="at most 4 rows"):
        write(3)
    assert read(tmp_path / "out.xlsx").column("x").values.tolist() == [0, 0.5, 1, 1.5]
    assert list(tmp_path.iterdir()) == [tmp_path / "out.xlsx"]


def test_only_our_own_untouched_workbook_is_replaced(make_table, tmp_path):
    for value in (1, 2):
        write_table(make_table(x=[value]), path := tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(path)
    assert book.active["A2"].value == 2
    book.create_sheet("measurements")["A1"] = 3.5
    for each in (book, openpyxl.Workbook()):
        each.save(path)
        content = path.read_bytes()
        with pytest.raises(UserError, match="its sheets would be lost"):
            write_table(make_table(x=[3]), path)
        assert path.read_bytes() == content


def test_a_tsv_file_has_tabs(make_table, tmp_path):
    write_table(make_table(x=[1.5, 2.5], note=["a\tb", "c"]), tmp_path / "out.tsv")
    with (tmp_path / "out.tsv").open(newline="") as file:
        assert list(csv.reader(file, delimiter="\t")) == [["x", "note"], ["1.5", "a\tb"], ["2.5", "c"]]


@pytest.mark.parametrize("name", ["a.xls", "a.ods", "a.h5", "a.parquet", "a.JSON", "a.csv.gz", "a.mat", "a.npy"])
@pytest.mark.parametrize("write", [write_table, write_csv])
def test_a_name_that_promises_another_format_gets_no_text(name, write, make_table, tmp_path):
    with pytest.raises(UserError, match="would not be a real"):
        write(make_table(x=[1]), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a", "a.txt", "a.dat", "run.2026"])
def test_a_name_that_promises_nothing_gets_csv(name, make_table, tmp_path):
    write_table(make_table(x=[1], y=[2]), tmp_path / name)
    assert (tmp_path / name).read_text() == "x,y\n1,2\n"
