from dataclasses import replace
from threading import Event

import numpy as np
import pytest

import wdgui
from wdgui.cli import main
from wdgui.report.published import lambda_report
from wdgui.studies import kept
from wdgui.studies.lambda_ import protocol, summary
from wdgui.studies.lambda_.job import study
from wdgui.studies.lambda_.published import TABLE_1
from wdgui.studies.lambda_.results import PRESETS, LambdaPreset, LambdaStudy
from wdgui.studies.lambda_.setups import SETUPS
from wdgui.tables.table import Column
from wdgui.training.job import finish

TINY = LambdaPreset("tiny", 60, 60, trace_networks=2, estimate_networks=20, setups=("A.4", "A.5", "A.6", "D.2"))


@pytest.fixture(scope="module")
def results():
    return finish(study(LambdaStudy(TINY), Event()))


@pytest.fixture
def populations(monkeypatch):
    made, populate = [], protocol.populate
    monkeypatch.setattr(protocol, "populate", lambda *given: made.append(populate(*given)) or made[-1])
    return made


@pytest.mark.parametrize(
    ("name", "rows", "validation", "test", "inputs", "hidden"),
    [
        ("A.1", 30, 10, 201**2, 2, 8),
        ("A.9", 110, 10, 201**2, 2, 8),
        ("B.1", 209, 22, 35, 12, 12),
        ("C.1", 723, 150, 365, 24, 12),
        ("C.4", 727, 150, 365, 12, 12),
        ("D.4", 49, 9, 35, 2, 2),
    ],
)
def test_the_setups_have_the_papers_sizes(name, rows, validation, test, inputs, hidden):
    setup = SETUPS[name]
    dataset = setup.dataset()
    assert ((~dataset.test).sum(), dataset.test.sum(), dataset.inputs.shape[1]) == (rows, test, inputs)
    assert (setup.rows, setup.validation, setup.hidden) == (rows, validation, hidden)


def test_the_series_are_tested_on_the_papers_years():
    sunspots, river = SETUPS["B.2"].dataset(), SETUPS["C.3"].dataset()
    assert sunspots.table.column("year").values[sunspots.rows[sunspots.test]].tolist() == list(range(1921, 1956))
    assert set(river.table.column("date").values[river.rows[river.test]].astype("M8[Y]").astype(str)) == {"1974"}


def test_quick_shortens_only_the_trace_and_says_so():
    quick, published = PRESETS["quick"], PRESETS["published"]
    assert replace(quick, name="published", trace_epochs=100_000) == published
    assert published.setups == tuple(TABLE_1)
    assert f"{quick.trace_epochs:,} epochs" in quick.describe()


def test_each_bilinear_network_has_a_sample_of_its_own():
    setup = SETUPS["A.3"]
    sample = protocol.draw(setup, setup.dataset(), 200, np.random.default_rng(0))
    assert sample.inputs.shape == (200, 30, 2)
    assert len(np.unique(sample.inputs)) == sample.inputs.size
    assert sample.target_scale == pytest.approx(np.sqrt(1 / 9 + 0.5**2), rel=0.03)


def test_every_network_has_a_new_split_and_trains_by_rprop(populations):
    finish(protocol.measure(SETUPS["D.2"], TINY, Event()))
    assert [len(np.unique(each.held_out, axis=0)) for each in populations] == [20, 32]
    assert all((each.held_out.sum(axis=1) == 9).all() for each in populations)
    assert {type(each.state.rule).__name__ for each in populations} == {"Rprop"}


def test_test_rows_move_nothing_but_the_true_lambda(results):
    setup, before = SETUPS["D.2"], results[-1]
    table = setup.load()
    *inputs, target = table.columns
    spoiled = Column(target.name, np.where(np.arange(len(table)) < 49, target.values, -target.values))
    other = replace(setup, load=lambda: replace(table, columns=(*inputs, spoiled)))
    after = finish(protocol.measure(other, TINY, Event()))
    assert replace(after.row, true=before.row.true) == before.row
    assert after.row.true.value > before.row.true.value


def test_the_sunspots_give_the_papers_estimates():
    row = finish(protocol.measure(SETUPS["B.2"], PRESETS["quick"], Event())).row
    for name in ("lambda1", "lambda2", "true"):
        assert getattr(row, name).value == pytest.approx(getattr(TABLE_1["B.2"], name).value, abs=0.2)


def test_stop_keeps_the_finished_setups_as_they_would_have_been(results):
    stop = Event()
    finished = finish(
        study(LambdaStudy(TINY), stop), lambda progress: progress.stage == "A.5: Tracing λ" and stop.set()
    )
    assert [each.row for each in finished] == [results[0].row]


def test_a_kept_study_goes_on_and_is_reported_without_training(results, tmp_path, populations):
    kept.save(path := tmp_path / "s.h5", LambdaStudy(TINY, results[:-1]))
    begun = kept.furthest(LambdaStudy(TINY), path)
    assert summary.as_json(begun.results, TINY) == summary.as_json(results[:-1], TINY)
    assert main(["report", str(path), "--study", "lambda", "--tables", str(tmp_path / "tables")]) == 0
    table = wdgui.read(tmp_path / "tables" / "table-1.csv")
    assert table.column("lambda1").values == pytest.approx([each.row.lambda1.value for each in results[:-1]])
    assert sum(bool(each.plot.series) for each in lambda_report(begun).pictures) == 8
    assert not populations
    assert [each.row for each in finish(study(begun, Event()))] == [each.row for each in results]
    assert len(populations) == 2


def test_the_stand_in_is_labelled_and_enters_no_comparison(results):
    whole, public = summary.as_json(results, TINY), summary.as_json(results[:-1], TINY)
    assert (whole["setups"]["D.2"]["stand_in"], whole["setups"]["D.2"]["published"]) == (True, None)
    assert all(whole[key] == public[key] for key in ("nmse", "rho", "agreement", "compared"))
    line = next(line for line in summary.table_1(results) if line[0].startswith("D.2 stand-in"))
    assert all("±" in text for text in line[1::2])
    assert line[2::2] == ["–"] * 4
