import pytest

from wdgui.data.waveforms import waveforms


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
        (counted("x{}", 0, 40, 2), []),
        ([*counted("x{}", 10), "gap", *counted("x{}", 11, 21)], []),
    ],
)
def test_a_waveform_is_a_run_of_numbered_names(make_table, names, expected):
    table = make_table(**{name: [1.0, 2.0] for name in names})
    assert [(each.name, each.first, len(each.columns)) for each in waveforms(table)] == expected
