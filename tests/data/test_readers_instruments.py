"""Text as instruments write it, the reading settings, and long files."""

import gzip

import numpy as np
import pytest

from wdgui.errors import Cancelled, UserError
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.text import blocks as text
from wdgui.tables.readers.text import body
from wdgui.tables.readers.text.delimited import parse, read_delimited
from wdgui.tables.waveforms import waveforms
from wdgui.text.notes import sentences

X = [row + 0.5 for row in range(40)]
Y = [row * row - 7 for row in range(40)]


def rows(form):
    return "".join(form.format(x=x, y=y) + "\n" for x, y in zip(X, Y, strict=True))


def load(file, **settings):
    return parse(file, "run7.csv", ReadingSettings(**settings))


def content(table):
    return {column.name: column.values.tolist() for column in table.columns}


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 2000)
    monkeypatch.setattr(text, "SAMPLE_BYTES", 1)
    monkeypatch.setattr(body, "LARGEST_BLOCK", 1)


BESIDE = ["Length,40", "Source,CH2", "Vertical Units,V", ",", "Horizontal Units,s", *[","] * 35]
UNNAMED = ("column_1", "column_2")
FILES = {
    "settings beside the data": (
        "".join(f"{setting},,{x},{y},\n" for setting, x, y in zip(BESIDE, X, Y, strict=True)),
        ("Time", "CH2"),
        ("s", "V"),
    ),
    "a list of names": (
        "Sig1\tt (s)\nSig2\tU\nMode\tfast\nRun\t5\nStart\n" + rows("{x}\t{y}"),
        ("t (s)", "U"),
        ("s", ""),
    ),
    "a source above the names": ("Source,CH1\nSecond,Volt\n" + rows("{x},{y}"), ("Second", "Volt"), ("", "")),
    "settings as wide as the data": ("MODE\tfast\nFIRST\t0.5\nPOINTS\t40\n" + rows("{x}\t{y}"), UNNAMED, ("", "")),
    "rare units": ("Field,Moment\nOe,emu\n" + rows("{x},{y}"), ("Field", "Moment"), ("Oe", "emu")),
    "units after a mark": ("Freq/Hz;Temp, °C\n" + rows("{x};{y}"), ("Freq/Hz", "Temp, °C"), ("Hz", "°C")),
    "units in the cells": ("t,U\n" + rows("{x} s,{y} mV"), ("t", "U"), ("s", "mV")),
    "aligned units": ("   Index      U\n           [mV]\n" + rows("{x:8}{y:7}"), ("Index", "U"), ("", "mV")),
    "settings beside the header": ("X,CH1,Start,Step\ns,V,0.1,0.2\n" + rows("{x},{y}"), ("X", "CH1"), ("s", "V")),
    "names with another separator": ("#L Two theta  Counts\n" + rows("{x} {y}"), ("Two theta", "Counts"), ("", "")),
    "names in one quoted cell": ('" Freq (Hz)   Z"\n' + rows("{x},{y}"), ("Freq (Hz)", "Z"), ("Hz", "")),
    "names after a label": ("# Columns: energy counts\n#\n" + rows("{x}  {y}"), ("energy", "counts"), ("", "")),
    "a name on each line": ("Data:\nReal time\nI0\n\n" + rows("{x}  {y}"), ("Real time", "I0"), ("", "")),
    "padded commas": (rows("{x} , {y}"), UNNAMED, ("", "")),
    "a long preamble": ("Option=on\n" * 1500 + "x,y\n" + rows("{x},{y}"), ("x", "y"), ("", "")),
    "a small table above": ("gain,offset\n1,2\n\nData\nx,y\n" + rows("{x},{y}"), ("x", "y"), ("", "")),
    "settings below": ("x,y\n" + rows("{x},{y}") + "\n[Run]\nGain,2\nMode,fast\nRate,5\n7\n", ("x", "y"), ("", "")),
    "another table below": ("x,y\n" + rows("{x},{y}") + "\npeak,area\n1,2\n3,4\n", ("x", "y"), ("", "")),
    "other units below": ("x,y\ns,mg\n" + rows("{x},{y}") + "x,y\ns,mW\n" + rows("{x},0"), ("x", "y"), ("s", "mg")),
    "a message": ("x,y\n" + rows("{x},{y}").replace("\n20.5", "\nPaused\n20.5"), ("x", "y"), ("", "")),
    "blocks": (
        "Scan: 1\nx,y\n" + rows("{x},{y}").replace("\n20.5", "\n\nScan: 2\nx,y\n20.5"),
        ("x", "y"),
        ("", ""),
    ),
    "Fortran exponents": ("x y\n" + rows("{x}D+00 {y}"), ("x", "y"), ("", "")),
}


@pytest.mark.parametrize("kind", FILES)
def test_the_table_is_found(kind):
    file, names, units = FILES[kind]
    table = load(file)
    assert content(table) == dict(zip(names, (X, Y), strict=True))
    assert tuple(column.unit for column in table.columns) == units


@pytest.mark.parametrize("kind", ["settings below", "another table below", "other units below", "a message"])
def test_rows_left_out_are_noted(kind):
    assert any(note.startswith("Skipped") for note in sentences(load(FILES[kind][0]).notes))


def test_rows_may_leave_out_their_last_cells():
    table = load("x\ty\tComment\n" + rows("{x}\t{y}").replace("\t-6\n", "\t-6\tlamp on\n"))
    assert content(table) == {"x": X, "y": Y, "Comment": ["", "lamp on", *[""] * 38]}


def test_names_may_go_on_in_a_second_row():
    table = load("Time\tPan\tPan\n\tMass\tHeat\n" + rows("{x}\t{y}\t1"))
    assert table.names == ("Time", "Pan Mass", "Pan Heat")


def test_a_short_last_row_is_kept_only_if_it_is_ended():
    file = "x,y,z\n" + rows("{x},{y},1") + "40.5,15"
    cut, ended = load(file), load(file + "\n")
    assert (len(cut), tuple(sentences(cut.notes))) == (40, ('Skipped the last row, which is cut short: "40.5 15".',))
    np.testing.assert_array_equal([column.values[-1] for column in ended.columns], [40.5, 15, np.nan])


def test_the_last_name_may_cover_a_run_of_samples():
    pulses = np.random.default_rng(0).integers(700, 800, (3, 70))
    table = load("BOARD;FLAGS;SAMPLES\n" + "".join(f"0;0x80;{';'.join(map(str, pulse))}\n" for pulse in pulses))
    (waveform,) = waveforms(table)
    assert (table.names[:3], waveform.name) == (("BOARD", "FLAGS", "SAMPLES_0"), "SAMPLES")
    np.testing.assert_array_equal(waveform.curves(slice(None)), pulses)


@pytest.mark.parametrize(
    ("heading", "settings"),
    [
        (
            "Record Length: 70\nEvent Number: {}\nOffset (DAC): 0x1999\n",
            ("Record Length", "Event Number", "Offset (DAC)"),
        ),
        ("# Event {}\n", ("Event",)),
        ("Event {}\n", ("Event",)),
    ],
)
def test_a_block_for_each_event_becomes_a_row(heading, settings):
    pulses = np.random.default_rng(0).integers(700, 800, (4, 70))
    file = "".join(heading.format(n) + "".join(f"{v}\n" for v in pulse) for n, pulse in enumerate(pulses))
    table = load(file)
    assert table.names[:-70] == settings
    assert [0, 1, 2, 3] in content(table).values()
    np.testing.assert_array_equal(waveforms(table)[0].curves(slice(None)), pulses)
    with pytest.raises(UserError, match="this event has 71 samples, but the first has 70"):
        load(file + "5\n")


@pytest.mark.parametrize("token", ["ERR", "1.2.3", "<0.1"])
def test_a_stray_token_is_a_missing_value(token):
    table = load("x,y\n" + rows("{x},{y}").replace(",2\n", f",{token}\n"))
    np.testing.assert_array_equal(table.column("y").values, [*Y[:3], np.nan, *Y[4:]])
    assert tuple(sentences(table.notes)) == (f'Counted 1 cell of "y" as missing (line 5): "{token}" is not a number.',)


@pytest.mark.parametrize("token", ["3,5", "(0.2)", "1,00,000"])
def test_a_number_in_another_spelling_is_not_a_stray(token):
    assert f'line 5: "{token}"' in load("x;y\n" + rows("{x};{y}").replace("\n3.5", f"\n{token}")).column("x").fault


def test_labels_that_are_partly_numbers_stay_text():
    assert content(load("x,grade\n" + "1,1\n2,2\n3,fail\n" * 20))["grade"] == ["1", "2", "fail"] * 20


def test_the_decimal_mark_settles_a_comma():
    file = "x;y\n1,234;1\n2,345;2\n"
    assert "--decimal" in load(file).column("x").fault
    assert content(load(file, decimal="comma"))["x"] == [1.234, 2.345]
    assert content(load(file, decimal="point"))["x"] == [1234, 2345]
    assert content(load(file.replace(",", "."), decimal="comma"))["x"] == [1234, 2345]


def test_the_order_of_dates_can_be_chosen():
    file = "day,y\n03/04/2026,1\n03/05/2026,2\n"
    assert "--dates" in load(file).column("day").fault
    assert load(file, dates="day-first").column("day").values[0] == np.datetime64("2026-04-03")
    assert load(file, dates="month-first").column("day").values[0] == np.datetime64("2026-03-04")
    assert "line 3" in load(file.replace("03/05", "13/05"), dates="month-first").column("day").fault


def test_the_separator_can_be_chosen():
    assert content(load("1,5;2\n3,5;4\n", separator="semicolon")) == {"column_1": [1.5, 3.5], "column_2": [2, 4]}
    assert content(load("1,5\n3,5\n", separator="comma")) == {"column_1": [1, 3], "column_2": [5, 5]}
    assert content(load("1 200\n2 300\n", separator="spaces")) == {"column_1": [1, 2], "column_2": [200, 300]}


def test_the_header_row_can_be_chosen():
    assert content(load("5,7\n1,2\n", header_row=1)) == {"5": [1], "7": [2]}
    assert len(load("0,1,2\n0.5,0.1,0.7\n0.2,0.3,0.9\n", header_row=0)) == 3
    two = "x,y\n1,2\n3,4\n\na,b,c\n" + "1,2,3\n" * 3
    assert content(load(two, header_row=1)) == {"x": [1, 3], "y": [2, 4]}
    assert content(load(two, header_row=5)) == {"a": [1] * 3, "b": [2] * 3, "c": [3] * 3}
    for line in (4, 99):
        with pytest.raises(UserError) as error:
            load(two, header_row=line)
        assert error.value.setting == "header_row"


def test_new_names_amid_the_data_begin_another_table():
    file = "x,y\n" + rows("{x},{y}") + "time,load\n" + rows("{y},{x}")
    assert (content(load(file)), [note.code for note in load(file).warnings]) == ({"x": X, "y": Y}, ["several_tables"])
    assert content(load(file, select="table 2")) == {"time": Y, "load": X}


def test_gzip(tmp_path, monkeypatch):
    path, packed = tmp_path / "run7.csv.gz", gzip.compress(("x,y\n" + rows("{x},{y}")).encode())
    path.write_bytes(packed)
    assert content(read_delimited(path)) == {"x": X, "y": Y}
    assert list(text.TextSpan.of_file(path).lines())[:2] == ["x,y", "0.5,-7"]
    path.write_bytes(packed[:-20])
    with pytest.raises(UserError, match="damaged or truncated gzip"):
        read_delimited(path)
    monkeypatch.setattr(text, "ALWAYS_UNPACKED", 1000)
    path.write_bytes(gzip.compress(b"1,2\n" * 500_000))
    with pytest.raises(UserError, match="unpacks to over"):
        read_delimited(path)


@pytest.mark.parametrize(
    ("line", "count", "note"),
    [
        ("", 3000, "empty rows: line 1502"),
        (",,", 3000, "empty rows: line 1502"),
        ("# a, b, c", 3000, "comments: line 1502"),
        ("x,y,site", 3000, "repeats of the header: line 1502"),
        ("Paused", 3000, "among the data: line 1502"),
        ("1,ERR,a", 3001, "missing (line 1502)"),
        ('1,2,"Málaga\n1,2,b"', 3001, ""),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_odd_line_far_down_is_noticed(tmp_path, small_blocks, line, count, note, end):
    half = "1.5,2,a\n" * 1500
    (tmp_path / "long.csv").write_text(f"x,y,site\n{half}{line}\n{half}", encoding="utf-8", newline=end)
    table = read_delimited(tmp_path / "long.csv")
    assert (len(table), [column.kind for column in table.columns]) == (count, ["number", "number", "text"])
    assert note in " ".join(sentences(table.notes))
    assert set(table.column("site").values) <= {"a", "Málaga\n1,2,b"}


@pytest.mark.parametrize("line", ["1,2", "1,2,3,4", "1,2\n1,2,3,4"])
@pytest.mark.parametrize("last", ["3", "a", ""])
def test_a_ragged_line_far_down_is_refused(small_blocks, line, last):
    half = f"1.5,2,{last}\n" * 1500
    with pytest.raises(UserError, match="line 1502"):
        load(f"x,y,z\n{half}{line}\n{half}")


def test_a_read_is_watched_and_can_be_cancelled(tmp_path, small_blocks):
    (tmp_path / "long.csv").write_text("x,y\n" + "1.5,2\n" * 5000)
    shares = []
    read_delimited(tmp_path / "long.csv", watch=shares.append)
    assert shares == sorted(shares)
    assert len(set(shares)) > 10
    assert shares[-1] <= 1

    def cancel(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_delimited(tmp_path / "long.csv", watch=cancel)


@pytest.mark.parametrize("later", ["7,2", "7.5,2", "7,", "700000000,2", "7,ERR"])
@pytest.mark.parametrize("first", ["1,2", "1000000000,2"])
def test_blocks_of_other_lengths_and_types_keep_their_order(tmp_path, small_blocks, first, later):
    lines = [first] * 2000 + [later] * 20 + [f"{row},3" for row in range(2000)]
    (tmp_path / "long.csv").write_text("x,y\n" + "\n".join(lines) + "\n")
    assert content(read_delimited(tmp_path / "long.csv"))["x"] == [float(line.split(",")[0]) for line in lines]
