"""When a setting has any effect, and when an advanced one is worth showing. Declarations name these conditions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from wdgui.settings.offers import METHODS, OPTIMIZERS


@dataclass(frozen=True)
class Situation:
    """The settings as they are entered, which may be half typed, and what is known of the chosen columns."""

    entries: Mapping[str, Any]
    targets: int = 1
    has_inputs: bool = True
    has_classes: bool = False
    has_waveform: bool = False  # among the inputs; with lags its samples are separate series
    has_axis: bool = False  # the waveform's samples lie at known positions, such as wavelengths
    is_ordered: bool = False  # the rows have times, or neighbouring ones are alike

    def is_given(self, name: str) -> bool:
        return bool(str(self.entries[name] or "").strip())


Condition = Callable[[Situation], bool]


def always(_: Situation) -> bool:
    return True


def never(_: Situation) -> bool:
    return False


# The target


def for_classes(now: Situation) -> bool:
    return now.has_classes


def for_numbers(now: Situation) -> bool:
    return not now.has_classes


def for_one_number(now: Situation) -> bool:
    return now.targets == 1 and not now.has_classes


# A series


def for_a_series(now: Situation) -> bool:
    return now.is_ordered and not now.has_waveform


def unless_unordered_curves(now: Situation) -> bool:
    """A logger's many channels can pass for a waveform, but their rows are in order."""
    return now.is_ordered or not now.has_waveform


def with_lags(now: Situation) -> bool:
    return now.is_given("lags")


def with_lagged_inputs(now: Situation) -> bool:
    return with_lags(now) and now.has_inputs


# The test rows


def with_named_groups(now: Situation) -> bool:
    return now.entries["split"] == "named"


def with_a_share_tested(now: Situation) -> bool:
    by_groups = now.entries["split"] in ("named", "each-group")
    return not (by_groups or now.is_given("test") or now.is_given("test_last"))


# Waveforms


def for_waveforms(now: Situation) -> bool:
    return now.has_waveform


def for_counted_samples(now: Situation) -> bool:
    """Samples on an axis can be counted too, as in a run that the command has trained."""
    return now.has_waveform and (not now.has_axis or now.is_given("crop"))


def for_samples_on_an_axis(now: Situation) -> bool:
    return now.has_waveform and (now.has_axis or now.is_given("crop_axis"))


def when_aligned_on_a_fraction(now: Situation) -> bool:
    return now.has_waveform and now.entries["align"] == "fraction"


# Training


def on_batches(now: Situation) -> bool:
    """With the optimizer left open, a batch size or a learning rate chooses Adam."""
    optimizer = OPTIMIZERS.get(now.entries["optimizer"])
    return optimizer is None or optimizer.on_batches


def with_momentum(now: Situation) -> bool:
    optimizer = OPTIMIZERS.get(now.entries["optimizer"])
    return optimizer is not None and optimizer.has_momentum


def unless_the_method_chooses_all(now: Situation) -> bool:
    return not METHODS[now.entries["method"]].chooses_all
