import zipfile
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pytest
from odf import opendocument
from odf import table as sheets

from wdgui import UserError, read
from wdgui.data.readers import Entry, contents


@pytest.fixture
def write(tmp_path):
    def write(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


def test_a_sheet_gives_what_its_text_does(write, tmp_path, as_lists):
    numbers = [float(f"{number:.15g}") for number in np.random.default_rng(0).normal(size=30) / 1000]
    times = [datetime(2026, 4, 3) + timedelta(hours=12 * row) for row in range(30)]
    rows = [["Run 7"], [], ["time", "flow", "site"], ["", "m/s", ""]]
    rows += [[time, number, "a b"] for time, number in zip(times, numbers, strict=True)]
    (tmp_path / "a.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    table, text = read(write(data=rows)), read(tmp_path / "a.csv")
    assert as_lists(table) == as_lists(text)
    assert (as_lists(table)["time"], table.columns[1].unit, table.notes) == (times, "m/s", text.notes)
    np.testing.assert_allclose(table.columns[1].values, numbers, rtol=1e-14)


def test_numbers_are_never_ambiguous(write, as_lists):
    path = write(data=[["x", "note"], [1.234, "1,5"], [2.345, "2,5"]])
    for decimal in ("auto", "comma"):
        assert as_lists(read(path, decimal=decimal))["x"] == [1.234, 2.345]


def test_the_header_row_is_the_sheets_row(write, as_lists):
    path = write(data=[[], [], [None, 400, 500], [None, 1, 2], [None, 3, 4]])
    assert as_lists(read(path, header_row=3)) == {"400": [1, 3], "500": [2, 4]}


def test_cells_keep_their_separators_and_durations(write, as_lists):
    rows = [["a\nb", "t"], ['x\t"y"', timedelta(hours=30)], ["z;,", timedelta(seconds=1.5)]]
    assert as_lists(read(write(data=rows))) == {"a b": ['x "y"', "z;,"], "t": [108000, 1.5]}


def test_the_largest_sheet_is_read_unless_another_is_selected(write):
    path = write(small=[["a"], [1]], large=[["b", "c"], [1, 2], [3, 4]])
    assert contents(path) == (Entry("small", (2, 1), True), Entry("large", (3, 2), True))
    assert read(path).notes == ('Read "large". The file also holds "small", which can be selected.',)
    assert read(path, select="Small").names == ("a",)
    for select, message in ((["small", "large"], "one sheet at a time"), ("Sheet", "is empty")):
        with pytest.raises(UserError, match=message):
            read(path, select=select)
    with pytest.raises(UserError, match=r"book.xlsx is empty"):
        read(write())


def test_two_far_cells_do_not_fill_the_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(UserError, match="over the limit of 30,000,000 cells"):
        read(tmp_path / "a.xlsx")


def test_repeated_cells_count_unless_they_are_empty(tmp_path):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), sheets.Table(name="data")
    book.spreadsheet.addElement(sheet)

    def add(rows, **value):
        sheet.addElement(row := sheets.TableRow(numberrowsrepeated=rows))
        row.addElement(sheets.TableCell(numbercolumnsrepeated=20, **value))
        book.save(tmp_path / "a.ods")

    add(3, valuetype="float", value=1)
    add(900_000)
    assert len(read(tmp_path / "a.ods")) == 3
    add(1, valuetype="float", value=1)
    with pytest.raises(UserError, match="may unpack"):
        read(tmp_path / "a.ods")


def test_another_zip_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", "x\n1\n")
    with pytest.raises(UserError, match="zip archive, not a workbook"):
        read(tmp_path / "a.zip")
