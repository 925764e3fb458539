import json
from dataclasses import replace
from itertools import pairwise
from threading import Event

import numpy as np
import pytest

import wdgui
from wdgui.cli import main
from wdgui.data.dataset import prepare
from wdgui.data.splits.grouping import Grouping, Sampling
from wdgui.errors import UserError
from wdgui.settings import Settings
from wdgui.studies import kept
from wdgui.studies.size import summary
from wdgui.studies.size.job import study
from wdgui.studies.size.plan import SizePlan, repeats
from wdgui.studies.size.protocol import measure, treated
from wdgui.studies.size.results import SizeResult
from wdgui.training.fitting import Fitting
from wdgui.training.job import finish

pytestmark = pytest.mark.usefixtures("two_sizes")


def drawn(groups, ordered):
    return repeats(Grouping(groups, Sampling.BLOCKS if ordered else Sampling.RANDOM), 5, np.random.default_rng(0))


@pytest.mark.parametrize("ordered", [False, True])
def test_subsets_are_nested_double_and_never_share_a_bundle_with_the_validation_rows(ordered):
    groups = np.arange(600) // 3
    found = drawn(groups, ordered)
    for repeat in found:
        assert [len(rows) for rows in repeat.subsets] == ([210, 420] if ordered else [240, 480])
        assert all(set(small) < set(large) for small, large in pairwise(repeat.subsets))
        assert not set(groups[repeat.validation]) & set(groups[repeat.subsets[-1]])
        assert all(set(np.unique(groups[rows], return_counts=True)[1]) == {3} for rows in repeat.subsets)
    validated = sorted(np.concatenate([repeat.validation for repeat in found]))
    assert validated == list(range(420 if ordered else 0, 600))


def test_a_series_trains_on_the_rows_just_before_those_that_validate():
    for repeat in drawn(np.arange(200), True):
        start = repeat.validation[0]
        assert all(rows.tolist() == list(range(start - len(rows), start)) for rows in repeat.subsets)


@pytest.mark.parametrize(
    ("groups", "words"), [(np.arange(20), "20 training rows are"), (np.arange(90) % 3, "in 3 groups")]
)
@pytest.mark.parametrize("ordered", [False, True])
def test_too_few_rows_or_groups_are_refused(groups, words, ordered):
    with pytest.raises(UserError, match=words):
        drawn(groups, ordered)


def result(rows, early, decayed):
    noise = 1 + np.random.default_rng(rows).permuted([[-2, -1, 0, 1, 2]] * 2, axis=1) / 100
    return SizeResult(rows, early * noise[0], decayed * noise[1], np.full(5, -3), 1, "", "", True)


@pytest.mark.parametrize(
    ("doubled", "decayed", "answer"),
    [(0.5, 0.9, "More data helps more"), (0.9, 0.5, "Regularization helps more"), (0.7, 0.7, "cannot be told apart")],
)
def test_the_verdict_follows_the_errors(doubled, decayed, answer):
    assert answer in summary.verdict([result(100, 1, decayed), result(200, doubled, 0.4)])


def test_the_outlook_spans_a_noise_floor_and_a_power_law():
    floored, power = (lambda rows: np.sqrt(1 + 100 / rows)), (lambda rows: rows**-0.3)
    assert summary.next_doubling(floored(200) / floored(100))[0] == pytest.approx(1 - floored(400) / floored(200))
    assert summary.next_doubling(power(200) / power(100))[1] == pytest.approx(1 - power(400) / power(200))
    assert "no sure gain" in summary.outlook([result(100, 1, 0.5), result(200, 1, 0.5)])


def test_test_rows_change_nothing(make_table, bilinear_columns):
    settings = Settings.of(target="y", hidden=8, epochs=40)
    dataset = prepare(make_table(**bilinear_columns), settings.dataset)
    table = make_table(**bilinear_columns | {"y": np.where(dataset.test, 1e6, bilinear_columns["y"])})
    first, second = (finish(study(each, settings, Event())) for each in (dataset, replace(dataset, table=table)))
    assert summary.as_json(first) == summary.as_json(second)


def test_validation_rows_choose_nothing(make_table, bilinear_columns):
    """Only if the predictions stay as they are do shifts of ±9 in the targets add exactly 81 to the mean error."""
    settings = Settings.of(target="y", hidden=8, epochs=40)
    dataset = prepare(make_table(**bilinear_columns), settings.dataset)
    fitting = Fitting(dataset, ~dataset.test, settings, Event())
    yardstick, errors = finish(fitting.choose_treatment()), []
    repeat = drawn(fitting.trainer.samples.grouping.groups, False)[0]
    for shift in (-9, 0, 9):
        y = bilinear_columns["y"].copy()
        y[dataset.rows[~dataset.test][repeat.validation]] += shift
        shifted = replace(dataset, table=make_table(**bilinear_columns | {"y": y}))
        ready = [finish(treated(shifted, settings, repeat, Event()))]
        found = finish(
            measure(fitting.trainer, replace(yardstick, dataset=shifted), SizePlan.of(1, 1), ready, 1, Event())
        )
        errors.append(found.error_scale**2 * np.concatenate([found.early_stopping, found.weight_decay]))
    assert (errors[0] + errors[2]) / 2 - errors[1] == pytest.approx([81, 81])


def test_a_target_over_decades_with_wild_readings_is_measured_at_its_noise(make_table, bilinear_columns):
    x1, x2, _ = bilinear_columns.values()
    y = np.exp(np.random.default_rng(0).normal(2 * x1 / x1.std() + x2 / x2.std(), 0.05))
    y[5::30] *= 20
    settings = Settings.of(target="y", hidden=8, epochs=100)
    largest = finish(study(prepare(make_table(x1=x1, x2=x2, y=y), settings.dataset), settings, Event()))[-1]
    assert (largest.rmse("weight_decay").value, largest.error_unit) == (pytest.approx(5, rel=0.3), "%")
    assert all(words in largest.protocol for words in ("5 repeats took logarithms", "repeats discounted wild readings"))


def test_a_session_keeps_the_study_and_the_command_goes_on_from_it(capsys, bilinear_file, tmp_path):
    out, page = tmp_path / "kept.h5", tmp_path / "size.html"

    def printed(session, epochs=40):
        words = f"--target y --hidden 8 --wild keep --noise constant --epochs {epochs} --json".split()
        assert main(["study", "size", str(bilinear_file), *words, "--out", str(session)]) == 0
        return json.loads(capsys.readouterr().out)

    whole = printed(out)
    (found,) = kept.load(out).values()
    assert (found.name, summary.as_json(found.results)) == ("size (y from bilinear.csv)", whole)
    assert main(["report", str(out), "--study", "size", "--out", str(page)]) == 0
    assert whole["verdict"] in page.read_text(encoding="utf-8")
    kept.save(half := tmp_path / "half.h5", replace(found, results=(replace(found.results[0], rows=63),)))
    assert printed(half)["sizes"] == [whole["sizes"][0] | {"rows": 63}, whole["sizes"][1]]
    assert printed(half, epochs=5)["sizes"][0]["rows"] == 64
    assert kept.load(half)[found.name].preset.settings.model.epochs == 5


def test_the_command_finds_the_noise_of_the_bilinear_problem(capsys, bilinear_file, tmp_path):
    words = ["study", "size", str(bilinear_file), "--target", "y", "--hidden", "8", "--epochs", "100", "--json"]
    assert main([*words, "--tables", str(tmp_path / "tables")]) == 0
    found = json.loads(capsys.readouterr().out)
    assert ([size["rows"] for size in found["sizes"]], found["complete"]) == ([64, 128], True)
    error = found["sizes"][-1]["weight_decay"]
    assert error["low"] < error["value"] < error["high"]
    assert error["value"] == pytest.approx(0.1, rel=0.25)
    assert "early stopping on 64 rows, going to 128 rows" in found["verdict"]
    assert wdgui.read(tmp_path / "tables" / "sizes.csv").column("weight_decay").values[-1] == pytest.approx(
        error["value"]
    )
