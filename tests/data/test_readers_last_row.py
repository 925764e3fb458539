"""Files that are still being written, and whole ones that only lack their last line end."""

import numpy as np
import pytest

from wdgui import read
from wdgui.cli import main
from wdgui.tables.readers.text.delimited import parse
from wdgui.text.notes import sentences

LEVELS = np.random.default_rng(0).uniform(1000, 1300, 61)
LAST_COLUMNS = {
    "fixed decimals": [f"{level:.2f}" for level in LEVELS],
    "decimal commas": [f"{-level:.2f}".replace(".", ",") for level in LEVELS],
    "whole numbers": [f"{level:.0f}" for level in LEVELS],
    "a counter": [str(count) for count in range(1140, 1201)],
    "exponents": [f"{level / 1e15:.3e}" for level in LEVELS],
    "times": [f"2026-01-31 10:{row % 60:02}:07" for row in range(61)],
    "labels": ["neutron", "gamma"] * 30 + ["neutron"],
    "quoted labels": [f'"site {row}"' for row in range(61)],
    "with a unit": [f"{level:.1f} mV" for level in LEVELS],
}


def content(table):
    return {column.name: column.values.tolist() for column in table.columns}


def log(cells, separator=";", first="{}"):
    rows = [("a", "b", "y"), *((first.format(row + 100), str(row % 7), cell) for row, cell in enumerate(cells))]
    return "\n".join(map(separator.join, rows))


def check_every_cut(path, text):
    def load(text):
        path.write_text(text)
        return read(path)

    start = text.rindex("\n") + 1
    above = content(load(text[:start]))
    for end in range(start + 1, len(text)):
        table = load(text[:end])
        assert content(table) == above, text[start:end]
        assert any(note.startswith(("Skipped the last row", "Skipped 1 line")) for note in sentences(table.notes))
    whole, ended = load(text), load(text + "\n")
    assert (len(whole), content(whole), tuple(sentences(whole.notes)), whole.warnings) == (
        61,
        content(ended),
        tuple(sentences(ended.notes)),
        (),
    )


@pytest.mark.parametrize("kind", LAST_COLUMNS)
def test_a_row_is_dropped_wherever_it_is_cut(tmp_path, kind):
    check_every_cut(tmp_path / "log.csv", log(LAST_COLUMNS[kind]))


@pytest.mark.parametrize(("gap", "first"), [(",", "run{}"), ("\t", '"run {}"'), ("   ", "{}"), (",", "2{}-01-31")])
def test_whatever_the_row_begins_with(tmp_path, gap, first):
    check_every_cut(tmp_path / "log.csv", log(LAST_COLUMNS["fixed decimals"], gap, first))


@pytest.mark.parametrize(("scale", "last"), [(1e-15, "1.1"), (1e-15, "1.1e-1"), (1e20, "1.1e+2"), (1e-3, "1.")])
def test_numbers_without_a_fixed_format(scale, last):
    cells = [f"{level * scale:.{2 + row % 5}g}" for row, level in enumerate(LEVELS)]
    assert len(parse(log([*cells, last]), "log.csv")) == len(cells)


def test_too_few_rows_to_be_sure_give_a_warning():
    table = parse(log(["442.62", "458.82", "431.37", "46"]), "log.csv")
    assert (len(table), [warning.code for warning in table.warnings]) == (4, ["last_row_may_be_cut"])


def test_a_few_rows_of_a_fixed_format_are_enough():
    above = "x,y\n1,20.50\n2,21.25\n3,22.75\n"
    assert [len(parse(above + last, "log.csv")) for last in ("4", "4,2", "4,23.1", "4,23.15")] == [3, 3, 3, 4]


@pytest.mark.parametrize(
    "cells",
    [
        range(40, 8, -1),
        [*range(100, 200), 0],
        [*range(100, 200), 5],
        [1.25, 2.75, 3.15, 4.5],
        [*(f"{level:g}" for level in LEVELS), 1100.5],
        [*LAST_COLUMNS["fixed decimals"], "ERR"],
        [*LAST_COLUMNS["fixed decimals"], "NaN"],
        [*LAST_COLUMNS["labels"], "alpha"],
        [1.5, "", *LAST_COLUMNS["fixed decimals"], ""],
        [1.5, 2.5, 3.5, 4.5, ""],
        ["a", "b", "c", "d", '"two\nlines"'],
    ],
)
def test_a_whole_row_is_kept(cells):
    table = parse(log(map(str, cells)), "log.csv")
    assert (len(table), table.warnings) == (len(cells), ())


def test_a_doubt_is_a_warning_however_the_file_is_read(tmp_path, read_in_pieces, capsys):
    (tmp_path / "runs").mkdir()
    path = tmp_path / "runs" / "b.csv"
    path.write_text(log(f"{step / 400:g}" for step in range(1, 401)))
    path.with_stem("a").write_text(log(["0.5"] * 9))
    (warning,) = read(path).warnings
    assert (len(read(path)), warning.code) == (400, "last_row_may_be_cut")
    for tables in ([read(path.parent)], read_in_pieces(path), read_in_pieces(path.parent)):
        assert [each for table in tables for each in table.warnings] == [warning]
    for command in (["inspect"], ["inspect", "--json"], ["convert", "--out", str(tmp_path / "out.csv")]):
        assert main([*command, str(path)]) == 0
        assert "b.csv has no last line end" in "".join(capsys.readouterr())


def test_pieces_drop_a_cut_row_too(tmp_path, read_in_pieces):
    (tmp_path / "log.csv").write_text(log(["1100.50", "1200.25"] * 200 + ["11"]))
    pieces = read_in_pieces(tmp_path / "log.csv")
    assert sum(map(len, pieces)) == 400
    assert tuple(sentences(pieces[-1].notes)) == ('Skipped the last row, which is cut short: "500 1 11".',)


def test_a_last_event_that_is_cut_short_is_dropped():
    events = [f"Record Length: 20\nEvent Number: {event}\n" + f"{700 + event}\n" * 20 for event in range(4)]
    table = parse("".join(events)[:-30], "wave0.txt")
    assert table.columns[-1].values.tolist() == [700, 701, 702]
    assert "Skipped event 4, which is cut short." in sentences(table.notes)
