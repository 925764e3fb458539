import numpy as np
import pandas as pd
import pytest

from wdgui.errors import UserError
from wdgui.tables.readers import as_table, read


def test_a_frame_from_pandas_equals_the_file(tmp_path):
    path = tmp_path / "mixed.csv"
    path.write_text(
        ",day,U (mV),n,ok,maybe,site,signed,grouped\n"
        '0,31.01.2026,0.1,1.0,TRUE,true,north,−1,"1,234"\n'
        '1,01.02.2026,inf,2.0,FALSE,,,#DIV/0!,"2,345"\n',
        encoding="utf-8",
    )
    direct, converted = read(path), as_table(pd.read_csv(path))
    assert [column.kind for column in direct.columns].count("number") == 7
    for ours, theirs in zip(direct.columns, converted.columns, strict=True):
        assert (ours.name, ours.unit) == (theirs.name, theirs.unit)
        np.testing.assert_array_equal(ours.values, theirs.values, strict=True)
    assert as_table(direct) is direct
    assert as_table(str(path)).names == direct.names


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (pd.array([1, None], "Int64"), np.array([1, np.nan])),
        (pd.array([True, None], "boolean"), np.array([1, np.nan])),
        (np.array([0.5, 2], np.float32), np.array([0.5, 2])),
        (np.array([1, "2.5"], object), np.array([1, 2.5])),
        ([True, False], np.array([1, 0])),
        ([None, None], np.array([np.nan, np.nan])),
        (pd.Categorical(["a", None]), np.array(["a", ""], object)),
        (pd.to_timedelta(["90s", "0.5s"]), np.array([90, 0.5])),
        (pd.to_datetime(["2026-01-31T13:00+01:00", None]), np.array(["2026-01-31T12:00", "NaT"], "M8[us]")),
    ],
)
def test_types(values, expected):
    np.testing.assert_array_equal(as_table({7: values}).column("7").values, expected, strict=True)


def test_an_index_becomes_a_column_if_it_means_something():
    frame = pd.DataFrame({"y": [1, 2]}, index=[5, 9])
    assert as_table(frame).names == ("y",)
    assert as_table(frame.rename_axis("run")).column("run").values.tolist() == [5, 9]
    assert as_table(frame.set_axis(pd.date_range("2026-01-01", periods=2))).column("time").kind == "time"


def test_the_table_does_not_share_the_callers_memory():
    frame = pd.DataFrame({"x": [0.5, 1.5], "n": [1, 2]})
    table = as_table(frame)
    frame.iloc[0] = 9
    assert [column.values[0] for column in table.columns] == [0.5, 1]


def test_a_fault_names_the_row():
    assert as_table({"x": [1, 2, "oops"]}).column("x").fault.startswith('the data, row 3: "oops"')


@pytest.mark.parametrize(
    ("data", "message"),
    [({}, "no rows"), ({"x": []}, "no rows"), ({"x": [1], "y": [1, 2]}, "one length"), ([1], "not a table")],
)
def test_refusals(data, message):
    with pytest.raises(UserError, match=message):
        as_table(data)
