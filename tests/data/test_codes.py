import numpy as np
import pytest

from wdgui.data.choosing.roles import suggest
from wdgui.data.dataset import prepare
from wdgui.settings import DatasetSettings
from wdgui.tables.readers import read
from wdgui.text.notes import sentence, sentences

A, B, NOISE = np.random.default_rng(0).uniform(size=(3, 300))
Y = A + B**2 + NOISE / 10


@pytest.fixture
def prepared(make_table):
    def make(test=None, settings=None, **columns):
        table = make_table(**{"a": A, "b": B, "y": Y} | columns)
        return prepare(table, DatasetSettings(target="y", **settings or {}), test)

    return make


def holding(values, number, rows=(3, 40)):
    values = values.copy()
    values[list(rows)] = number
    return values


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("code", [-9999, -99, 999.9, 9.9e37, -999.25, 65535, -6999, 99999999])
@pytest.mark.parametrize("name", ["a", "y"])
def test_an_evident_code_is_missing_and_counted(prepared, name, code, dtype):
    if dtype(code) == 1e8:
        code = 9999999  # the most nines that single precision holds
    dataset = prepared(**{name: holding({"a": A, "y": Y}[name].astype(dtype), code)})
    assert sorted(set(range(300)) - set(dataset.rows)) == [3, 40]
    assert any(note.startswith("Counted 2 values") and f'"{name}"' in note for note in sentences(dataset.notes))
    assert dataset.warnings == ()


def test_a_negative_code_is_evident_however_wide_the_positive_readings(prepared):
    assert len(prepared(a=holding(50_000 * A, -999)).rows) == 298


@pytest.mark.parametrize(
    "values",
    [
        np.minimum(70_000 * A, 65535).round(),
        holding((2000 * A).round(), 999),
        holding((900 * A).round(), 999),
        np.where(A > 0.9, 65535, 0),
        np.resize([1, 10, 100, 999], 300),
        holding(-45 - 25 * A, -99),
    ],
    ids=["saturating", "count", "count's end", "digital", "levels", "dBm"],
)
def test_a_column_that_measures_the_number_keeps_it(prepared, values):
    dataset = prepared(a=values, b=holding(B, values.max() if values.max() > 0 else -9999, [7]))
    np.testing.assert_array_equal(dataset.features.input_values(dataset.table)[:, 0], values)


def test_the_user_can_call_a_code_measured(prepared):
    dataset = prepared(a=holding(A, -9999), settings={"measured": "-9999"})
    assert (dataset.inputs[:, 0] == -9999).sum() == 2
    assert dataset.warnings == ()
    assert dataset.features.with_gaps_marked(np.array([[0, -9999.0]])).tolist() == [[0, -9999]]


def test_a_code_that_first_appears_in_a_test_file_or_in_new_rows_is_missing(prepared, make_table):
    new = make_table(source="new.csv", a=holding(A / 2, -9999), b=holding(B, 99, [5]), y=holding(Y, 9.9e37, [6]))
    dataset = prepared(new)
    assert dataset.test.sum() == 297
    assert any(note.startswith("Counted 3 values of new.csv") for note in sentences(dataset.notes))
    assert ["new.csv" in sentence(each) and "99" in sentence(each) for each in dataset.warnings] == [True]
    inputs = dataset.features.input_values(new)
    assert np.argwhere(np.isnan(inputs)).tolist() == [[3, 0], [40, 0]]
    bare = np.column_stack([new.column(name).values for name in "ab"])
    np.testing.assert_array_equal(dataset.features.with_gaps_marked(bare), inputs)


def test_a_dead_channel_is_neither_the_target_nor_an_input(make_table):
    table = make_table(a=A, y=Y, dead=holding(np.full(300, -9999.0), 1, range(20)))
    assert prepare(table, suggest(table)).features.inputs == ("a",)


@pytest.mark.parametrize(("number", "flag"), [(99, "--missing=99"), (57, "--exclude 4,41")])
def test_a_doubtful_value_is_used_with_a_warning_until_it_is_out_of_use(prepared, number, flag):
    values = holding(A, number)
    dataset = prepared(a=values)
    assert len(dataset.rows) == 300
    assert [(each.code, flag in sentence(each)) for each in dataset.warnings] == [("suspect_values", True)]
    for settings in ({"exclude": "4,41"}, {"missing": number}, {"measured": number}, {"ignore": "a"}):
        assert prepared(a=values, settings=settings).warnings == ()


def test_ordinary_tables_seldom_get_a_warning(shared_data):
    tables = map(read, sorted((shared_data / "tables").glob("*.csv")))
    warned = [t.source for t in tables if any(w.code == "suspect_values" for w in prepare(t, suggest(t)).warnings)]
    assert warned == ["supercdms_position.csv"]  # three fall times are twice the longest of 7,148 others
