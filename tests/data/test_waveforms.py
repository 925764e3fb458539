import numpy as np
import pytest

from wdgui.tables.waveforms import waveforms


def counted(pattern, *limits):
    return [pattern.format(number) for number in range(*limits)]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["id", *counted("s_{}", 20), "energy"], [("s", 0, 20)]),
        (counted("ch2[{:03}]", 5, 25), [("ch2", 5, 20)]),
        (counted("{}", 400, 420), [("value", 400, 20)]),
        (counted("a{}", 16) + counted("b{}", 16, 32), [("a", 0, 16), ("b", 16, 16)]),
        (counted("x{}", 1, 11), []),
        (counted("x{}", 0, 40, 2), [("x", 0, 20)]),
        (counted("ch1.{}", 40), [("ch1", 0, 40)]),
        (counted("ch-{}", 1, 21), [("ch", 1, 20)]),
        (counted("s{}", 20) + counted("s{}", 50, 70), [("s", 0, 20), ("s", 50, 20)]),
        ([f"x{2**power}" for power in (*range(10), *range(19, 9, -1))], []),
        ([*counted("x{}", 10), "gap", *counted("x{}", 11, 21)], []),
    ],
)
def test_a_waveform_is_a_run_of_numbered_names(make_table, names, expected):
    table = make_table(**{name: [1.0, 2.0] for name in names})
    assert [(each.name, each.first, len(each.columns)) for each in waveforms(table)] == expected


def table_of(make_table, names, values):
    return make_table(**dict(zip(names, values.T, strict=True)))


def peaks(samples, rows=50):
    rng = np.random.default_rng(1)
    shape = np.exp(-(((np.linspace(0, 1, samples) - rng.uniform(0.4, 0.6, (rows, 1))) / 0.15) ** 2))
    return rng.uniform(1, 2, (rows, 1)) * shape + rng.normal(0, 0.02, (rows, samples))


@pytest.mark.parametrize("pattern", ["{:g}", "{:g} nm", "A_{:.2f}", "t={:e}"])
@pytest.mark.parametrize(
    "axis",
    [
        850 + 2.5 * np.arange(40),
        4000 - 4.0 * np.arange(40),
        np.arange(-20, 20) / 4,
        np.rint(400 * 1.004 ** np.arange(40)),
    ],
)
def test_names_give_the_axis_of_a_spectrum(make_table, pattern, axis):
    (found,) = waveforms(table_of(make_table, map(pattern.format, axis), peaks(40)))
    np.testing.assert_allclose(found.numbers, axis)
    assert found.axis_unit == ("nm" if "nm" in pattern else "")


@pytest.mark.parametrize("last", [np.linspace(100, 900, 50), np.arange(50) % 2])
def test_a_counter_and_a_target_are_no_samples_of_a_file_without_a_header(make_table, last):
    values = np.column_stack([np.arange(50), peaks(60), last])
    (found,) = waveforms(table_of(make_table, counted("column_{}", 1, 63), values))
    assert found.names == tuple(counted("column_{}", 2, 62))


@pytest.mark.parametrize("pattern", ["column_{}", "x{}", "feature_{}", "sensor {}", "{}"])
@pytest.mark.parametrize("scales", [np.ones(30), 10.0 ** (np.arange(30) % 4), np.repeat([1, 30, 900], 10)])
def test_numbered_quantities_are_no_waveform(make_table, pattern, scales):
    values = np.random.default_rng(0).normal(3, 1, (100, 30)) * scales
    assert waveforms(table_of(make_table, counted(pattern, 1, 31), values)) == ()
