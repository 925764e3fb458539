import zipfile
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pytest
import xlsxwriter
from odf import opendocument
from odf import table as sheets

from wdgui import UserError, read
from wdgui.settings import ReadingSettings
from wdgui.tables import readers
from wdgui.tables.readers import Entry, contents
from wdgui.text.notes import sentences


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
    assert (as_lists(table)["time"], table.columns[1].unit, sentences(table.notes)) == (
        times,
        "m/s",
        sentences(text.notes),
    )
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
    assert tuple(sentences(read(path).notes)) == ('Read "large". The file also holds "small", which can be selected.',)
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


def test_merged_labels_are_filled_down(tmp_path, as_lists):
    book = openpyxl.Workbook()
    rows = [["lot", "T", "y"], [None, "°C", "mV"], ["A", 20, 1], [None, None, 2], [None, 30, 3], ["B", None, 4]]
    for row in [[], *([None, *row] for row in [*rows, [None, 40, 5]])]:
        book.active.append(row)
    for cells in ("B2:B3", "B4:B6", "C4:C5", "C6:C7", "B7:B900"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    table = read(tmp_path / "a.xlsx")
    assert as_lists(table) == {"lot": list("AAABB"), "T": [20, 20, 30, 30, 40], "y": [1, 2, 3, 4, 5]}
    assert [column.unit for column in table.columns] == ["", "°C", "mV"]


def test_merged_labels_in_open_document(tmp_path, as_lists):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), sheets.Table(name="data")
    book.spreadsheet.addElement(sheet)
    for y, lot in (("y", "lot"), (1, "A"), (2, ""), (3, "B"), (4, "")):
        sheet.addElement(row := sheets.TableRow())
        row.addElement(sheets.TableCell(valuetype="string", stringvalue=y))
        label = sheets.TableCell(valuetype="string", stringvalue=lot, numberrowsspanned=1 if y == "y" else 2)
        row.addElement(label if lot else sheets.CoveredTableCell())
    book.save(tmp_path / "a.ods")
    assert as_lists(read(tmp_path / "a.ods")) == {"y": [1, 2, 3, 4], "lot": list("AABB")}


@pytest.mark.parametrize(
    ("days", "from_1904"),
    [([0, 0.5, 1, 1.25, 2, 61.5, 400.25], False), ([0.5, 1, 1.25, 61.5], True), ([1.5, 2, 2.5], False)],
)
def test_hours_past_a_day_are_durations(tmp_path, as_lists, days, from_1904):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"date_1904": from_1904}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, datetime(2026, 1, 31), book.add_format({"num_format": "yyyy-mm-dd"}))
        sheet.write_row(2, 0, ["t", "y"])
        sheet.write_column(3, 0, days, book.add_format({"num_format": "h:mm:ss"}))
        sheet.write_column(3, 1, days)
    assert as_lists(read(tmp_path / "a.xlsx")) == {"t": [86400 * day for day in days], "y": days}


def test_dates_from_1900_on_stay_dates(write, as_lists):
    months = [datetime(1900 + month // 12, month % 12 + 1, 15) for month in range(14)]
    assert as_lists(read(write(data=[["month", "y"], *([month, 1] for month in months)])))["month"] == months


def test_a_sheet_with_two_blocks_offers_both(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Plate"
    for name, scale in (("OD", 0.5), ("Glow", 100)):
        for row in [["Time", name, "A1"], *([time, 30.5, scale * time] for time in range(12)), [], ["Next read"], []]:
            book.active.append(row)
    book.create_sheet("Table 1").append(["x", "y"])
    book["Table 1"].append([1, 2])
    book.save(path := tmp_path / "reads.xlsx")
    assert [entry.name for entry in readers.contents(path)] == ["Plate", "Plate/table 1", "Plate/table 2", "Table 1"]
    assert (read(path).names[1], len(read(path).warnings)) == ("OD", 1)
    for select in ("Plate/table 2", "table 2"):
        table = read(path, select=select)
        assert (table.names[1], table.columns[2].values[-1], table.warnings) == ("Glow", 1100, ())
        assert table.reading == ReadingSettings(select=(select,))
    assert read(path, select="table 1").names == ("x", "y")
