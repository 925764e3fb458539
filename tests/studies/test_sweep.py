import json
import signal
import sys
from dataclasses import replace
from threading import Event

import numpy as np
import pytest

import wdgui
from wdgui import session
from wdgui.cli import main
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.errors import UserError
from wdgui.studies import payload as travel
from wdgui.studies.executors import Local
from wdgui.studies.sweep import plan, results
from wdgui.studies.sweep.job import Sweep
from wdgui.studies.sweep.variations import Variation
from wdgui.tables.writers.csv_file import write_csv
from wdgui.training.job import finish, train

QUICK = {"method": "fixed", "epochs": 100}


def command(*words):
    return ["sweep", *map(str, words), "--target", "y", "--epochs", "100"]


@pytest.fixture
def trained(monkeypatch):
    """List the names of the runs that are begun."""
    names = []
    monkeypatch.setattr(travel, "train", lambda *given: names.append(given[-1]) or train(*given))
    return names


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("hidden=4, 8,[9,9],[]", ((4,), (8,), (9, 9), ())),
        ("lambda=0,1e-3", (0, 0.001)),
        ("test-share=0.1", (0.1,)),
        ("input=U [mV],[U [mV],b],[[c,d]]", (("U [mV]",), ("U [mV]", "b"), ("c,d",))),
        ("stages=slides,[10,5,0.9; 20,5,0.5]", ("slides", "10,5,0.9; 20,5,0.5")),
    ],
)
def test_values_are_read_by_their_declarations(text, values):
    assert Variation.typed(text).values == values


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "nothing to sweep"),
        ("--vary hidden", "a setting and its values"),
        ("--vary hiden=4", "try hidden"),
        ("--vary hidden=4,", "an empty value"),
        ("--vary hidden=[4,8", "a bracket without"),
        ("--vary hidden=4,4.0", "4 twice"),
        ("--vary hidden=4,x", 'not "x"'),
        ("--vary hidden=4 --vary hidden=8", "varied twice"),
        ("--vary hidden=4,8 --hidden 2", "both given and varied"),
        ("--vary method=fixed,trace --lambda 0.1", "With method=trace: λ has no effect"),
        ("--vary input=x1,x9", 'no column "x9"'),
        ("--vary hidden=8,1000 --method evidence", "cannot hold 4,001 weights"),
        (f"--vary seed={','.join(map(str, range(300)))} --vary hidden=4,8", "600 runs, and the limit is 500"),
    ],
)
def test_what_cannot_run_is_refused_before_anything_trains(bilinear_file, capsys, trained, flags, words):
    assert main(command(bilinear_file, *flags.split())) == 2
    assert words in capsys.readouterr().err
    assert not trained


def test_each_table_is_ranked_apart_and_all_runs_are_in_the_session(bilinear_file, tmp_path, capsys):
    write_csv(bilinear(seed=5), other := tmp_path / "other.csv")
    words = command(bilinear_file, other, "--vary", "lambda=1,0.001", "--method", "fixed", "--out", tmp_path / "s.h5")
    assert main([*words, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["runs"]
    assert [(run["data"], run["values"], run["rank"], run["comparable"]) for run in found] == [
        (str(file), {"lambda": value}, rank, True)
        for file in (bilinear_file, other)
        for rank, value in ((1, 0.001), (2, 1))
    ]
    assert found[2]["validation_error"] == wdgui.fit(other, "y", lambda_=0.001, **QUICK).validation_rmse
    assert sorted(run.name for run in session.load(tmp_path / "s.h5")) == sorted(run["name"] for run in found)
    assert main(words) == 0
    assert f"Best on {other}: lambda=0.001. Test error" in capsys.readouterr().out


def test_the_test_error_has_no_say_in_the_ranking():
    good, bad = wdgui.sweep(bilinear(), "y", {"lambda": [1, 0.001]}, **QUICK)
    assert good.run.evaluation.scores[0].rmse < bad.run.evaluation.scores[0].rmse
    lucky = replace(bad, run=replace(bad.run, evaluation=good.run.evaluation))
    unlucky = replace(good, run=replace(good.run, evaluation=bad.run.evaluation))
    assert [row.trial for row in results.ranked([lucky, unlucky])] == [good.trial, bad.trial]


def test_runs_on_other_rows_are_not_comparable():
    rows = wdgui.sweep(bilinear(), "y", {"exclude": ["", "1"], "lambda": [1, 0.001]}, **QUICK)
    assert [(row.set, row.rank) for row in rows] == [(1, 1), (1, 2), (2, 1), (2, 2)]
    assert all("not comparable" in row.note for row in rows)


@pytest.mark.parametrize("error", [UserError("Every network diverged."), MemoryError("Every byte is taken.")])
def test_a_failure_costs_only_its_row(monkeypatch, error):
    def failing(dataset, settings, *more):
        if settings.model.seed == 1:
            raise error
        return train(dataset, settings, *more)

    monkeypatch.setattr(travel, "train", failing)
    *whole, failed = wdgui.sweep(bilinear(), "y", {"seed": [0, 1, 2]}, **QUICK)
    assert ([row.rank for row in whole], failed.rank, failed.trial.values) == ([1, 2], None, {"seed": 1})
    assert str(error) in failed.note


def test_after_ctrl_c_it_trains_only_what_is_left_and_keeps_no_half_run(bilinear_file, tmp_path, monkeypatch, trained):
    def interrupted(dataset, settings, *more):
        steps = train(dataset, settings, *more)
        if settings.model.seed == 1:
            while not next(steps).history.curves:
                pass
            signal.raise_signal(signal.SIGINT)
        return steps

    out = tmp_path / "s.h5"
    words = command(bilinear_file, "--vary", "seed=0,1,2", "--method", "estimate", "--networks", 20, "--out", out)
    with monkeypatch.context() as patch:
        patch.setattr(travel, "train", interrupted)
        assert main(words) == 130
    assert main(words) == 0
    assert trained == ["seed=1 (bilinear.csv)", "seed=2 (bilinear.csv)"]
    assert len(session.load(out)) == 3


@pytest.mark.parametrize("killed", [False, True])
def test_the_run_under_way_goes_on_from_where_it_was(tmp_path, monkeypatch, trained, killed):
    monkeypatch.setattr("wdgui.training.recording.CHECKPOINT_SECONDS", 0)
    settings = {"method": "fixed", "epochs": 3000, "tolerance": 0, "optimizer": "rprop"}
    wanted, stop, out = (
        plan.combinations({"target": "y", **settings}, [Variation.typed("seed=3")], 1),
        Event(),
        tmp_path / "s.h5",
    )
    job = Sweep(finish(plan.trials({"table": plan.preparer(bilinear())}, wanted, stop)), out).run(Local(), stop)
    while not next(job).history.curves:
        pass
    if killed:
        job.close()
    else:
        stop.set()
        assert finish(job) == ()
    (half,) = session.load(out)
    assert 0 < half.training.epochs < 3000
    (row,) = wdgui.sweep(bilinear(), "y", {"seed": [3]}, out=out, **settings)
    assert (len(trained), row.run.identifier, session.load(out)[0].training.epochs) == (1, half.identifier, 3000)
    whole = wdgui.fit(bilinear(), "y", seed=3, **settings)
    np.testing.assert_array_equal(row.run.model.committee.weights, whole.model.committee.weights)


def test_a_namesake_with_other_settings_or_data_is_not_taken(tmp_path, trained):
    for table, lambda_ in 2 * [(bilinear(), 0.1), (bilinear(), 0.01), (bilinear(seed=5), 0.1)]:
        (row,) = wdgui.sweep(table, "y", {"seed": [1]}, out=tmp_path / "s.h5", lambda_=lambda_, **QUICK)
        stored = wdgui.load(tmp_path / "s.h5", row.run.name)
        assert stored.training.lambda_ == lambda_
        np.testing.assert_array_equal(stored.dataset.table.column("y").values, table.column("y").values)
    assert (len(trained), len(set(trained))) == (3, 1)


def test_without_dask_it_says_what_to_install(bilinear_file, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert main(command(bilinear_file, "--vary", "seed=1,2", "--scheduler", "tcp://127.0.0.1:0")) == 2
    assert "wdgui[cluster]" in capsys.readouterr().err
