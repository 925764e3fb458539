"""The steps that all methods share: making a population, training it, and keeping its networks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from threading import Event
from typing import Any, Self

import numpy as np

from wdgui.data.samples import Samples
from wdgui.data.splits.grouping import Sampling
from wdgui.engine.callbacks import NEVER, Callback, Convergence, EarlyStopping, Networks, Outcome
from wdgui.engine.loop import State
from wdgui.engine.objective import Point
from wdgui.engine.population import Population, first_weights, restored, unmeasured
from wdgui.errors import UserError
from wdgui.jobs import Job
from wdgui.methods.sizes import PopulationSize, architecture_of
from wdgui.model.likelihoods import GAUSSIAN, Likelihood
from wdgui.model.members import Committee, Member
from wdgui.model.network import Architecture
from wdgui.run.ending import Choice, Stop, StopReason, Stops
from wdgui.run.history import History, Progress
from wdgui.run.record import Run, Training
from wdgui.settings import OPTIMIZERS, Settings
from wdgui.settings.offers import Optimizer

Fit = tuple[tuple[Member, ...], Training]
Verdict = tuple[Point, float, Choice]  # the weights to keep, their λ, and how it came about

TOLERANCE = 1e-5
MOST_PAUSES = 1000


@dataclass
class Monitor:
    """What all stages of a method share with its caller."""

    stop: Event
    history: History  # grows as the method goes
    interim: Callable[[], Fit] | None = None  # the fit so far, while a method that can be continued is under way


@dataclass(frozen=True)
class Trainer:
    """Trains networks on its samples, which hold no test row."""

    samples: Samples
    settings: Settings
    monitor: Monitor
    rng: np.random.Generator
    likelihood: Likelihood = GAUSSIAN
    earlier: Run | None = None  # the run that is being continued
    total: int | None = None  # its new ceiling; horizons go on following the settings

    def on_rows(self, rows: np.ndarray) -> Self:
        return replace(self, samples=self.samples.take(rows))

    def on_inputs(self, inputs: np.ndarray) -> Self:
        return replace(self, samples=replace(self.samples, inputs=inputs))

    def with_model(self, **changes: Any) -> Self:
        """Return a trainer with other settings of the model."""
        return replace(self, settings=replace(self.settings, model=replace(self.settings.model, **changes)))

    def unseen(self) -> Self:
        """Return a trainer whose curves stay out of the history."""
        return replace(self, monitor=replace(self.monitor))

    @property
    def stopped(self) -> bool:
        return self.monitor.stop.is_set()

    @property
    def history(self) -> History:
        return self.monitor.history

    def record(self, **parts: Any) -> None:
        """Replace parts of the history."""
        self.monitor.history = replace(self.history, **parts)

    def architecture(self) -> Architecture:
        inputs, targets = self.samples.inputs, self.samples.targets
        return architecture_of(self.settings.model, inputs.shape[1], targets.shape[1], self.likelihood)

    def error_of(self, predictions: np.ndarray) -> float:
        """Return the mean error of predictions for the samples' `validation_targets`."""
        return self.likelihood.mean_error(predictions, self.samples.validation_targets, self.samples.validation_weights)

    def folds(self, count: int, share: float) -> np.ndarray:
        """Return [count, rows]: successive folds, each of about `share` of the groups."""
        return self.samples.grouping.hold_out(count, share, self.rng, self.likelihood.strata(self.samples.targets))

    def hold_out(self, count: int, shuffled: bool = False) -> np.ndarray:
        """Return [count, rows]: the validation rows of each network; blocks of a series, unless `shuffled`."""
        PopulationSize(self.architecture(), count, len(self.samples)).check_memory()
        share = self.settings.regularization.validation_share
        grouping = replace(self.samples.grouping, sampling=Sampling.RANDOM) if shuffled else self.samples.grouping
        return grouping.hold_out(count, share, self.rng, self.likelihood.strata(self.samples.targets))

    def optimizer_for(
        self, networks: int, preferred: Optimizer | None = None, architecture: Architecture | None = None
    ) -> Optimizer:
        """Return the user's optimizer, or else the preferred, or else the best for the size; refuse what cannot run.

        A method asks this about its later stages before it trains the first.
        """
        size = PopulationSize(architecture or self.architecture(), networks, len(self.samples))
        required = self.settings.regularization.traits.optimizer
        optimizer = self.settings.model.chosen_optimizer or preferred or required or size.best_optimizer()
        size.check(optimizer)
        return optimizer

    def populate(
        self,
        held_out: np.ndarray,
        decay: np.ndarray | float,
        *,
        patience: int = NEVER,
        weights: np.ndarray | None = None,
        architecture: Architecture | None = None,
        optimizer: Optimizer | None = None,
        groups: int = 1,
        precise: bool = False,
        more_callbacks: Callable[[Networks], tuple[Callback, ...]] = lambda networks: (),
    ) -> Population:
        """Make a network for each row of `held_out`, with random weights unless they are given.

        The user's optimizer goes before `optimizer`, and without either it is chosen from the sizes.
        `precise` asks for float64.
        """
        model, architecture = self.settings.model, architecture or self.architecture()
        size = PopulationSize(architecture, len(held_out), len(self.samples))
        preferred = optimizer or (None if patience == NEVER else size.stopping_optimizer())
        optimizer = self.optimizer_for(len(held_out), preferred, architecture)
        optimizer = OPTIMIZERS[self.earlier.training.optimizer] if self.earlier else optimizer
        weights = first_weights(architecture, len(held_out), self.rng) if weights is None else weights
        precise = precise or optimizer.uses_jacobian or (optimizer.tiny_shrinkage and bool(np.any(decay)))
        networks = unmeasured(weights.astype(np.float64 if precise else np.float32), decay)
        point = networks.point
        tolerance = TOLERANCE if model.tolerance is None else model.tolerance
        callbacks = (EarlyStopping.init(point, patience), Convergence.init(point, tolerance))
        options, batch_size = {}, 0
        if optimizer.on_batches:
            horizon = model.epochs or size.ceiling(optimizer)
            rate = model.learning_rate or optimizer.rate
            options = {"rate": rate, "momentum": model.momentum, "horizon": horizon}
            batch_size = model.batch_size or optimizer.batch_size
        rule = optimizer.load().init(point.weights, **options)
        state = State(networks, rule, (*callbacks, *more_callbacks(networks)))
        if self.earlier:
            state = restored(state, self.earlier.training.state)
        rows = self.samples.inputs, self.samples.targets, ~held_out, held_out
        inputs = size.padded(optimizer, model.epochs).inputs
        return Population(architecture, *rows, state, groups, batch_size, self.likelihood, self.samples.weights, inputs)

    def ceiling(self, population: Population) -> int:
        size = PopulationSize(population.architecture, len(population.running), len(self.samples))
        stored = self.earlier.training.ceiling if self.earlier else None
        return self.total or stored or self.settings.model.epochs or size.ceiling(population.optimizer)

    def train(
        self,
        population: Population,
        name: str,
        span: tuple[float, float] = (0, 1),
        watch: Callable[[Population], None] = lambda population: None,
        pause_every: int | None = None,
    ) -> Job[None]:
        """Train until the networks end or the user stops them, as the part `span` of the whole job.

        `watch` sees the population after each chunk, and may add to the history. For what it records not
        to depend on the clock, give `pause_every`: chunks then end at each multiple of that epoch.
        """
        ceiling, earlier = self.ceiling(population), self.history.curves
        stops = [*range(pause_every or ceiling, ceiling, pause_every or ceiling)[:MOST_PAUSES], ceiling]
        for _ in chain.from_iterable(map(population.train, stops)):
            self.record(curves=(*earlier, population.recorder.curve(name)))
            watch(population)
            done = np.where(population.running, population.epoch / ceiling, 1).mean()
            yield Progress(name, float(span[0] + done * (span[1] - span[0])), self.history)
            if self.stopped:
                break
        if not population.not_diverged.any():
            raise UserError("Every network diverged; try a larger λ, a lower rate or another optimizer.", "optimizer")

    def train_and_keep(
        self,
        population: Population,
        name: str,
        verdict: Callable[[], Verdict],
        span: tuple[float, float] = (0, 1),
        watch: Callable[[Population], None] = lambda population: None,
    ) -> Job[Fit]:
        """Be a method's last stage, which can be checkpointed and continued. `verdict` may be asked at any epoch."""
        if self.earlier:
            self.monitor.history = replace(self.earlier.history, curves=self.earlier.history.curves[:-1])
            population.recorder.restore(self.earlier.history.curves[-1])
        if self.earlier and not (population.running.any() and population.epoch < self.ceiling(population)):
            self.monitor.history = self.earlier.history  # only its outer folds are left
        else:
            self.monitor.interim = lambda: self.keep(population, *verdict(), predict=False)
            try:
                yield from self.train(population, name, span, watch)
            finally:
                self.monitor.interim = None  # it would keep the rows alive, in a cycle
        return self.keep(population, *verdict())

    def why_stopped(self, population: Population, members: np.ndarray | slice = slice(None)) -> Stops:
        outcome = population.state.networks.outcome[members]
        by_user = self.stopped and population.epoch < self.ceiling(population)
        reasons = {
            Outcome.CONVERGED: StopReason.CONVERGED,
            Outcome.EARLY_STOP: StopReason.EARLY_STOP,
            Outcome.RUNNING: StopReason.USER if by_user else StopReason.CEILING,
            Outcome.OUTRANKED: StopReason.OUTRANKED,
            Outcome.DIVERGED: StopReason.DIVERGED,
        }
        return tuple(Stop(reason, count) for kind, reason in reasons.items() if (count := int((outcome == kind).sum())))

    def keep(
        self,
        population: Population,
        point: Point,
        lambda_: float,
        choice: Choice,
        members: np.ndarray | None = None,
        predict: bool = True,
    ) -> Fit:
        """Make a committee of the weights at `point`: of those among `members`, or all, that did not diverge."""
        members = np.arange(len(population.held_out)) if members is None else members
        kept, architecture = members[population.not_diverged[members]], population.architecture
        committee = Committee(architecture, point.weights[kept])
        held_out = population.held_out[kept]
        training = Training(
            lambda_=lambda_,
            choice=choice,
            networks=len(population.held_out),
            epochs=population.epoch,
            stops=self.why_stopped(population, members),
            validation_error=float(2 * point.validation[kept].mean() / population.error_divisor),
            held_out=held_out,
            predictions=committee.out_of_fold(self.samples.inputs, held_out) if predict else np.empty(0),
            state=population.named_state(),
            optimizer=population.optimizer.name,
            ceiling=self.ceiling(population),
            total=self.total,
        )
        return (committee,), training
