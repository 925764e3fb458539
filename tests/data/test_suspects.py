import numpy as np
import pytest

from wdgui.data.bragg import bragg
from wdgui.data.quality.suspects import suspects
from wdgui.errors import Cancelled
from wdgui.tables.readers import read
from wdgui.text.notes import sentence

ROWS = 500
ORDINARY = {
    "normal": lambda rng: rng.normal(20, 1, ROWS),
    "log-normal": lambda rng: rng.lognormal(0, 2, ROWS),
    "nine decades": lambda rng: 10 ** rng.uniform(-6, 3, ROWS),
    "exponential": lambda rng: rng.exponential(size=ROWS),
    "rare counts": lambda rng: rng.poisson(0.02, ROWS),
    "two populations": lambda rng: rng.normal(size=ROWS) + 1000 * (rng.random(ROWS) < 0.1),
    "up to 999": lambda rng: np.arange(500, 1000),
    "constant": lambda rng: np.full(ROWS, 99.0),
    "empty": lambda rng: np.full(ROWS, np.nan),
    "a pulse": lambda rng: rng.normal(size=ROWS) + 500 * np.exp(-(((np.arange(ROWS) - 200) / 8) ** 2)),
}


def pulses(heights, noise=3.0):
    time = np.arange(64)
    shape = np.exp(-(((time - 25) / 6) ** 2))
    return np.round(200 + np.outer(heights, shape) + np.random.default_rng(0).normal(0, noise, (len(heights), 64)))


def as_columns(curves):
    return {f"adc_{number}": values for number, values in enumerate(curves.T)}


@pytest.mark.parametrize("kind", ORDINARY)
def test_ordinary_columns_raise_no_alarm(make_table, kind):
    columns = (ORDINARY[kind](np.random.default_rng(seed)) for seed in range(20))
    assert [sentence(suspect.note) for values in columns for suspect in suspects(make_table(x=values))] == []


@pytest.mark.parametrize(("kind", "wrong"), [("normal", 200), ("normal", 0), ("exponential", 5000)])
def test_an_extreme_value_is_listed_by_its_row(make_table, kind, wrong):
    values = ORDINARY[kind](np.random.default_rng(0))
    values[[6, 7]], values[100] = (wrong, wrong + 0.5), np.nan
    (found,) = suspects(make_table({"x": "V"}, x=values, twin=2 * values))
    assert (found.rows.tolist(), found.missing, found.flag) == ([6, 7], None, "--exclude 7-8")
    assert sentence(found.note).startswith('"x" reaches')
    assert "V in rows 7, 8" in sentence(found.note)
    assert "1 more column." in sentence(found.note)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("code", [-9999, 999.9, 9.9e37, 65535, -999.25])
def test_a_sentinel_is_listed_once_however_common(make_table, code, dtype):
    first, second = np.random.default_rng(0).normal(20, 5, (2, ROWS)).astype(dtype)
    first[:300], second[400] = code, code
    (found,) = suspects(make_table(a=first, b=second))
    assert found.rows.tolist() == [*range(300), 400]
    assert (found.missing, found.exclude) == (dtype(code), "")
    assert float(found.flag.removeprefix("--missing=")) == found.missing


def test_a_sentinel_hides_neither_another_nor_an_extreme_value(make_table):
    values = np.random.default_rng(0).normal(20, 1, ROWS)
    values[:4] = -9999, -999, 150, np.inf
    flags = {suspect.flag for suspect in suspects(make_table(x=values))}
    assert flags == {"--missing=-9999", "--missing=-999", "--exclude 3"}


def test_a_code_that_another_column_measures_is_left_out_by_rows(make_table):
    values = np.random.default_rng(0).normal(20, 1, ROWS)
    values[9] = 999
    (found,) = suspects(make_table(x=values, pressure=np.arange(800, 800 + ROWS)))
    assert found.flag == "--exclude 10"


@pytest.mark.parametrize("upside_down", [False, True])
def test_clipped_pulses_are_found_at_either_limit(make_table, upside_down):
    heights = np.random.default_rng(1).uniform(100, 3000, ROWS)
    heights[[3, 40]] = 6000, 9000
    curves = np.minimum(pulses(heights), 4095).astype(np.uint16)
    (found,) = suspects(make_table(**as_columns(4095 - curves if upside_down else curves)))
    assert found.rows.tolist() == [3, 40]
    assert f"flat at {0 if upside_down else 4095}" in sentence(found.note)


def test_whole_pulses_raise_no_alarm_but_a_lone_spike_does(make_table):
    heights = np.zeros(ROWS)
    heights[[5, 50]] = 3000
    curves = pulses(heights)
    assert suspects(make_table(**as_columns(curves))) == ()
    assert suspects(make_table(**as_columns(pulses(np.linspace(1, 9, ROWS), noise=0)))) == ()
    assert suspects(bragg(1353)) == ()
    curves = pulses(np.linspace(100, 3000, ROWS))
    curves[8, 2] = 1e6
    assert [suspect.flag for suspect in suspects(make_table(**as_columns(curves)))] == ["--exclude 9"]


def test_the_search_can_be_cancelled(make_table):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        suspects(make_table(x=np.arange(20.0)), cancel)


def test_the_saturated_germanium_pulses_are_found(shared_data):
    path = shared_data / "pulses" / "germanium_th228.npz"
    traces = np.load(path)["traces"]
    (found,) = suspects(read(path))
    assert found.rows.tolist() == sorted(np.argsort(traces.max(axis=1))[-2:])
