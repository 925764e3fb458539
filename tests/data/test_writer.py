import csv

import numpy as np
import pytest

from wdgui.errors import UserError
from wdgui.tables.readers import read
from wdgui.tables.table import Column, Table
from wdgui.tables.writers.csv_file import write_csv


def table_of(**columns):
    return Table("test", tuple(Column(name, values) for name, values in columns.items()))


def test_the_text_is_plain(tmp_path):
    table = table_of(
        day=np.array(["2026-01-31", "NaT"], "M8[us]"),
        x=np.array([np.nan, -0.1]),
        site=np.array(["Málaga, port", ""], object),
    )
    write_csv(table, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == 'day,x,site\n2026-01-31,,"Málaga, port"\n,-0.1,\n'.encode()


def test_values_come_back_exactly(tmp_path):
    random = np.random.default_rng(0)
    table = table_of(
        x=random.normal(size=200) * 10.0 ** random.integers(-200, 200, 200),
        tag=random.integers(-(2**62), 2**62, 200),
        time=random.integers(0, 2 * 10**15, 200).astype("M8[us]"),
        text=random.choice(np.array(["=1+1", "'=a", "a;@b", 'say "hi"', "two\nlines", ""], object), 200),
    )
    write_csv(table, tmp_path / "out.csv")
    for before, after in zip(table.columns, read(tmp_path / "out.csv").columns, strict=True):
        np.testing.assert_array_equal(after.values, before.values, strict=True)


def test_text_cannot_become_a_formula(tmp_path):
    texts = np.array(["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "a;=1", "-1.5"], object)
    write_csv(table_of(**{"=name": texts}), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["'=name", "'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "' =1", "a;'=1", "-1.5"]


def test_units_survive_in_the_names(tmp_path):
    values = np.array([1, 2])
    write_csv(Table("test", (Column("U", values, "mV"), Column("t (s)", values, "s"))), tmp_path / "out.csv")
    columns = read(tmp_path / "out.csv").columns
    assert [(column.name, column.unit) for column in columns] == [("U [mV]", "mV"), ("t (s)", "s")]


def test_a_row_of_gaps_survives(tmp_path):
    write_csv(table_of(x=np.array([1.5, np.nan, 2])), tmp_path / "out.csv")
    np.testing.assert_array_equal(read(tmp_path / "out.csv").column("x").values, [1.5, np.nan, 2])


def test_a_place_that_cannot_be_written_is_refused(tmp_path):
    with pytest.raises(UserError, match="folder does not exist"):
        write_csv(table_of(x=np.array([1])), tmp_path / "absent" / "out.csv")
