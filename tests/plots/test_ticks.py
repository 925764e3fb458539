from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wdgui.plots.description import Axis
from wdgui.plots.ticks import CHARACTER, LINE, ticks


def labels(axis, low, high, length=300, upright=False):
    return [label for _, label in ticks(axis, low, high, length, upright)]


@pytest.mark.parametrize(
    ("axis", "low", "high", "expected"),
    [
        (Axis(), -0.25, 0.65, ["−0.2", "0", "0.2", "0.4", "0.6"]),
        (Axis(), 1e6 + 0.005, 1e6 + 0.025, ["1000000.01", "1000000.02"]),
        (Axis(log=True), -6.1, -2.9, ["10⁻⁶", "10⁻⁵", "10⁻⁴", "10⁻³"]),
        (Axis(log=True), -5.1, -3.4, ["10⁻⁵", "2×10⁻⁵", "5×10⁻⁵", "10⁻⁴", "2×10⁻⁴"]),
        (Axis(), -1e6, 4.5e7, ["0", "10⁷", "2×10⁷", "3×10⁷", "4×10⁷"]),
        (Axis(log=True), 0.25, 0.72, ["2", "3", "4", "5"]),
        (Axis(categories=("0.0001", "0.001")), -0.5, 1.5, ["0.0001", "0.001"]),
        (Axis(counts=True), -0.1, 2.2, ["0", "1", "2"]),
        (Axis(log=True, ticks=((451, "few"), (45_100, "many"))), 2, 4, ["few"]),
        (Axis(), 1, 1, []),
    ],
)
def test_ticks_are_round_and_typeset(axis, low, high, expected):
    assert labels(axis, low, high) == expected


@given(st.floats(-1e12, 1e12), st.floats(1e-9, 1e3), st.integers(250, 1500))
def test_a_label_says_where_its_tick_is_and_never_touches_the_next(low, share, length):
    found = ticks(Axis(), low, high := low + share * (abs(low) + 1), length, upright=False)
    assert found
    for position, label in found:
        written = label.replace("×10", "e").translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
        written = "1e" + written.lstrip("-")[2:] if label.lstrip("−")[2:3] in tuple("⁻¹²³⁴⁵⁶⁷⁸⁹") else written
        assert abs(float(written)) == pytest.approx(abs(position), abs=(high - low) / 1000)
    for (first, label), (second, _) in pairwise(found):
        assert (second - first) / (high - low) * length > CHARACTER * len(label)


@given(st.floats(-12, 12), st.floats(-3, 2), st.booleans())
def test_the_least_upright_axis_has_three_ticks_however_narrow_its_range(low, size, log):
    found = ticks(Axis(log=log), low, low + 10**size, 150, upright=True)
    assert 3 <= len(found) == len({label for _, label in found})
    assert all((second - first) / 10**size * 150 > LINE for (first, _), (second, _) in pairwise(found))


def test_categories_are_thinned_and_shortened_until_a_zoom_makes_room():
    axis = Axis(categories=tuple(f"specimen {n:03}" for n in range(200)))
    crowded = labels(axis, -0.5, 199.5)
    assert 4 <= len(crowded) == len(set(crowded))
    assert sum(len(label) + 1 for label in crowded) * CHARACTER <= 330
    assert labels(axis, 6.5, 8.5) == ["specimen 007", "specimen 008"]
