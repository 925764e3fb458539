"""What follows from a population's size: its optimizer, its epoch ceiling, and whether it can run at all."""

import os
from dataclasses import dataclass

import numpy as np

from wdgui.errors import UserError
from wdgui.limits import check_memory
from wdgui.model.network import SOFTMAX, Architecture
from wdgui.settings import BATCH_OPTIMIZERS, ModelSettings, Settings

HIDDEN = (8,)
COMMITTEE = 10
WORK = 1e11  # weights × rows × networks × epochs in one stage: a few seconds on two cores
EPOCHS = {
    "bfgs": (200, 2000),
    "lbfgs": (200, 1000),
    "lm": (50, 500),
    "adam": (30, 2000),
    "sgd": (30, 2000),
}  # the least and most of a default ceiling
BATCH_ROWS = 20_000  # from here on mini-batches learn faster than whole ones
RPROP_EPOCHS = (500, 20_000)
MOST_WEIGHTS = 50_000_000  # in a population
MOST_LBFGS_WEIGHTS = 4_000_000  # each takes 48 more numbers
MOST_BFGS_VALUES = 100_000_000  # networks × weights²
MOST_REFINED_WEIGHTS = 12_000  # in a population for which the full matrix is worth its cost on noise-free data
MOST_LM_WEIGHTS, MOST_JACOBIAN = 2000, 50_000_000  # of one network
# Measured peaks, in bytes: for each value of the table, unit on a row, entry of a Jacobian, and weight,
VALUE_BYTES, UNIT_BYTES, JACOBIAN_BYTES, WEIGHT_BYTES = 16, 10, 24, 80
ROW_BYTES, BATCHED_ROW_BYTES = 8, 24  # and for each row of each network
FIXED_BYTES = 200_000_000  # to compile, and to evaluate in blocks


@dataclass(frozen=True)
class Size:
    architecture: Architecture
    networks: int
    rows: int

    @property
    def weights(self) -> int:
        return self.networks * self.architecture.size

    def epoch_work(self, optimizer: str) -> float:
        shape = self.architecture
        if optimizer == "lm":
            return self.weights * (self.rows * shape.outputs + shape.size) * (20 + shape.size / 2)
        return self.weights * (self.rows + (4 * shape.size if optimizer == "bfgs" else 0))

    def ceiling(self, optimizer: str) -> int:
        return int(np.clip(float(f"{WORK / self.epoch_work(optimizer):.1g}"), *EPOCHS.get(optimizer, RPROP_EPOCHS)))

    def best_optimizer(self) -> str:
        """Choose for training to convergence. ReLU's kinks mislead the rules that measure curvature."""
        if self.rows >= BATCH_ROWS:
            return "adam"
        if self.architecture.activation == "relu" or self.weights > MOST_LBFGS_WEIGHTS:
            return "rprop"
        if self.networks <= 20 and self.epoch_work("lm") <= WORK / 25_000:
            return "lm"
        return "bfgs" if self.networks <= 50 and self.architecture.size <= np.clip(self.rows / 4, 260, 600) else "lbfgs"

    def memory(self, optimizer: str = "") -> int:
        """Estimate the bytes that training adds to the prepared rows; without an optimizer, the least of any."""
        shape, batched = self.architecture, optimizer in BATCH_OPTIMIZERS
        curvature = {"lbfgs": 48 * 8, "bfgs": shape.size * 8}.get(optimizer, 0)
        at_work = self.rows * sum(shape.hidden) * UNIT_BYTES if optimizer and not batched else 0
        at_work += (self.rows + shape.size) * shape.size * JACOBIAN_BYTES if optimizer == "lm" else 0
        return (
            FIXED_BYTES
            + self.rows * (shape.inputs + shape.outputs) * VALUE_BYTES
            + self.rows * self.networks * (BATCHED_ROW_BYTES if batched else ROW_BYTES)
            + self.weights * (WEIGHT_BYTES + curvature)
            + at_work * min(self.networks, os.cpu_count() or 1)  # large networks train one to a core
        )

    def check_memory(self, optimizer: str = "") -> None:
        job = f"Training {self.networks:,} × {self.architecture.size:,} weights on {self.rows:,} rows"
        check_memory(self.memory(optimizer), job, "use fewer networks, units or rows", "networks")

    def check(self, optimizer: str) -> None:
        each = self.architecture.size
        most = {"lbfgs": MOST_LBFGS_WEIGHTS, "bfgs": MOST_BFGS_VALUES // each}.get(optimizer, MOST_WEIGHTS)
        if self.weights > most:
            raise UserError(
                f"{self.networks:,} networks of {each:,} weights pass the limit of {most:,} weights in all "
                f"for the optimizer {optimizer}; use fewer networks or units.",
                "hidden",
            )
        if optimizer == "lm" and (each > MOST_LM_WEIGHTS or each * self.rows > MOST_JACOBIAN):
            raise UserError(
                f"Levenberg–Marquardt, which the evidence needs too, cannot hold {each:,} weights on {self.rows:,} "
                f"rows (the limits are {MOST_LM_WEIGHTS:,} weights, and {MOST_JACOBIAN:,} weights × rows); "
                "use fewer units, or another optimizer and method.",
                "optimizer",
            )
        self.check_memory(optimizer)


def architecture_of(model: ModelSettings, inputs: int, targets: int, classifies: bool = False) -> Architecture:
    output = SOFTMAX if classifies else model.output_activation
    return Architecture(inputs, model.hidden or HIDDEN, targets, model.activation, output)


def committee_ceiling(settings: Settings, rows: int, inputs: int, targets: int) -> int:
    """Return the epoch ceiling of a committee that does not stop early, before it is made."""
    model = settings.model
    size = Size(architecture_of(model, inputs, targets), settings.regularization.networks or COMMITTEE, rows)
    return model.epochs or size.ceiling(
        size.best_optimizer() if model.chosen_optimizer == "auto" else model.chosen_optimizer
    )
