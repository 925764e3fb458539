"""The three cases, what the slides found in each, and the two ways to train them."""

from dataclasses import dataclass
from typing import Any

from wdgui.data.bragg import TARGETS
from wdgui.settings import METHODS, Settings
from wdgui.settings.model import PLAIN_LEAST_SQUARES
from wdgui.settings.stages import SLIDES, SLIDES_RATE

HIDDEN = (9, 9, 9, 9, 9)
NOISE, MOMENTUM = 0.1, 0.15
SLIDES_LAW = {
    "activation": "sigmoid",
    "output_activation": "sigmoid",
    "scaling": "unit",
    "optimizer": "sgd",
    "batch_size": 1,
    "learning_rate": SLIDES_RATE,
}
SLIDES_WINDOW, WINDOW_SHARE = 10_000, 0.05  # epochs on each side of the minimum; about that share of its epoch


@dataclass(frozen=True)
class Published:
    """Tables 1 and 2. The errors appear to be sums, so only their ratios can be compared."""

    error: float
    spread: float
    epoch: int
    weight_norm: float


@dataclass(frozen=True)
class Case:
    number: int
    name: str
    method: str
    multiple: int  # of the smaller training set
    published: Published


CASES = (
    Case(1, "early stopping", "early-stopping", 1, Published(0.8723767, 0.02778259, 196_000, 93.8343)),
    Case(2, "more data", "early-stopping", 10, Published(0.6254337, 0.02702884, 176_000, 398.264)),
    Case(3, "weight decay", "schedule", 1, Published(0.7877160, 0.02483593, 3_330_000, 51.8853)),
)


@dataclass(frozen=True)
class BraggPreset:
    name: str
    epochs: tuple[int, int, int]  # of each case
    networks: int  # each with its own first weights and its own half of the curves
    to_the_letter: bool = False
    rows: int = 45_100

    def rows_of(self, case: Case) -> int:
        return self.rows * case.multiple

    def epochs_of(self, case: Case) -> int:
        return self.epochs[case.number - 1]

    def work(self, case: Case) -> int:
        """Count the curves that a network meets in training."""
        return self.rows_of(case) * self.epochs_of(case)

    def run_name(self, case: Case) -> str:
        return f"Bragg case {case.number} ({self.name})"

    def window(self, best_epoch: int) -> float:
        return SLIDES_WINDOW if self.to_the_letter else WINDOW_SHARE * best_epoch

    def settings(self, case: Case) -> Settings:
        """Every case trains to its last epoch, past the minimum, and validates on as many curves as it trains on."""
        stops_early = "patience" in METHODS[case.method].settings
        law: dict[str, Any] = {"optimizer": "adam"}
        if self.to_the_letter:
            law = SLIDES_LAW | ({"momentum": MOMENTUM} if stops_early else {"stages": SLIDES})
        return Settings.of(
            **PLAIN_LEAST_SQUARES,
            split="random",  # each curve is a draw of its own, though many share a class
            target=TARGETS,
            test_share=0,
            validation_share=0.5,
            hidden=HIDDEN,
            networks=self.networks,
            method=case.method,
            epochs=self.epochs_of(case),
            tolerance=0,
            patience=10**9 if stops_early else None,
            **law,
        )

    def describe(self) -> str:
        epochs = "{:,}, {:,} and {:,} epochs".format(*self.epochs)
        if self.to_the_letter:
            return (
                f"The slides' protocol: sigmoid units, an update after each curve, η = {SLIDES_RATE}, their schedule, "
                f"and {epochs}. It takes days, and goes on from its session after a stop."
            )
        return (
            f"The slides' data sizes, but tanh units, Adam and {self.networks} seeds, for {epochs}. "
            "The decay starts at the quick estimate of λ, with stages scaled to those epochs."
        )


# Quick gives each case the same number of updates. The slides name the last epoch of case 2 only; case 1 takes the
# same, and case 3 ends with its window.
PRESETS = {
    preset.name: preset
    for preset in (
        BraggPreset("quick", (2000, 200, 2000), 4),
        BraggPreset("published", (360_000, 360_000, 3_340_000), 1, to_the_letter=True),
    )
}
