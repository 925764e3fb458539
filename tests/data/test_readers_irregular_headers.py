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


def test_rows_that_often_lack_their_last_cells(table_of):
    table = table_of("t,U,I", *(f"{n},2" + ",3" * (n % 3 > 0) for n in range(1, 31)))
    np.testing.assert_array_equal(table.column("I").values, [3, 3, np.nan] * 10)
    assert sentences(table.notes) == ["Many rows lack their last cells, which count as missing."]


def test_settings_for_each_column_above_the_end_of_a_header(table_of):
    settings = ["Samples\t3\t3\t", "Unit\tV\tg\t", "X0\t0\t0\t", "Step\t0.5\t0.5\t", "***End_of_Header***"]
    table = table_of(*settings, "X\tU\ta\tComment", "\t1.5\t2", "\t2.5\t3", "\t3.5\t4")
    assert (table.column("U").values.tolist(), table.warnings) == ([1.5, 2.5, 3.5], ())


def test_labels_before_the_names_and_the_units(table_of):
    table = table_of("Titles:\tU\tI\tP\tState", "Units:\tV\tmA\t\tCode", *(f"{n}\t1\t2\t3\t4" for n in range(9)))
    assert (len(table), table.column("I").unit, table.warnings) == (9, "mA", ())


def test_labelled_rows_at_the_ends_are_skipped_with_a_warning(table_of):
    rows, below = [f"{n}.5,2,3,4" for n in range(40)], [f"{label},1,2,3" for label in "abcdefg"]
    for lines in (["Mode,0,1,2", "Offset,7,8,9", *rows], [*rows, *below]):
        table = table_of("x,y,z,w", *lines)
        assert (len(table), [note.code for note in table.warnings]) == (40, ["numbers_skipped"])


@pytest.mark.parametrize("line", [" -- DATA --", "Level =0.0 m", "factors= 1.0, 1.1, 1.2 [none]"])
def test_a_marker_or_a_setting_with_a_word_for_each_column_gives_no_names(table_of, line):
    assert table_of(line, *(f"{n}.5  2  3" for n in range(40))).names == ("column_1", "column_2", "column_3")


def test_names_of_which_the_first_stand_a_row_higher(table_of):
    table = table_of("Frame,Time,hip,,knee,", ",,X1,Y1,X2,Y2", *(f"{n},0.5,1,2,3,4" for n in range(9)))
    assert (table.names, table.warnings) == (("Frame", "Time", "hip X1", "Y1", "knee X2", "Y2"), ())


def test_a_short_last_row_whose_last_number_is_whole_is_kept(tmp_path):
    (tmp_path / "a.csv").write_text("t,a,b,c\n" + "1,2.50,3.25,4.75\n" * 30 + "2,2.25,3.75")
    np.testing.assert_array_equal(
        [column.values[-1] for column in read(tmp_path / "a.csv").columns], [2, 2.25, 3.75, np.nan]
    )


def test_a_remark_after_a_time_of_day_is_no_row(table_of):
    assert len(table_of("t\tU\tI", *["1\t2\t3"] * 9, "11:04:20\tlamp on", *["4\t5\t6"] * 9)) == 18


def test_names_with_two_kinds_of_separator(table_of):
    assert table_of("n,\tU,\tI\tP", *["1,\t2.5,\t3.5,\t4.5"] * 9).names == ("n", "U", "I", "P")


def test_aligned_names_that_leave_out_a_last_column_of_words(table_of):
    table = table_of("Step  X [A]  Y [A] Dip", *["H0 1.5 2.5 3.5 north"] * 9)
    assert (table.names[1:], table.warnings[0].code) == (("X [A]", "Y [A]", "Dip", "column_5"), "names_miscounted")


@pytest.mark.parametrize("separator", [" ", ",", "\t", ";"])
@pytest.mark.parametrize("count", [3, 30])
def test_the_row_names_of_r_have_no_name_above_them(table_of, separator, count):
    lines = ['"time" "dist"', *(f'"{3 * n + 2}" {n}.5 7' for n in range(count))]
    table = table_of(*(line.replace(" ", separator) for line in lines))
    assert (table.names, table.column("time").values[2], table.warnings) == (("column_1", "time", "dist"), 2.5, ())


@pytest.mark.parametrize(
    ("first", "row", "names"),
    [
        ("height", "{},2.5,3,4", ("column_1", "height", "U", "I")),
        ("Step no.", "{},2.5,3,4", ("Step no.", "U", "I", "column_4")),
        ("EventID", "{},2.5,3,4", ("EventID", "U", "I", "column_4")),
        ('"stamp"', '"2026-01-0{} 10:00",2.5,3,4', ("stamp", "U", "I", "column_4")),
        ('"load"', '"{}0","2.5","3","4"', ("load", "U", "I", "column_4")),
    ],
)
def test_any_other_name_too_few_is_a_warning(table_of, first, row, names):
    table = table_of(f"{first},U,I", *map(row.format, range(1, 10)))
    assert (table.names, table.warnings[0].code) == (names, "names_miscounted")


def test_a_number_that_is_lost_for_a_mark_after_it_is_a_warning(table_of):
    assert [note.code for note in table_of("x,y", *["1,2.5"] * 40, "2,3.5 M", "3,4.5").warnings] == ["stray_words"]
