"""How λ came about and why training stopped, in a sentence or two for the summary."""

from wdgui.run import ending
from wdgui.run.ending import Rivalry, StepTrial, StopReason, Stops
from wdgui.run.record import Run
from wdgui.settings.stages import SLIDES
from wdgui.text.scores import words_for
from wdgui.text.steps import in_words
from wdgui.words import counted, figure, power_of_ten

REASONS = {
    StopReason.CONVERGED: "converged",
    StopReason.EARLY_STOP: "stopped early at the lowest validation error",
    StopReason.CEILING: "reached the epoch ceiling",
    StopReason.USER: "stopped by the user",
    StopReason.OUTRANKED: "ended early in the search",
    StopReason.DIVERGED: "diverged (left out)",
    StopReason.INTERRUPTED: "interrupted, and kept as at its last checkpoint",
}


def why_stopped(stops: Stops, reasons: dict[StopReason, str] = REASONS) -> str:
    if len(stops) == 1:
        return reasons[stops[0].reason]
    return ", ".join(f"{stop.networks} {reasons[stop.reason]}" for stop in stops)


def choice_of(run: Run) -> str:
    training = run.training
    if training.recorded_choice:
        return training.recorded_choice
    sentence = _sentence(run, f"λ = {power_of_ten(training.lambda_)}")
    return f"{_steps(training.step_trial)} {sentence}" if training.step_trial else sentence


def _steps(trial: StepTrial) -> str:
    verdict = "none was clearly better than" if trial.undecided else "the best was"
    return f"Of {trial.tried} ways to take the waveform, {verdict} {in_words(trial.chosen)}."


def _sentence(run: Run, value: str) -> str:
    trace, evidence = run.history.trace, run.history.evidence
    match choice := run.training.choice:
        case ending.EarlyStopped(premature=True):
            return "Stopped before λ was applied: the model is made of early-stopped networks, without decay."
        case ending.EarlyStopped():
            return "No weight decay: each network is kept at its lowest validation error."
        case ending.Estimated(stops):
            remark = f" ({why_stopped(stops)})" if stops else ""
            return f"{value}, from {run.training.networks} early-stopped networks{remark}."
        case ending.Traced() if trace:
            low, high = trace.likely
            others = f"; {power_of_ten(10**low)} to {power_of_ten(10**high)} cannot be told from it" * (low < high)
            return f"{value} has the lowest validation error of the {len(trace.log_lambda)} tried{others}."
        case ending.Reestimated(gamma) if gamma is not None and evidence:
            return f"{value}, by the evidence: the data determine γ = {gamma:.1f} of {evidence.weights} weights."
        case ending.Reestimated():
            return f"{value}, the starting value: training ended before the evidence was computed."
        case ending.Scheduled():
            return _scheduled(choice, run, value)
        case ending.CrossValidated():
            return _cross_validated(choice, run, value)
    return f"{value}, fixed."


def _scheduled(choice: ending.Scheduled, run: Run, value: str) -> str:
    settings = run.settings.regularization
    origin = "" if settings.lambda_ is not None else " (the slides')" if settings.stages == SLIDES else " (λ̂₁)"
    first, last = power_of_ten(choice.first), power_of_ten(choice.last)
    if settings.follows_noise:
        followed = f"followed the noise, from {first} where overtraining set in to {last}"
        course = followed if choice.lowered else f"stayed as low as {last}, since no overtraining set in"
    elif choice.lowered:
        course = f"fell from {first}{origin} to {last}"
    else:
        course = f"stayed at {last}{origin}, since no check lowered it"
    average = " on average" if choice.averaged else ""
    return f"λ {course}. Each network is kept at its lowest validation error, with {value}{average}."


def _cross_validated(choice: ending.CrossValidated, run: Run, value: str) -> str:
    if choice.line_share == 1:
        return _against_line(choice, run)
    shape, settings = run.model.committee.architecture, run.settings
    units = "hidden units" if shape.activation == settings.model.activation else "ReLU units"
    fixed = {
        value: settings.regularization.lambda_ is not None,
        f"{' + '.join(map(str, shape.hidden))} {units}": bool(settings.model.hidden),
    }
    text = " with ".join(f"{part} (fixed)" if given else part for part, given in fixed.items())
    text += " was cross-validated" if all(fixed.values()) else " cross-validated best"
    if choice.wide_share:
        text += " among the small networks"
    if choice.sample_rows:
        text += f" on a sample of {choice.sample_rows:,} rows"
    if choice.others:
        text += f", blended with {counted(choice.others, 'other')}"
    if choice.faded:
        text += f"; {choice.faded} of {shape.inputs} inputs faded out"
    if choice.wide_share:
        decay = f"a decoupled decay of {power_of_ten(choice.wide_lambda)}"
        text += f". Wide networks on periodic features, with {decay}, make up {choice.wide_share:.0%} of the model"
    return f"{text}. {_against_line(choice, run)}"


def simple_model(run: Run) -> str:
    """Name the simple model that Auto set against the networks."""
    choice, treatment = run.training.choice, run.training.treatment
    name = (isinstance(choice, ending.CrossValidated) and choice.line_name) or words_for(run).line
    if treatment.log_inputs or treatment.log_targets:
        return f"{name} in the logarithms"
    return f"{name} on the prepared curves" if any(each.steps.settings.any for each in run.model.waveforms) else name


def _against_line(choice: ending.CrossValidated, run: Run) -> str:
    name, guess = simple_model(run), words_for(run).guess
    share = choice.line_share
    if choice.rivalry == Rivalry.BOTH_POOR:
        alone = f" The model is {name}." if share == 1 else ""
        return f"Neither a network nor {name} does clearly better than {guess}.{alone}"
    if share == 1:
        return f"{name.capitalize()} is as good as any network in cross-validation, so it is the whole model."
    if choice.rivalry == Rivalry.EQUAL:
        return f"{name.capitalize()} is as good" + (f", and makes up {share:.0%} of the model." if share else ".")
    return f"The validation error of {name} is {figure(choice.line_error)}× as large."
