"""What predictions show on rows that hold their target."""

from wdgui.text.sentences import Sentences
from wdgui.words import figure


def _amount(value: float, unit: str) -> str:
    return f"{figure(value)} {unit}".rstrip()


def _off(value: float, unit: str, error: float) -> str:
    return f"{figure(abs(value), max(abs(value), error))} {unit}".rstrip() + f" too {'high' if value > 0 else 'low'}"


SENTENCES: Sentences = {
    "predictions_biased": lambda target, unit, bias, error: (
        f'The predictions of "{target}" are biased: on new rows they are {_off(bias, unit, error)} on average, '
        f"where the model's error was {_amount(error, unit)}. Check the instrument, or train again with such rows."
    ),
    "predictions_drift": lambda target, unit, first, last, error: (
        f'The predictions of "{target}" drift: from {_off(first, unit, error)} in the first new rows to '
        f"{_off(last, unit, error)} in the last, where the model's error was {_amount(error, unit)}. "
        "Check the instrument, or train again with recent rows."
    ),
}
