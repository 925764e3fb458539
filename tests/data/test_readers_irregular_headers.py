import numpy as np
import pytest

from wdgui import read
from wdgui.text.notes import sentences


@pytest.fixture
def table_of(tmp_path):
    def table_of(*lines):
        (tmp_path / "a.txt").write_text("\n".join(lines) + "\n", "utf-8")
        return read(tmp_path / "a.txt")

    return table_of


def test_remarks_on_some_columns_are_no_row(table_of):
    table = table_of("re\tim\tf", "\t\tf [kHz]", *(f"{n}.5\t2\t3" for n in range(40)))
    assert (table.names, len(table)) == (("re", "im", "f"), 40)


def test_a_first_row_of_gaps_and_a_stray_word_is_kept(table_of):
    assert len(table_of("re\tim\tf", "\t\tERR", *(f"{n}.5\t2\t3" for n in range(200)))) == 201


def test_doubled_tabs_that_the_names_lack(table_of):
    table = table_of("angle\tmonitor\tcounts", *(f"{n}.5\t7\t\t{n * n}" for n in range(9)))
    assert table.names == ("angle", "monitor", "counts")
    assert table.column("counts").values.tolist() == [n * n for n in range(9)]


def test_names_with_spaces_over_cells_of_a_fixed_width(table_of):
    table = table_of("Row Time(s)  Oven heat(W) Flow", *(f"{n:<4}{n / 2:<9}{n + 0.25:<13}7" for n in range(1, 200)))
    assert table.names == ("Row", "Time(s)", "Oven heat(W)", "Flow")
    assert table.column("Oven heat(W)").values.tolist() == [n + 0.25 for n in range(1, 200)]


def test_a_message_among_rows_of_which_one_begins_with_a_gap(table_of):
    table = table_of("t,U,I", "1,2,3", "NaN,2,3", *["4,5,6"] * 60, "Paused", *["7,8,9"] * 60)
    np.testing.assert_array_equal(table.column("t").values, [1, np.nan, *[4] * 60, *[7] * 60])


def test_a_long_run_of_empty_rows_keeps_the_lines_counted(table_of):
    table = table_of("x,y", *["1,2"] * 200, *[",", ""] * 50_000, "3,ERR", *["4,5"] * 200)
    assert len(table) == 401
    assert "(line 100202)" in " ".join(sentences(table.notes))
    assert "202, 203, 204 and 99997 more" in " ".join(sentences(table.notes))
