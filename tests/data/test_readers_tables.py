"""Several tables in one text, the lines that a user picks, the settings above a table, and doubts."""

import json

import numpy as np
import pytest

from wdgui.errors import UserError
from wdgui.settings import ReadingSettings
from wdgui.tables.readers import contents, read, read_like
from wdgui.tables.readers.text.delimited import parse
from wdgui.tables.readers.text.preview import READING_DOUBTS, fits, raw_text
from wdgui.text.notes import table_remarks


def rows(count, form="{x},{y}", start=0):
    return "".join(form.format(x=row + 0.5, y=row * row) + "\n" for row in range(start, start + count))


def codes(table):
    assert all(table_remarks(table))
    return [note.code for note in table.warnings]


@pytest.fixture
def write(tmp_path):
    def write(text, name="a.txt"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


TWO_TABLES = {
    "one other name": ("t,T 600\n" + rows(20), "t,T 700\n" + rows(30)),
    "other titles": ("Dark\nx,y\n" + rows(20), "\nReference\nx,y\n" + rows(30)),
    "a setting in other words": ("Type: mean\nx,y\n" + rows(20), "Type: median\nx,y\n" + rows(30)),
    "titles and no names": ("[Dark]\n" + rows(20), "[Lamp]\n" + rows(30)),
    "other units": ("x,y\ns,mg\n" + rows(20), "x,y\ns,mW\n" + rows(30)),
    "another separator": ("x;y\n" + rows(20, "{x};{y}"), "\na b\n" + rows(30, "{x} {y}")),
    "labelled rows": ("id,a,b\n" + rows(20, "p,{x},{y}"), "\nid,c,d\n" + rows(30, "p,{x},{y}")),
}


@pytest.mark.parametrize("kind", TWO_TABLES)
def test_blocks_under_different_headers_are_offered(write, kind):
    path = write("".join(TWO_TABLES[kind]))
    assert [(entry.name, entry.shape[0]) for entry in contents(path)] == [("table 1", 20), ("table 2", 30)]
    assert (len(read(path)), codes(read(path))) == (20, ["several_tables"])
    second = read(path, ReadingSettings(select="table 2"))
    assert (second.columns[-1].values.tolist(), codes(second)) == ([row * row for row in range(30)], [])
    assert len(read_like(path, second.reading)) == 30
    with pytest.raises(UserError, match='select one of "table 1" to "table 2"'):
        read(path, ReadingSettings(select="table 3"))


def test_a_much_larger_table_is_the_main_one(write):
    path = write("gain,offset\n1,2\n3,4\n\nx,y\n" + rows(2000) + "\npeak,area,width\n1,2,3\n")
    assert [entry.shape for entry in contents(path)] == [(2, 2), (2000, 2), (1, 3)]
    assert (read(path).names, codes(read(path))) == (("x", "y"), [])
    assert contents(write("Gain,2\nRate,5\nSpan,7\n\nx,y\n" + rows(20))) == ()


def test_picked_lines_stack_blocks_under_other_titles():
    table = parse("".join(TWO_TABLES["other titles"]), "a.txt", ReadingSettings(lines="2-"))
    assert (len(table), codes(table)) == (50, [])


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(("lines", "first", "count"), [("3-10", 0.5, 7), ("500-900", 496.5, 401), ("-4", 0.5, 1)])
def test_lines_can_be_picked(tmp_path, read_in_pieces, end, lines, first, count):
    (tmp_path / "a.txt").write_text("Run 7\n\nx,y\n" + rows(1000), newline=end)
    table = read(tmp_path / "a.txt", ReadingSettings(lines=lines))
    assert table.columns[0].values.tolist() == [first + row for row in range(count)]


@pytest.mark.parametrize("lines", ["12", "0-4", "9-3", "a-b", "3-4-5"])
def test_lines_that_are_no_range_are_refused(lines):
    with pytest.raises(UserError, match="Lines must be a range"):
        ReadingSettings(lines=lines)


def report(remarks, peaks):
    return "Remark: none\n" * remarks + "x,y\n" + rows(60) + "Peaks\npeak,area\n" + rows(peaks) + "Sum of all\n1,2\n"


def test_picked_lines_carry_over_to_files_whose_headers_differ(write, tmp_path, read_in_pieces):
    for number, peaks in enumerate((3, 5, 2)):
        write(report(2 + 3 * number, peaks), f"run{number}.txt")
    table = read(tmp_path, ReadingSettings(lines="65-68"))
    assert (table.names, [file.rows for file in table.files]) == (("file", "peak", "area"), [3, 5, 2])
    later = write(report(30, 4), "later.dat")
    assert fits(table.reading.lines, [later])
    for found in (read_like(later, table.reading), *read_in_pieces(later, table.reading)):
        assert found.column("area").values.tolist() == [0, 1, 4, 9]
    other = write("a,b\n" + rows(9), "other.dat")
    assert not fits(table.reading.lines, [other])
    assert (len(read_like(other, table.reading)), codes(read_like(other, table.reading))) == (9, ["lines_not_found"])


def test_a_number_of_picked_rows_does_not_limit_the_rows_to_predict(write):
    path = write("x,y\n" + rows(50))
    assert len(read_like(path, read(path, ReadingSettings(lines="1-11")).reading)) == 50


def test_the_raw_text_marks_the_header_and_the_data(write):
    text = "Run 7\n" + "long " * 200 + "\nx,y\ns,V\n" + rows(6000) + "End of run\n"
    shown = raw_text([write(text)], ReadingSettings())
    assert (shown.source, shown.lines[0], len(shown.lines), len(shown.lines[1])) == ("a.txt", "Run 7", 5000, 401)
    assert (shown.header, shown.data) == (range(3, 5), range(5, 6005))
    assert raw_text(text, ReadingSettings(lines="7-9")).data == range(7, 10)
    assert raw_text("x,y\n", ReadingSettings()).lines == ("x,y",)
    assert raw_text([write("\0\1\2\3" * 99)], ReadingSettings()) is None


def test_the_settings_above_a_table_are_data():
    lines = ["Export", "Gain: 12", "# Exposure (ms) = 20", "Lamp\tdeuterium", '"Mode:","fast"', "Start,12:30:00"]
    table = parse("\n".join([*lines, r"File: C:\runs\a.txt", "T = 21.5 °C", "Note:", "x,y", rows(30)]), "a.txt")
    assert dict(table.header) == {
        "Gain": "12",
        "Exposure (ms)": "20",
        "Lamp": "deuterium",
        "Mode": "fast",
        "Start": "12:30:00",
        "File": r"C:\runs\a.txt",
        "T": "21.5 °C",
    }


@pytest.mark.parametrize(
    ("text", "code", "settling"),
    [
        (",254.0\n" + rows(20), "header_in_doubt", {"header_row": 1}),
        ("0,1\n" + rows(20, "{x},{x}"), "other_header", {"header_row": 0}),
        ("a,b,c\n" + rows(20, "{x},{y},1,2"), "names_miscounted", {"header_row": 1}),
        ("Taken with the new probe\n" + rows(20, "{x},{y},1"), "names_not_found", {"header_row": 0}),
        ("7,8,9\n" + rows(20), "numbers_skipped", {"lines": "2-"}),
        ("x,y\n" + rows(40) + "blank,1\nlow,2\nhigh,3\n", "numbers_skipped", {"lines": "1-"}),
        ("Lux,3\nGain,4\n" + rows(40, "{x}nm,{y}"), "first_rows_in_doubt", {"lines": "3-"}),
    ],
)
def test_a_doubt_is_a_warning_that_one_setting_settles(text, code, settling):
    assert codes(parse(text, "a.txt")) == [code]
    assert code in READING_DOUBTS
    assert codes(parse(text, "a.txt", ReadingSettings(**settling))) == []


def test_a_line_for_each_quantity_becomes_a_column():
    table = parse("Cycle,1,2,3,4\nTime [s],0,60,120,180\nT [°C],30,31,30,32\nA1,0.1,0.2,0.4,0.8\n", "a.txt")
    assert table.names == ("Cycle", "Time [s]", "T [°C]", "A1")
    assert [column.values[-1] for column in table.columns] == [4, 180, 32, 0.8]


def test_another_table_without_a_row_that_fits_is_named_by_its_line():
    text = "x7;8;9+10;11;12;3;4;5;6;7;8;9;10–11;12\n0;5;1;2;3;4;5;6;7;8;9;10;11;12°C]\n"
    table = parse(text + "03/04/,4,52026\t10:00:01\t1e-3\n13,NaN\n&", "a.txt")
    (note,) = (note for note in table.notes if note.code == "several_tables")
    assert all(2 < first <= last for _, first, last in note.values["others"])


def test_na_among_codes_is_a_label():
    assert parse("x,site\n1,NA\n2,EU\n3,AS\n", "a.txt").column("site").values.tolist() == ["NA", "EU", "AS"]
    assert parse("x,site\n1,NA\n2,east\n3,west\n", "a.txt").column("site").values.tolist() == ["", "east", "west"]


def test_the_layouts_of_other_instruments(shared_data):
    folder = shared_data / "cases" / "reading"
    for name, expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        if name.endswith((".csv", ".txt", ".cnv", ".xlsx")) and "needs an option" not in expected["trait"]:
            table = read(folder / name)
            assert (len(table), list(table.names)) == (expected["rows"], expected["names"]), name
            for row, key in ((0, "first_row"), (-1, "last_row")):
                for column, value in zip(table.columns, expected[key], strict=True):
                    assert column.values[row] == (np.datetime64(value) if column.kind == "time" else value), name
