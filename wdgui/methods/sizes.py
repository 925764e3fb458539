"""What follows from a population's size: its optimizer, its epoch ceiling, and whether it can run at all."""

import os
from dataclasses import dataclass, replace

import numpy as np

from wdgui.errors import UserError
from wdgui.limits import check_memory
from wdgui.model.likelihoods import GAUSSIAN, Likelihood
from wdgui.model.network import Architecture
from wdgui.settings import ModelSettings, Settings
from wdgui.settings.offers import ADAM, BFGS, LBFGS, LM, RPROP, Optimizer

HIDDEN = (8,)
COMMITTEE = 10
WORK = 1e11  # weights × rows × networks × epochs in one stage: a few seconds on two cores
BATCH_ROWS = 20_000  # from here on mini-batches learn faster than whole ones
INPUT_LADDER, BRIEF_LADDER = (2, 8, 16, 32, 48, 64, 96, 128), (2, 8, 32, 48, 64, 96, 128)
BATCH_LADDER = BRIEF_LADDER[1:]  # on few rows: these loops are the slowest to compile, and the inputs matter least
BRIEF_ROWS, BRIEF_EPOCHS = 1000, 1000  # a stage within both ends sooner than its loop compiles
MOST_PADDED_ROWS, MOST_PADDED_NETWORKS, MOST_PADDED_WEIGHTS = 4096, 99, 30_000  # the last of one network
BFGS_WEIGHTS, MOST_BFGS_WEIGHTS = 300, 600  # of one network: up to which BFGS pays on any table, and on a long one
LBFGS_WEIGHTS = 20_000  # of one network; with more, and few rows, its history costs several times its gradient
OVERTRAINING_ROWS = 30  # for each weight; on more, a network hardly overtrains
MOST_REFINED_WEIGHTS = 12_000  # in a population for which the full matrix is worth its cost on noise-free data
MOST_JACOBIAN_WEIGHTS, MOST_JACOBIAN = 2000, 50_000_000  # of one network
# Measured peaks, in bytes: for each value of the table, unit on a row, entry of a Jacobian, and weight,
VALUE_BYTES, UNIT_BYTES, JACOBIAN_BYTES, WEIGHT_BYTES = 16, 10, 24, 80
ROW_BYTES, BATCHED_ROW_BYTES = 8, 24  # and for each row of each network
FIXED_BYTES = 200_000_000  # to compile, and to evaluate in blocks


@dataclass(frozen=True)
class PopulationSize:
    architecture: Architecture
    networks: int
    rows: int

    @property
    def weights(self) -> int:
        return self.networks * self.architecture.size

    def padded(self, optimizer: Optimizer, epochs: int | None = None) -> Architecture:
        """Return the shape whose compiled loop to use: one with more inputs, where they cost less than compiling."""
        shape, is_brief = self.architecture, epochs and epochs <= BRIEF_EPOCHS and self.rows <= BRIEF_ROWS
        ladder: tuple[int, ...] = BRIEF_LADDER if is_brief and not optimizer.keeps_matrix else INPUT_LADDER
        if optimizer.on_batches:
            ladder = BATCH_LADDER if self.rows <= BRIEF_ROWS else INPUT_LADDER
        roomy = replace(shape, inputs=next((each for each in ladder if each >= shape.inputs), shape.inputs))
        is_small = (
            self.rows <= MOST_PADDED_ROWS
            and self.networks <= MOST_PADDED_NETWORKS
            and roomy.size <= (MOST_BFGS_WEIGHTS if optimizer.keeps_matrix else MOST_PADDED_WEIGHTS)
        )
        return roomy if is_small and not optimizer.uses_jacobian else shape

    def epoch_work(self, optimizer: Optimizer) -> float:
        shape = self.architecture
        if optimizer.uses_jacobian:
            return self.weights * (self.rows * shape.outputs + shape.size) * (20 + shape.size / 2)
        return self.weights * (self.rows + (4 * shape.size if optimizer.keeps_matrix else 0))

    def ceiling(self, optimizer: Optimizer) -> int:
        return int(np.clip(float(f"{WORK / self.epoch_work(optimizer):.1g}"), *optimizer.epochs))

    def best_optimizer(self) -> Optimizer:
        """Choose for training to convergence. ReLU's kinks mislead the rules that measure curvature."""
        if self.rows >= BATCH_ROWS:
            return ADAM
        is_huge = self.weights > LBFGS.most_values or self.architecture.size > max(LBFGS_WEIGHTS, 20 * self.rows)
        if self.architecture.activation == "relu" or is_huge:
            return RPROP
        if self.networks <= 20 and self.epoch_work(LM) <= WORK / 25_000:
            return LM
        return self.quasi_newton()

    def stopping_optimizer(self) -> Optimizer | None:
        """Early stopping needs RPROP's small steps. But where there is no minimum to stop at, they only take long."""
        return RPROP if self.rows < min(BATCH_ROWS, OVERTRAINING_ROWS * self.architecture.size) else None

    def quasi_newton(self) -> Optimizer:
        """Choose by the padded size, so that tables that could share a loop do."""
        most = np.clip(self.rows / 4, BFGS_WEIGHTS, MOST_BFGS_WEIGHTS)
        return BFGS if self.networks <= 50 and self.padded(LBFGS).size <= most else LBFGS

    def memory(self, optimizer: Optimizer | None = None) -> int:
        """Estimate the bytes that training adds to the prepared rows; without an optimizer, the least of any."""
        shape = self.architecture
        least = FIXED_BYTES + self.rows * (shape.inputs + shape.outputs) * VALUE_BYTES + self.weights * WEIGHT_BYTES
        if optimizer is None or optimizer.on_batches:
            return least + self.rows * self.networks * (BATCHED_ROW_BYTES if optimizer else ROW_BYTES)
        curvature = 8 * self.weights * (shape.size if optimizer.keeps_matrix else optimizer.vectors)
        at_work = self.rows * sum(shape.hidden) * UNIT_BYTES
        if optimizer.uses_jacobian:
            at_work += (self.rows + shape.size) * shape.size * JACOBIAN_BYTES
        at_once = min(self.networks, os.cpu_count() or 1)  # large networks train one to a core
        return least + self.rows * self.networks * ROW_BYTES + curvature + at_work * at_once

    def check_memory(self, optimizer: Optimizer | None = None) -> None:
        job = f"Training {self.networks:,} × {self.architecture.size:,} weights on {self.rows:,} rows"
        check_memory(self.memory(optimizer), job, "use fewer networks, units or rows", "networks")

    def check(self, optimizer: Optimizer) -> None:
        each = self.architecture.size
        most = int(optimizer.most_values // (each if optimizer.keeps_matrix else 1))
        if self.weights > most:
            raise UserError(
                f"{self.networks:,} networks of {each:,} weights pass the limit of {most:,} weights in all "
                f"for the optimizer {optimizer.name}; use fewer networks or units.",
                "hidden",
            )
        if optimizer.uses_jacobian and (each > MOST_JACOBIAN_WEIGHTS or each * self.rows > MOST_JACOBIAN):
            raise UserError(
                f"{optimizer.label}, which the evidence needs too, cannot hold {each:,} weights on {self.rows:,} "
                f"rows (the limits are {MOST_JACOBIAN_WEIGHTS:,} weights, and {MOST_JACOBIAN:,} weights × rows); "
                "use fewer units, or another optimizer and method.",
                "optimizer",
            )
        self.check_memory(optimizer)


def architecture_of(model: ModelSettings, inputs: int, targets: int, likelihood: Likelihood = GAUSSIAN) -> Architecture:
    output = likelihood.output_activation(model.output_activation)
    return Architecture(inputs, model.hidden or HIDDEN, targets, model.activation, output)


def committee_ceiling(settings: Settings, rows: int, inputs: int, targets: int) -> int:
    """Return the epoch ceiling of a committee that does not stop early, before it is made."""
    model = settings.model
    size = PopulationSize(architecture_of(model, inputs, targets), settings.regularization.networks or COMMITTEE, rows)
    return model.epochs or size.ceiling(model.chosen_optimizer or size.best_optimizer())
