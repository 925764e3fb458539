import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from wdgui.errors import UserError
from wdgui.settings import ReadingSettings
from wdgui.tables.readers import read
from wdgui.tables.readers.text import blocks as text
from wdgui.tables.readers.text import body
from wdgui.text.notes import sentences

ROOT = Path(__file__).parents[2]
CLEAN = "t,U,site\n1,0.5,north\n2,-1.25,south bank\n3,1200.5,north\n"
CONTENT = {"t": [1, 2, 3], "U": [0.5, -1.25, 1200.5], "site": ["north", "south bank", "north"]}
HEADER, ROWS = CLEAN.split("\n", 1)


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "run7.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path)

    return load


@pytest.fixture
def column(load):
    def column(*cells):
        rows = "".join(f"{row};{cell}\n" for row, cell in enumerate(cells))
        return load("row;x\n" + rows).column("x")

    return column


def content(table):
    return {column.name: column.values.tolist() for column in table.columns}


SPELLINGS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "padded": CLEAN.replace(",", " , "),
    "aligned": "  t        U  site\n  1      0.5  north\n  2    -1.25  south bank\n  3   1200.5  north\n",
    "single spaces": 't U site\n1 0.5 north\n2 -1.25 "south bank"\n3 1200.5 north\n',
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "typographic minus": CLEAN.replace("-", "−"),
    "exponents": CLEAN.replace("\n1,0.5", "\n1.0E+00,5e-1"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in the data": HEADER + "\n" + ROWS.replace("\n", ",\n"),
    "trailing separator in the header": HEADER + ",\n" + ROWS,
    "empty rows at the end": CLEAN + ",,\n\n,,\n",
    "commented header": "# " + CLEAN,
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spelling_changes_nothing(load, spelling):
    table = load(SPELLINGS[spelling])
    assert (table.source, content(table), tuple(sentences(table.notes))) == ("run7.csv", CONTENT, ())
    assert [column.values.dtype for column in table.columns] == [np.int64, np.float64, object]


@pytest.mark.parametrize(
    ("file", "note"),
    [
        (CLEAN.replace(",", ";").replace(".", ","), "Read commas in numbers as decimal marks."),
        (CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"), "as decimal marks."),
        (CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1\xa0200"), "as decimal marks."),
        ("Run 7\n\n" + CLEAN, 'Skipped line 1 above the table: "Run 7".'),
        ("Run 7,,\nGain,12,\nOperator,Ada,\n" + CLEAN, "Skipped lines 1, 2, 3 above the table"),
        ('A 5" pipe, "new\n' + CLEAN, "Skipped line 1 above the table"),
        ("Input,,Place\n" + CLEAN, "Skipped line 1 above the table"),
        ("# by Ada, Bo, Cy\n" + CLEAN, "Skipped line 1 above the table"),
        (f"{HEADER}\n# warm, dry, still\n{ROWS}", "Skipped comments: line 2."),
        (f"{HEADER}\n-,-,\n{ROWS}", "Took line 2 as the units."),
        (f"{HEADER}\ns,mV,\n{ROWS}", "Took line 2 as the units."),
        (CLEAN.replace("\n2", "\n\n,,\n  \n2"), "Skipped empty rows: lines 3, 4, 5."),
        (CLEAN.replace("\n3", f"\n{HEADER}\n3"), "Skipped repeats of the header: line 4."),
        (CLEAN + "Total,1199.75,\n", 'Skipped 1 line below the data: "Total 1199.75".'),
        (CLEAN + "\nEnd of run,,\nRows: 3\n", "Skipped 2 lines below the data"),
    ],
)
def test_what_is_skipped_is_noted(load, file, note):
    table = load(file)
    assert content(table) == CONTENT
    assert note in " ".join(sentences(table.notes))


def test_totals_without_a_label_are_skipped_only_if_they_add_up(load):
    rows = "t,y\n1,2\n2,3\n3,5\n4,1\n"
    assert tuple(sentences(load(rows + ",11\n").notes)) == ("Skipped line 6, which holds totals.",)
    assert (len(load(rows + ",11\n")), len(load(rows + ",12\n"))) == (4, 5)


@pytest.mark.parametrize(
    ("file", "rows"),
    [
        ("id,y\n#1,2\n#2,3\n", 2),
        ("x,y\n#N/A,2\n1,3\n#N/A,\n", 3),
        ("statistic,y\nmax,2\nmin,1\nmax,3\n", 3),
        ("name,y\na,oops\nb,2\nc,3\nd,oops\n", 4),
        ("x,y,z\n1,,\n2,oops,4\n3,4,5\n4,5,6\n", 4),
        ("x,y\noops,1\n3,4\n5,6\n7,8\noops,9\n", 5),
        ("x,y,site\nERR,ERR,a\n1,2,a\n3,4,b\n", 3),
        ("x,y\n<1,<2\n3,4\n5,6\n", 3),
        ('x,remark\n1,cold\n2,"\n3,"\n4,"warm\n5,hot\n', 5),
        ('x,remark\n1,"two\n\n# lines, and more"\n2,"a\nb"\n', 2),
    ],
)
def test_odd_rows_of_data_are_kept(load, file, rows):
    table = load(file)
    assert (table.names, len(table)) == (tuple(file.split("\n")[0].split(",")), rows)


@pytest.mark.parametrize(
    ("file", "names"),
    [
        (",x,x,x_2\n0,1,2,3\n1,4,5,6\n", ("column_1", "x", "x_3", "x_2")),
        (",x\n0,1.5\n1,2.5\n", ("column_1", "x")),
        ("fat,850,852\n1.5,2.5,2.6\n3,2.7,2.8\n", ("fat", "850", "852")),
        ("sample,400,410\na,0.5,0.6\nb,0.7,0.8\n", ("sample", "400", "410")),
        ("0,1,2\n0.5,0.1,0.7\n0.2,0.3,0.9\n", ("0", "1", "2")),
        ("1,2,3\n4,5,7\n", ("column_1", "column_2", "column_3")),
        ("1.5 2\n2.5 3\n", ("column_1", "column_2")),
        ("#,% fat\n1,2\n2,3\n", ("#", "% fat")),
        ("% fat,y\n1,2\n2,3\n", ("% fat", "y")),
        ("Sample id\ty\nrun 12\t3\nrun 13\t4\n", ("Sample id", "y")),
        ("x,y\n1,2\n,3\n", ("x", "y")),
        ("x y\n1 200\n2 300\n", ("x", "y")),
        ("Operator,Ada\nt,V\n1,2\n3,4\n", ("t", "V")),
        ("id,y\na,1\nb,2\nExported by Ada,\n", ("id", "y")),
        ("Details,Values\nyear,count\n1700,5\n1701,11\n", ("year", "count")),
        ("id,Na\na,2\nb,3\n", ("id", "Na")),
        ("Time (s) U (mV)\n1 2\n2 3\n", ("Time (s)", "U (mV)")),
        ('"Flow\nrate",y\n1,2\n2,3\n', ("Flow rate", "y")),
        ("Flow rate\n1,5\n2,5\n", ("Flow rate",)),
        ("name\nAda Byron\nBo\n", ("name",)),
        ("name,site\nAda,north\nBo,south\n", ("name", "site")),
        ("T (°C);d (µm)\n1;2\n3;4\n".encode("cp1252"), ("T (°C)", "d (µm)")),
    ],
)
def test_names(load, file, names):
    table = load(file)
    assert (table.names, len(table)) == (names, 2)


def test_a_missing_header_is_noted(load):
    assert tuple(sentences(load("1,2\n3,4\n").notes)) == (
        "Found no header, so the columns are named by their position.",
    )


def test_units(load):
    named = load("Time (s),U [mV],I(mA),log(x),x[0]\n1,2,3,4,5\n")
    assert [column.unit for column in named.columns] == ["s", "mV", "mA", "", ""]
    in_a_row = load("t,U,gain\n(s),[mV],-\n1,2,3\n")
    assert [(column.name, column.unit) for column in in_a_row.columns] == [
        ("t", "s"),
        ("U", "mV"),
        ("gain", ""),
    ]


@pytest.mark.parametrize("gap", ["", "NA", "n/A", "NaN", "Null", "None", "-", "#N/A", "#DIV/0!", "-Inf", "1e999"])
def test_missing_numbers(column, gap):
    np.testing.assert_array_equal(column("1", gap, "2.5").values, [1, np.nan, 2.5])


def test_labels_that_resemble_gaps_stay(column):
    assert column("K", "Na", "none", "N/A").values.tolist() == ["K", "Na", "none", ""]


def test_truth_values(column):
    assert column("TRUE", "false").values.tolist() == [1, 0]
    np.testing.assert_array_equal(column("True", "", "FALSE").values, [1, np.nan, 0])


def test_long_integers_survive(column):
    assert column("9007199254740993", "1").values.tolist() == [9007199254740993, 1]
    assert column("9007199254740993", "−1").values.tolist() == [9007199254740993, -1]


def test_other_columns_settle_a_comma(load):
    assert content(load("x;y\n1,234;0.5\n2,345;1\n"))["x"] == [1234, 2345]
    assert content(load("x;y\n1,234;0,5\n2,345;1\n"))["x"] == [1.234, 2.345]


@pytest.mark.parametrize(
    ("cell", "time"),
    [
        *((cell, "2026-01-31") for cell in ("2026-01-31", "2026/1/31", "31.01.2026", "31/01/2026", "1/31/26")),
        *((cell, "2026-01-31") for cell in ("31 Jan 2026", "31-JAN-26", "January 31, 2026")),
        ("03.04.2026", "2026-04-03"),
        ("2026-03", "2026-03-01"),
        ("1650-01-31", "1650-01-31"),
        ("2026-01-31T13:05:00.25+01:00", "2026-01-31T12:05:00.25"),
        ("31.01.2026 13:05:00,25 -0130", "2026-01-31T14:35:00.25"),
        ("1/31/2026 12:05 AM", "2026-01-31T00:05"),
    ],
)
def test_times(column, cell, time):
    values = column(cell, "").values
    assert values.dtype == "datetime64[us]"
    np.testing.assert_array_equal(values, np.array([time, "NaT"], "datetime64[us]"))


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (("11/01/2026", "12/01/2026", "01/02/2026"), "2026-01-11"),
        (("11/01/2026", "12/01/2026", "01/01/2027"), "2026-11-01"),
        (("26/07/30", "26/07/31", "26/08/01"), "2026-07-30"),
    ],
)
def test_order_settles_dates(column, cells, first):
    assert column(*cells).values[0] == np.datetime64(first)


def test_times_of_day_become_seconds(column):
    clock = column("00:01:30.5", "1:00 PM")
    assert (clock.values.tolist(), clock.unit) == ([90.5, 46800], "s")


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        (
            ("1", "1.2.3", "2"),
            'line 3: "1.2.3" in column "x" is not a number. Correct it or leave the column out.',
        ),
        (("1", "", "10²"), 'line 4: "10²" in column "x" is not a number.'),
        (("12%", "15%"), 'line 2: "12%" in column "x" is not a number.'),
        (("1.5", "2.5", "3,5"), 'line 4: "3,5" in column "x" is not a number.'),
        (("12", "1,234"), 'line 3: "1,234" in column "x" may have a decimal comma or a thousands comma.'),
        (
            ("03/04/2026", "03/05/2026"),
            'line 2: "03/04/2026" in column "x" may be day, month, year or month,',
        ),
        (("2026-01-31", "2026-02-30"), 'line 3: "2026-02-30" in column "x" is not a date'),
        (("2026-01-31", "now"), 'line 3: "now" in column "x" is not a date'),
    ],
)
def test_a_doubtful_column_stays_text_with_a_fault(column, cells, fault):
    doubtful = column(*cells)
    assert doubtful.values.tolist() == list(cells)
    assert doubtful.fault.startswith(f"run7.csv, {fault}")


def test_a_column_may_change_its_spelling_far_down(load, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 5000)
    monkeypatch.setattr(text, "SAMPLE_BYTES", 1)
    monkeypatch.setattr(body, "LARGEST_BLOCK", 1)
    table = load("x;y;code\n" + "1,125;1;007\n" * 2500 + "1.000,5;2,5;A\n" * 3000)
    assert [column.values[[0, -1]].tolist() for column in table.columns] == [
        [1.125, 1000.5],
        [1, 2.5],
        ["007", "A"],
    ]


def test_lines_are_counted_across_tidy_and_untidy_stretches(load, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 700)
    monkeypatch.setattr(text, "SAMPLE_BYTES", 1)
    monkeypatch.setattr(body, "LARGEST_BLOCK", 1)
    rows = "1,a\n" * 700
    tall_cell = "b\n" * 40 + "b"
    table = load(f'Title\nx,y\n{rows}\n2,"{tall_cell}"\n{rows}x,y\n{rows}oops,c\n')
    assert len(table) == 2102
    assert 'Counted 1 cell of "x" as missing (line 2146): "oops" is not a number.' in sentences(table.notes)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        (",,\n,,\n", "has no names or values"),
        ("x,y\n", "has a header but no rows"),
        ("Run 7\nx,y\n,\n", "has a header but no rows"),
        (b"%PDF-1.7", "a PDF file, which wdgui does not read"),
        (b"\x89HDF\r\n\x1a\n", "is a damaged, truncated or unreadable HDF5 file"),
        (bytes(range(256)) * 4, "binary.*which wdgui does not read"),
        (bytes(100), "is empty"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "line 3: .* has 3 fields, but line 1 has 2"),
        ("x,y,z\n1,2,3\n4,5,6\n7,8\n", "line 4: .* has 2 fields, but line 1 has 3"),
        ("x,y\n1,2,3\n4,5,6\n", "line 2: .* has 3 fields, but line 1 has 2"),
        ("x,y\n1,2\n3,4,5\n", "line 3: .* has 3 fields"),
        ("x y z\n1 2 3\n4   6\n7 8 9\n", "line 3: .* has 2 fields"),
        ("x,y\n" + "1,2\n" * 1500 + "3\n4,5,6\n7,8\n", "line 1502: .* has 1 field,"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals(load, file, message):
    with pytest.raises(UserError, match=f"^run7.csv.*{message}"):
        load(file)


def test_paths_that_cannot_be_read(tmp_path, load, monkeypatch):
    with pytest.raises(UserError, match="does not exist"):
        read(tmp_path / "absent.csv")
    with pytest.raises(UserError, match="is a folder"):
        read(tmp_path)
    with pytest.raises(UserError, match=r"could not be read|does not exist"):
        read(tmp_path / ("long" * 100))
    monkeypatch.setattr(text, "MOST_TEXT_BYTES", 10)
    with pytest.raises(UserError, match="over the limit"):
        load(CLEAN)


def test_pandas_is_imported_late():
    code = "import sys, wdgui.tables.readers, wdgui.tables.writers.csv_file; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "False"


def test_instrument_files_are_read_right(shared_data):
    lab = shared_data / "lab"
    binary = (".tdms", ".xlsx", ".mat", ".h5", ".root", "sipm.dat")
    for name, expected in json.loads((lab / "expected.json").read_text(encoding="utf-8")).items():
        if name.endswith(binary):
            continue
        table = read(lab / name)
        assert (len(table), list(table.names)) == (expected["rows"], expected["columns"]), name
        numbers = [c.values for c in table.columns if c.name not in expected.get("text_columns", ())]
        for row, key in ((0, "first"), (-1, "last")):
            np.testing.assert_array_equal([values[row] for values in numbers], np.array(expected[key], float), name)


def test_pieces_take_from_the_training_table_what_they_leave_open(tmp_path, read_in_pieces):
    (tmp_path / "log.csv").write_text("when;x\n" + "03/04/2026;1,234\n" * 600)
    pieces = read_in_pieces(tmp_path / "log.csv", ReadingSettings(decimal="comma", dates="month-first"))
    assert {(str(piece.column("when").values[0])[:10], piece.column("x").values[0]) for piece in pieces} == {
        ("2026-03-04", 1.234)
    }
