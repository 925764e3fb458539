"""A methods paragraph that holds for one run: each sentence is made from what the run recorded."""

import math
from collections.abc import Iterator, Sequence
from functools import singledispatch

from wdgui.analysis.importance import inputs_of
from wdgui.data.splits.split import SplitKind
from wdgui.model.members import Committee
from wdgui.model.transforms.logarithm import control_in
from wdgui.run import ending
from wdgui.run.record import Run
from wdgui.settings import OPTIMIZERS
from wdgui.text import references, treatment
from wdgui.text.scores import words_for
from wdgui.text.split import group_noun
from wdgui.text.steps import in_words
from wdgui.text.summary import is_line
from wdgui.words import counted, plural, superscript

MOST_NAMED, MOST_TARGETS = 8, 4
TEST_ROWS = {
    SplitKind.RANDOM: "A random sample of {}",
    SplitKind.LAST: "The last {}",
    SplitKind.LAST_OF_EACH_CLASS: "The last rows of each class, {} in all,",
    SplitKind.BETWEEN: "A sample of {}, spread evenly between the others,",
    SplitKind.NAMED_GROUPS: "The {} of the groups chosen for it",
    SplitKind.FILE: "The {} of a separate table",
}
FOLDS = {
    SplitKind.RANDOM: "{} random outer folds",
    SplitKind.LAST: "{} consecutive outer folds",
    SplitKind.BETWEEN: "{} interleaved outer folds",
    SplitKind.FORECASTS: "{} consecutive outer folds, each predicted from the rows before it",
    SplitKind.EACH_GROUP: "{} outer folds of one group each",
}
STOPPED = "Training was stopped before its planned end."


def methods(run: Run) -> str:
    model = _line_kept(run) if is_line(run) else [*_model(run), *_decay(run)]
    return " ".join([*_data(run), *_split(run), *treatment.in_a_paper(run), *model, *_outcome(run)])


def listed(words: Sequence[str], most: int = MOST_NAMED) -> str:
    words = [*words[: most - 1], f"{len(words) - most + 1:,} more"] if len(words) > most else words
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def scientific(value: float) -> str:
    digits, power = f"{value:.1e}".split("e")
    return f"{digits} × 10{superscript(int(power))}" if int(power) else digits


def input_names(run: Run) -> list[str]:
    return [
        f"a waveform of {each.places.stop - each.places.start:,} samples ({each.name})" if each.waveform else each.name
        for each in inputs_of(run.model.features)
    ]


def lagged_inputs(run: Run) -> str:
    """Say which values of a series the model takes."""
    features = run.model.features
    by_count: dict[int, list[str]] = {}
    for name, lags in zip(features.inputs, features.layout.lags, strict=True):
        by_count.setdefault(sum(lag >= features.horizon for lag in lags), []).append(name)
    parts = [f"the last {counted(count, 'value')} of {listed(names)}" for count, names in by_count.items()]
    if ahead := [name for name in features.inputs if name in features.ahead]:
        parts.append(f"the values of {listed(ahead)} up to the forecast's time")
    *first, last = *parts, *(f"the {cycle.name}" for cycle in features.cycles)
    return ", ".join([*first, f"and {last}"]) if first else last


def _data(run: Run) -> Iterator[str]:
    features, inputs = run.model.features, listed(input_names(run))
    targets = words_for(run).targets(listed(features.targets))
    if features.lags:
        targets += f", {counted(features.horizon, 'step')} ahead,"
        inputs = lagged_inputs(run)
    means = _line(run) if is_line(run) else "feed-forward neural networks"
    yield f"We predicted {targets} from {inputs} with {means} (wdgui {run.versions['wdgui']})."
    if logged := [*treatment.log_inputs(run), *treatment.log_targets(run)]:
        yield f"The model was fitted to the {plural('logarithm', len(logged))} of {listed(logged)}."
    if any(control_in(run.dataset.inputs[run.trained, place]) for place in run.training.treatment.log_inputs):
        yield "A control of 0 counted as a tenth of the lowest dose."
    for subject, transforms in (("Inputs", run.model.input_transforms), ("Targets", run.model.target_transforms)):
        yield from filter(None, (each.describe(subject) for each in transforms[:-1]))  # the scaling follows the model
    for steps in (each.steps.settings for each in run.model.waveforms[:1] if each.steps.settings.any):
        chosen = ", as chosen by cross-validation" * run.settings.waveform.open
        yield f"Waveforms were prepared by {in_words(steps, run.model.waveforms[0].block)}{chosen}."


def _split(run: Run) -> Iterator[str]:
    dataset, total = run.dataset, len(run.dataset.rows)
    tested, label = int(dataset.test.sum()), dataset.dependence.label
    together = f" (keeping rows of the same {label or group_noun(dataset)} together)" * dataset.keeps_samples
    if left_out := sum(map(len, dataset.tables)) - total:
        why = "were excluded or could not be used" if run.settings.dataset.exclude else "could not be used"
        yield f"Of {total + left_out:,} rows, {left_out:,} {why}."
    if dataset.folds is not None and run.evaluation.basis == "test":
        folds, tested = FOLDS[dataset.split].format(len(dataset.folds)), int(dataset.folds.sum())
        rows = f"each of the {total:,} rows was" if tested == total else f"{tested:,} of the {total:,} rows were"
        yield (
            f"The error was measured by repeating the whole procedure on {folds}{together}, so that {rows} tested "
            "once; the final model used all rows."
        )
    elif not tested:
        yield f"All {total:,} rows were used for training, with no independent test."
    else:
        yield (
            f"{TEST_ROWS[dataset.split].format(counted(tested))} formed the test set{together}, which took no part in "
            f"scaling, stopping or model selection; the other {total - tested:,} were used for training."
        )
    if dataset.grouping.ends is not None:
        yield "The rows at the ends of the measured range were never held out."


def _line(run: Run) -> str:
    return listed([each.describe() for each in run.model.ensemble.members])


def _line_kept(run: Run) -> Iterator[str]:
    yield (
        "Feed-forward neural networks with weight decay were also tried, but "
        f"forward selection on out-of-fold predictions ({_validation(run)}) gave them no weight."
    )
    if run.training.cut_short:
        yield STOPPED


def _model(run: Run) -> Iterator[str]:
    model = run.model
    used = [each for each in model.members if each.share]
    parts = [
        each.describe() for each in sorted(model.ensemble.members, key=lambda each: not isinstance(each, Committee))
    ]
    mean = "a weighted mean of " if used[1:] else "the mean of " if used[0].count > 1 else ""
    yield f"The model was {mean}{listed(parts)}, with {model.committee.architecture.output_activation} outputs."
    yield model.input_scaling.describe("Inputs and targets" if model.target_transforms else "Inputs")
    penalty = f" plus a weight decay λ‖W‖², biases included ({references.DECAY})" * bool(run.training.lambda_)
    rule = ""
    if optimizer := OPTIMIZERS.get(run.training.optimizer):
        rule = f" by {optimizer.in_a_paper or optimizer.label}" + (f" ({optimizer.source})" if optimizer.source else "")
    yield f"Training{rule} minimised {model.likelihood.loss_name}{penalty}."


def _decay(run: Run) -> Iterator[str]:
    settings, training = run.settings.regularization, run.training
    yield from _choice(training.choice, run, f"λ = {scientific(training.lambda_) if training.lambda_ else 0}")
    if "validation_share" in settings.traits.settings:
        yield f"Each network held out about {settings.validation_share:.0%} of the training rows for validation."
    if training.cut_short:
        yield STOPPED


@singledispatch
def _choice(choice: object, run: Run, value: str) -> Iterator[str]:
    yield f"The decay was fixed at {value}."


@_choice.register
def _early_stopped(choice: ending.EarlyStopped, run: Run, value: str) -> Iterator[str]:
    yield "No weight decay was applied; each network was kept at its lowest validation error."


@_choice.register
def _estimated(choice: ending.Estimated, run: Run, value: str) -> Iterator[str]:
    yield (
        f"The decay, {value}, was the geometric mean of the estimates ‖∇E₀‖/‖2W‖ from "
        f"{counted(run.training.networks, 'network')} stopped early without decay, where E₀ is the error of the fit "
        f"({references.ESTIMATE})."
    )


@_choice.register
def _traced(choice: ending.Traced, run: Run, value: str) -> Iterator[str]:
    assert run.history.trace
    yield f"The decay, {value}, had the lowest mean validation error of {len(run.history.trace.log_lambda)} values."


@_choice.register
def _reestimated(choice: ending.Reestimated, run: Run, value: str) -> Iterator[str]:
    if not (evidence := run.history.evidence) or not len(evidence.gamma):
        yield f"The decay was {value}."
        return
    yield (
        f"Each network re-estimated its decay by the Bayesian evidence ({references.EVIDENCE}), which gave {value} "
        f"(geometric mean) and {evidence.gamma[-1]:.1f} effective parameters of {evidence.weights}."
    )


@_choice.register
def _scheduled(choice: ending.Scheduled, run: Run, value: str) -> Iterator[str]:
    always = run.settings.regularization.trigger == "always"
    when = "at every check" if always else "at checks where the weights had not grown"
    rule = f"a schedule that lowers it {when} (after {references.SCHEDULE})"
    if run.settings.regularization.follows_noise:
        rule = f"a falling multiple of the ridge estimate of {references.RIDGE}, once a network overtrained"
    yield (
        f"The decay followed {rule}; each network was "
        f"kept at its lowest validation error, where {value} (geometric mean)."
    )


def _validation(run: Run) -> str:
    held_out = run.training.held_out
    searched = int(held_out.any(axis=0).sum())
    folds = math.floor(len(held_out) * searched / held_out.sum() + 0.5)
    whole = searched >= run.dataset.grouping.testable[~run.dataset.test | run.evaluation.before_refit].sum()
    rows = "the training rows" if whole else f"a sample of {searched:,} training rows"
    return f"{folds}-fold cross-validation{' in blocks' * run.dataset.in_blocks} on {rows}"


@_choice.register
def _cross_validated(choice: ending.CrossValidated, run: Run, value: str) -> Iterator[str]:
    settings, validation = run.settings, _validation(run)
    if settings.regularization.lambda_ is not None:
        yield f"The decay was fixed at {value}, and the networks were assessed by {validation}."
    else:
        subject = "The decay was" if settings.model.hidden else "The decay and the network size were"
        yield (
            f"{subject} chosen by {validation}, on a grid placed by the early-stopping estimate of λ "
            f"({references.ESTIMATE}); the best candidate had {value}."
        )
        if choice.rescaled:
            yield "The decay of each input’s weights was rescaled in inverse proportion to their squared size."
    if choice.wide_share:
        yield (
            f"Unlike these small networks, the wide ones, {choice.wide_share:.0%} of the model, had periodic "
            f"features of each input ({references.PERIODIC}), and were trained on mini-batches by AdamW "
            f"({references.DECOUPLED}), with a decoupled decay of {scientific(choice.wide_lambda)} that was chosen in "
            "the same folds."
        )
    if sum(bool(each.share) for each in run.model.members) > 1:
        yield "Candidates were weighted by forward selection on their out-of-fold predictions."
    if not run.training.cut_short:
        yield "The chosen networks were then trained further on all training rows."


def _outcome(run: Run) -> Iterator[str]:
    evaluation, basis = run.evaluation, run.evaluation.basis
    words = words_for(run)
    yield from map(words.in_a_paper, evaluation.results[:MOST_TARGETS])
    if basis != "test" and run.settings.regularization.traits.heeds_validation:
        yield "The validation rows guided the training, so this result may be optimistic."
    if evaluation.with_excluded and run.dataset.excluded_test is not None:
        values = map(words.score, evaluation.with_excluded[:MOST_TARGETS])
        yield f"With the {counted(len(run.dataset.excluded_test))} excluded from the test, it was {', '.join(values)}."
    if run.calibration.intervals and run.calibration.note:
        yield "The 95% prediction intervals are Student's, from the held-out residuals."
    elif run.calibration.intervals:
        shares = ", ".join(f"{share:.1%}" for share in run.calibration.coverage()[:MOST_TARGETS])
        covered = f"; they covered {shares} of the test rows" if shares else ""
        yield (
            "The 95% prediction intervals were calibrated on held-out residuals, as in conformal "
            f"prediction ({references.CONFORMAL}){covered}."
        )
    if evaluation.before_refit:
        yield (
            f"After the test, the procedure was repeated on all {len(run.dataset.rows):,} rows; the model and its "
            "decay are described as refitted, and the test result is that from before."
        )
