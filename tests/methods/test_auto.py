"""Auto as a whole job. Most tables have 160 training rows and five inputs, so that they share compiled loops."""

from dataclasses import asdict
from itertools import combinations_with_replacement
from threading import Event

import numpy as np
import pytest

import wdgui
from wdgui.data.dataset import prepare
from wdgui.data.samples import Samples
from wdgui.data.splits.grouping import Grouping
from wdgui.engine import population
from wdgui.methods.auto.blend import DRAWS, blend
from wdgui.methods.auto.search import Candidate
from wdgui.methods.trainer import Trainer
from wdgui.model.likelihoods import GAUSSIAN
from wdgui.settings import Settings
from wdgui.settings.model import PLAIN_LEAST_SQUARES
from wdgui.tables.readers import as_table
from wdgui.text import summary
from wdgui.text.choice import choice_of, why_stopped
from wdgui.text.paragraph import methods
from wdgui.training.job import finish, train

RNG = np.random.default_rng(0)
X, NOISE = RNG.uniform(-1, 1, (200, 5)), RNG.normal(size=200)
CURVED = np.sin(3 * X[:, 0]) * X[:, 1] + 0.05 * NOISE
BRIEF = {"method": "auto", "epochs": 60}


def columns(y=CURVED, x=X, **more):
    return {f"x{index}": column for index, column in enumerate(x.T)} | {"y": y} | more


def weights_of(run):
    return [(committee.share, committee.weights) for committee in run.model.members]


@pytest.fixture(scope="module")
def brief():
    return wdgui.fit(columns(), "y", **BRIEF)


@pytest.fixture
def made(monkeypatch):
    """Collect every population, in order."""
    populations, populate = [], Trainer.populate

    def spy(*arguments, **options):
        populations.append(populate(*arguments, **options))
        return populations[-1]

    monkeypatch.setattr(Trainer, "populate", spy)
    return populations


def test_a_weak_input_that_still_moves_the_predictions_has_not_faded_out():
    rng = np.random.default_rng(0)
    strong, weak = rng.uniform(-1, 1, (2, 300))
    run = wdgui.fit({"a": strong, "b": weak, "y": np.sin(3 * strong) + 0.03 * weak + 0.01 * rng.normal(size=300)}, "y")
    assert np.diff(run.predict([[0, -1], [0, 1]])) == pytest.approx(0.06, abs=0.02)
    assert "faded" not in choice_of(run)


def test_useless_inputs_fade_and_the_error_nears_the_noise():
    run = wdgui.fit(columns(), "y", method="auto")  # fading goes on to epoch 500
    assert "3 of 5 inputs faded out" in choice_of(run)
    assert "× as large" in choice_of(run)
    assert run.evaluation.scores[0].rmse < 0.07
    unfaded = wdgui.fit(columns(), "y", method="auto", lambda_=run.training.lambda_)
    sway, unfaded_sway = (np.std(each.predict(X) - each.predict(X * [1, 1, -1, -1, -1])) for each in (run, unfaded))
    assert sway < unfaded_sway / 2
    assert run.history.estimates is not None
    assert len(run.history.curves) == 2


def test_what_the_user_fixes_stays_fixed(made):
    fixed = {"hidden": 3, "lambda_": 0.003, "networks": 3, "optimizer": "rprop", "epochs": 40, **PLAIN_LEAST_SQUARES}
    run = wdgui.fit(columns(), "y", method="auto", **fixed)
    (committee,) = run.model.members
    assert (committee.architecture.hidden, len(committee.weights), run.training.lambda_) == ((3,), 3, 0.003)
    assert {(each.architecture.hidden, each.optimizer.name, each.epoch) for each in made} == {((3,), "rprop", 40)}
    assert all((each.state.networks.decay == np.float32(0.003)).all() for each in made[1:])
    assert choice_of(run).count("(fixed)") == 2


def test_fixed_layers_keep_a_line_out_of_the_model():
    run = wdgui.fit(columns(X[:, 0] + 0.3 * NOISE), "y", hidden=24, **BRIEF)
    assert {committee.architecture.hidden for committee in run.model.members} == {(24,)}
    assert "A straight line is as good." in choice_of(run)


@pytest.mark.parametrize(
    ("y", "words"),
    [(X @ [1, -2, 0.5, 1, 1] + 0.3 * NOISE, "A straight line is as good"), (NOISE, "Neither a network nor")],
    ids=["linear", "noise"],
)
def test_it_says_when_networks_gain_nothing(y, words):
    run = wdgui.fit(columns(y), "y", **BRIEF)
    assert words in choice_of(run)
    assert run.evaluation.scores[0].rmse < 1.1 * run.evaluation.scores[0].linear


def test_a_model_that_is_only_a_line_is_described_as_one():
    run = wdgui.fit(columns(X @ [1, -2, 0.5, 1, 1]), "y", **BRIEF)
    text, paragraph = summary.as_text(run), methods(run)
    assert "it is the whole model" in text
    assert not any(words in text for words in ("λ", "hidden", "networks of", "ceiling"))
    assert summary.listing(run)[2:4] == ["–", "none"]
    assert "with a linear fit" in paragraph
    assert "λ" not in paragraph


def test_folds_are_blocks_of_a_series():
    run = wdgui.fit(columns(time=np.arange(200.0)), "y", ignore="time", hidden=24, **BRIEF)
    folds = run.training.held_out
    assert (folds.sum(axis=0) == 1).all()
    assert ((folds != np.roll(folds, 1, axis=1)).sum(axis=1) == 2).all()  # a block may wrap around the end


def test_folds_keep_each_group_together():
    groups = np.arange(200) % 20
    run = wdgui.fit(columns(specimen=groups), "y", group="specimen", hidden=24, **BRIEF)
    folds, groups = run.training.held_out, groups[~run.dataset.test]
    assert (folds.sum(axis=0) == 1).all()
    assert not any(set(groups[fold]) & set(groups[~fold]) for fold in folds)


def test_the_test_rows_and_the_length_of_the_chunks_change_nothing(brief, monkeypatch):
    monkeypatch.setattr(population, "CHUNK_SECONDS", 0.003)
    test = brief.dataset.test
    run = wdgui.fit(columns(np.where(test, 9 * NOISE, CURVED), np.where(test[:, None], 5 * X, X)), "y", **BRIEF)
    np.testing.assert_equal(weights_of(run), weights_of(brief))
    np.testing.assert_equal(asdict(run.history), asdict(brief.history))
    assert choice_of(run) == choice_of(brief)


def test_units_change_nothing(brief):
    scales = 2.0 ** np.array([20, -20, 0, 3, 0])  # these round nothing, so the answer has to be exact
    run = wdgui.fit(columns(1024 * CURVED, X * scales), "y", **BRIEF)
    np.testing.assert_allclose(run.predict(X * scales), 1024 * brief.predict(X), rtol=1e-12)
    assert choice_of(run) == choice_of(brief)


@pytest.mark.parametrize("stage", ["Early stopping", "of 24 hidden", "of 10,10 hidden", "Training on all rows"])
def test_stop_in_each_stage_leaves_a_model(stage):
    settings, stop, later = Settings.of(target="y", **BRIEF), Event(), []

    def watch(progress):
        if stop.is_set():
            later.append(progress.stage)
        if stage in progress.stage:
            stop.set()

    run = finish(train(prepare(as_table(columns()), settings.dataset), settings, stop), watch)
    assert (why_stopped(run.training.stops), later) == ("stopped by the user", [])
    assert sum(member.share for member in run.model.members) == pytest.approx(1)
    assert run.evaluation.scores[0].rmse < 1.3 * CURVED.std()


def test_a_session_gives_back_the_blend(brief, tmp_path):
    brief.save(tmp_path / "auto.h5")
    loaded = wdgui.load(tmp_path / "auto.h5")
    assert len(loaded.model.members) > 1
    np.testing.assert_array_equal(loaded.predict(X), brief.predict(X))
    np.testing.assert_equal(asdict(loaded.history), asdict(brief.history))
    assert choice_of(loaded) == choice_of(brief)


def test_fifteen_rows_are_enough_for_a_simple_curve():
    x = np.linspace(-1, 1, 15)[np.random.default_rng(0).permutation(15), None]
    run = wdgui.fit(columns(x[:, 0] ** 2 + 0.02 * NOISE[:15], x), "y", hidden=4, test_share=0, **BRIEF)
    np.testing.assert_allclose(run.predict(0.9 * x), (0.9 * x[:, 0]) ** 2, atol=0.1)


def test_more_inputs_than_rows():
    x = np.random.default_rng(1).normal(size=(230, 40))
    y = x[:, 0] - x[:, 1] + 0.1 * np.random.default_rng(2).normal(size=230)
    run = wdgui.fit(columns(y[:30], x[:30]), "y", method="auto", hidden=4, test_share=0, epochs=250)
    assert np.std(run.predict(x[30:]) - y[30:]) < 0.3


def test_a_duplicated_and_a_constant_column_do_no_harm(brief):
    run = wdgui.fit(columns(x=X[:, [0, 1, 0, 3, 4]], constant=np.ones(200)), "y", **BRIEF)
    assert run.evaluation.scores[0].rmse < 1.3 * brief.evaluation.scores[0].rmse


def test_two_targets_are_each_fitted_in_their_own_units():
    run = wdgui.fit(columns(z=1000 * (X[:, 1] ** 2 + 0.05 * NOISE)), ["y", "z"], hidden=24, method="auto", epochs=150)
    assert [score.rmse for score in run.evaluation.scores] == pytest.approx([0.05, 50], rel=0.6)


def of_targets(targets):
    return Samples(targets, targets, Grouping(np.arange(len(targets))))


def test_the_blend_is_as_good_as_the_best_of_all_possible_draws():
    targets, errors = X[:, :1], np.random.default_rng(0).normal(size=(4, 200, 1)) * np.c_[[1, 1.2, 2, 30]][:, None]
    candidates = [Candidate(None, targets + error, np.mean(error**2), 0, None, None) for error in errors]
    diverged = Candidate(None, targets, np.inf, 0, None, None)
    shares = blend(candidates[0], [diverged, *candidates], of_targets(targets), GAUSSIAN)

    def capped_error(draws):
        squares = np.sort(errors[list(draws)].sum(axis=0).ravel() ** 2)
        return np.minimum(squares, squares[-2]).sum()  # of 200 rows

    draws = min(combinations_with_replacement(range(4), DRAWS), key=capped_error)
    assert shares == {candidates[index]: draws.count(index) / DRAWS for index in draws}
    assert next(iter(shares)) is candidates[0]


def test_two_faulty_rows_do_not_decide_the_blend():
    targets, rng = np.zeros((400, 1)), np.random.default_rng(0)
    precise, rough = rng.normal(0, 0.01, (400, 1)), rng.normal(0, 1, (400, 1))
    precise[:2] = 100
    candidates = [Candidate(None, error, np.mean(error**2), 0, None, None) for error in (rough, precise)]
    assert blend(candidates[0], candidates, of_targets(targets), GAUSSIAN)[candidates[1]] == 1
