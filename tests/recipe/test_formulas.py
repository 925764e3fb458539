import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wdgui
from wdgui.data.recipe import StepError
from wdgui.data.recipe.formulas import FUNCTIONS, OPERATIONS, Call, ColumnName, LabelTest, evaluated, parsed, terms_in
from wdgui.errors import UserError

NAN = math.nan
TABLE = wdgui.read(
    {
        "U (V)": [1.0, 4.0, NAN],
        "yield": [2, 0, 5],
        "a b": [3.0, -1.0, 2.0],
        "gas": ["Co", "CO", ""],
        "when": ["2026-01-01", "2026-01-03", "2026-01-05"],
    }
)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("2 * U^2 - -yield", [4, 32, NAN]),
        ("-yield ** 2 + 1e1", [6, 10, -15]),
        ("`U (V)` / yield", [0.5, NAN, NAN]),
        ("ln(`a b`)", [math.log(3), NAN, math.log(2)]),
        ("U ^ 0", [1, 1, NAN]),
        ("mean(yield, `a b`, 1)", [2, 0, 8 / 3]),
        ("atan2(yield, 0) / pi", [0.5, 0, 0.5]),
        ("0 < yield <= 2", [1, 0, 0]),
        ("U > 2 or yield > 4", [0, 1, 1]),
        ("U > 2 and yield > 4", [0, 0, NAN]),
        ("not U = 1", [0, 1, NAN]),
        ("U if not missing(U) else yield", [1, 4, 5]),
        ("gas == 'CO'", [0, 1, 0]),
        ("missing(gas)", [0, 0, 1]),
        ("yield not in (2, 5)", [0, 1, 0]),
        ("'2026-01-02' < when", [0, 1, 1]),
        ("7", [7, 7, 7]),
    ],
)
def test_a_formula_gives_what_is_worked_out_by_hand(formula, expected):
    np.testing.assert_allclose(evaluated(parsed(formula, TABLE), TABLE), expected)


@pytest.mark.parametrize(
    "formula",
    [
        *("__import__('os')", "U.real", "U.__class__", "eval('1')", "open('x')", "[U for U in U]", "lambda: 1", "U[0]"),
        *("f'{U}'", "(x := 1)", "sqrt", "sqrt(x=1)", "sqrt(*U)", "sqrt(U)(U)", "_0", "U; U", "U & U", "'a' * 9", ""),
        *("(" * 99 + "U", "U+" * 500 + "U", "1e999", "U\0", "1 < (1 < U < 2) < 3", "gas + 1", "when > 'soon'"),
    ],
)
def test_all_else_is_refused_with_the_step_named(formula):
    with pytest.raises(StepError, match="In the formula") as caught:
        wdgui.read(TABLE, derive=["fine = 1", f"x = {formula}"])
    assert (caught.value.setting, caught.value.place) == ("derive", 1)


WORDS = st.sampled_from([*FUNCTIONS, "U", "yield", "gas", "`a b`", "'CO'", "2", "9e99", "exec", "np", "__builtins__"])
FORMS = ["{}({})", "({} + {})", "{} ** {}", "{}.{}", "{}[{}]", "{} if {} else 1", "({} == {})", "{} in ({},)", "{}, {}"]
FORMULAS = st.recursive(WORDS, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner), max_leaves=6)


@settings(max_examples=400)
@given(FORMULAS | st.text(max_size=12))
def test_no_text_reaches_a_name_outside_the_closed_set(formula):
    try:
        term = parsed(formula, TABLE)
        values = evaluated(term, TABLE)
    except UserError:
        return
    for each in terms_in(term):
        if isinstance(each, ColumnName | LabelTest):
            assert each.name in TABLE.names
        else:
            assert each.operation in OPERATIONS if isinstance(each, Call) else type(each) is float
    assert values.shape == (3,)
    assert not np.isinf(values).any()


def test_a_formula_takes_a_code_for_missing_and_has_the_unit_in_its_name():
    table = wdgui.read({"T": [20.0, 21, -9999, 22]}, derive="K (K) = T + 273")
    np.testing.assert_array_equal(table.column("K").values, [293, 294, NAN, 295])
    assert table.column("K").unit == "K"


def test_a_costly_formula_is_refused(monkeypatch):
    monkeypatch.setattr("wdgui.data.recipe.formulas.MOST_FORMULA_OPERATIONS", 8)
    with pytest.raises(UserError, match="9 operations"):
        wdgui.read(TABLE, derive="x = U + 1")


def test_a_condition_keeps_only_the_rows_known_to_meet_it():
    assert wdgui.read(TABLE, where="U < 9").column("yield").values.tolist() == [2, 0]
    for condition, words in (("U > 9", "No row"), ("U + 1", "true or false")):
        with pytest.raises(UserError, match=words):
            wdgui.read(TABLE, where=condition)


def test_repeats_are_averaged_without_their_gaps_and_codes():
    rows = {"id": ["b", "a", "b", "", "b", "a"], "x": [1, 2, 4, 7, -9999, NAN], "by": list("pqprpp")}
    table = wdgui.read(rows, average_by="id")
    assert [column.values.tolist() for column in table.columns] == [["b", "a", ""], [2.5, 2, 7], ["p", "", "r"]]
