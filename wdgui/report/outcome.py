"""The sentences of a methods paragraph that give the result."""

from collections.abc import Iterator

from wdgui.report import references
from wdgui.report.contents import Contents
from wdgui.text.scores import words_for
from wdgui.words import counted

MOST_TARGETS = 4


def outcome(contents: Contents) -> Iterator[str]:
    run = contents.run
    evaluation, basis = run.evaluation, run.evaluation.basis
    words = words_for(run)
    yield from map(words.in_a_paper, evaluation.results[:MOST_TARGETS])
    if basis != "test" and run.settings.regularization.traits.heeds_validation:
        yield "The validation rows guided the training, so this result may be optimistic."
    if evaluation.with_excluded and run.dataset.excluded_test is not None:
        values = map(words.score, evaluation.with_excluded[:MOST_TARGETS])
        yield f"With the {counted(len(run.dataset.excluded_test))} excluded from the test, it was {', '.join(values)}."
    if run.calibration.intervals:
        shares = ", ".join(f"{share:.1%}" for share in contents.coverage[:MOST_TARGETS])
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
