"""The words for a run's results and predictions, which depend on what its likelihood predicts."""

from wdgui.model.likelihoods import TargetKind
from wdgui.run.record import Run
from wdgui.text.scores.classes import ClassWords
from wdgui.text.scores.numbers import NumberWords
from wdgui.text.scores.wording import ScoreWords

WORDS: dict[TargetKind, type[ScoreWords]] = {TargetKind.NUMBERS: NumberWords, TargetKind.CLASSES: ClassWords}


def words_for(run: Run) -> ScoreWords:
    return WORDS[run.model.likelihood.kind](run)
