"""What a method is given, and the steps that all methods share. Test rows never reach it."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from threading import Event
from typing import TypeVar

import numpy as np

from wdgui.data.splits import hold_out
from wdgui.engine.callbacks import NEVER, Convergence, EarlyStopping, Outcome
from wdgui.engine.loop import State
from wdgui.engine.objective import Point
from wdgui.engine.population import Population, first_weights, unmeasured
from wdgui.engine.rules import RULES
from wdgui.errors import UserError
from wdgui.model.committee import Committee
from wdgui.model.network import Architecture
from wdgui.run.history import History, Progress
from wdgui.run.record import Training
from wdgui.settings import Settings

Result = TypeVar("Result")
Steps = Generator[Progress, None, Result]
Fit = tuple[Committee, Training]

STOPPED = "stopped by the user"
HIDDEN = (8,)
COMMITTEE = 10
WORK = 1e11  # weights × rows × networks × epochs in one stage: a few seconds on two cores
FEWEST_EPOCHS, MOST_EPOCHS = 500, 20_000
MOST_WEIGHTS = 50_000_000  # in a population


@dataclass
class Task:
    """Standardised training rows and the settings. `history` grows as the method goes."""

    inputs: np.ndarray
    targets: np.ndarray
    bundles: np.ndarray
    ordered: bool
    settings: Settings
    stop: Event
    history: History
    rng: np.random.Generator

    def architecture(self) -> Architecture:
        model = self.settings.model
        return Architecture(self.inputs.shape[1], model.hidden or HIDDEN, self.targets.shape[1], model.activation)

    def hold_out(self, count: int, shuffled: bool = False) -> np.ndarray:
        """Return [count, rows]: the validation rows of each network; blocks of a series, unless `shuffled`."""
        share = self.settings.regularization.validation_share
        return hold_out(self.bundles, self.ordered and not shuffled, count, share, self.rng)

    def populate(
        self, held_out: np.ndarray, decay: float, patience: int = NEVER, weights: np.ndarray | None = None
    ) -> Population:
        """Make a network for each row of `held_out`, with random weights unless they are given."""
        architecture, model = self.architecture(), self.settings.model
        if architecture.size * len(held_out) > MOST_WEIGHTS:
            raise UserError(
                f"{len(held_out):,} networks of {architecture.size:,} weights pass the limit of "
                f"{MOST_WEIGHTS:,} weights in all; use fewer networks or units.",
                "hidden",
            )
        weights = first_weights(architecture, len(held_out), self.rng) if weights is None else weights
        networks = unmeasured(weights.astype(np.float32), decay)
        point = networks.point
        callbacks = (EarlyStopping.init(point, patience), Convergence.init(point, model.tolerance))
        state = State(networks, RULES[model.optimizer].init(point.weights), callbacks)
        return Population(architecture, self.inputs, self.targets, ~held_out, held_out, state)

    def ceiling(self, population: Population) -> int:
        work = population.state.networks.decay.size * len(self.inputs)
        return self.settings.model.epochs or int(np.clip(round(WORK / work, -2), FEWEST_EPOCHS, MOST_EPOCHS))

    def train(
        self,
        population: Population,
        name: str,
        span: tuple[float, float] = (0, 1),
        watch: Callable[[Population], None] = lambda population: None,
    ) -> Steps[None]:
        """Train until the networks end or the user stops them, as the part `span` of the whole job.

        `watch` sees the population after each chunk, and may add to the history.
        """
        ceiling, earlier = self.ceiling(population), self.history.curves
        for _ in population.train(ceiling):
            self.history = replace(self.history, curves=(*earlier, population.recorder.curve(name)))
            watch(population)
            done = np.where(population.running, population.epoch / ceiling, 1).mean()
            yield Progress(name, float(span[0] + done * (span[1] - span[0])), self.history)
            if self.stop.is_set():
                break
        if not sound(population).any():
            raise UserError("Every network diverged; try a larger λ or another activation.", "activation")

    def why_stopped(self, population: Population) -> str:
        outcome = population.state.networks.outcome
        stopped_by_user = self.stop.is_set() and population.epoch < self.ceiling(population)
        words = {
            Outcome.CONVERGED: "converged",
            Outcome.EARLY_STOP: "stopped early at the lowest validation error",
            Outcome.RUNNING: STOPPED if stopped_by_user else "reached the epoch ceiling",
            Outcome.DIVERGED: "diverged (left out)",
        }
        counts = {text: int((outcome == kind).sum()) for kind, text in words.items()}
        return ", ".join(text if n == len(outcome) else f"{n} {text}" for text, n in counts.items() if n)

    def keep(
        self,
        population: Population,
        point: Point,
        held_out: np.ndarray,
        lambda_: float,
        choice: str,
        members: np.ndarray | None = None,
    ) -> Fit:
        """Make a committee of the weights at `point`: of `members`, or of all networks that did not diverge."""
        kept, architecture = sound(population) if members is None else members, population.architecture
        training = Training(
            lambda_=lambda_,
            choice=choice,
            networks=len(held_out),
            epochs=population.epoch,
            stopped=self.why_stopped(population),
            validation_error=float(2 * point.validation[kept].mean() / architecture.outputs),
            held_out=held_out[kept],
            state=population.named_state(),
        )
        return Committee(architecture, point.weights[kept]), training


def sound(population: Population) -> np.ndarray:
    return population.state.networks.outcome != Outcome.DIVERGED


def best_point(population: Population) -> Point:
    """Return each network's point of lowest validation error."""
    return next(c.best for c in population.state.callbacks if isinstance(c, EarlyStopping))
