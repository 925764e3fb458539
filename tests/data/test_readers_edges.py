"""What a row of units settles, and doubts about the first and last rows."""

import pytest

from wdgui.tables.readers import read, read_pasted


@pytest.mark.parametrize(("unit", "seconds"), [("min", 750), ("mm:ss", 750), ("hh:mm", 45_000), ("h", 45_000)])
def test_the_unit_tells_minutes_and_seconds_from_hours_and_minutes(unit, seconds):
    table = read_pasted(f"Time\tLoad\n{unit}\tW\n00:00\t1.5\n12:30\t2.5\n")
    assert (table.columns[0].values.tolist(), table.columns[0].unit) == ([0, seconds], "s")


def test_the_formats_of_dates_count_as_units():
    table = read_pasted("Day,Clock,Level,Tilt\nDD.MM.YYYY,hh:mm:ss,cm,steps\n" + "31.01.2026,07:00:00,1.5,2\n" * 6)
    assert (table.names, table.warnings) == (("Day", "Clock", "Level", "Tilt", "Day and Clock"), ())


def test_names_above_unknown_units_are_never_lost_silently():
    table = read_pasted("Depth,Flow,Load,Tilt\nfathoms,cusecs,stones,gon (new)\n" + "1.5,2.5,3.5,4.5\n" * 6)
    assert table.names[0] == "Depth" or table.warnings


@pytest.mark.parametrize(
    "text",
    [
        "Lux\t695.1\nDuv\t0.2\nRa\t91.5\n" + "".join(f"{380 + n}nm\t0.0{n}\n" for n in range(40)),
        "#channels\n40\n#curve\n0\n#ns/bin\n1.5\n#counts\n" + "".join(f"{n * n}\n" for n in range(40)),
    ],
)
def test_settings_that_run_into_the_table_are_never_taken_for_data_silently(text):
    table = read_pasted(text)
    assert len(table) == 40 or table.warnings


def test_a_last_row_with_several_gaps_and_no_line_end_is_whole(tmp_path):
    rows = "".join(f"{n},1.{n},2.{n},3.{n}\n" for n in range(40))
    (tmp_path / "log.csv").write_text(f"t,a,b,c\n{rows}40,,2.5,")
    assert len(read(tmp_path / "log.csv")) == 41
