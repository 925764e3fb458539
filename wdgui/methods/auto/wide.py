"""Auto's race of wide networks: a short cycle of the rate chooses their features, and a longer one their λ."""

import math
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from wdgui.engine.population import Population
from wdgui.jobs import Job
from wdgui.methods.auto.entrants import ENTRANTS, decay_factors, warp_for
from wdgui.methods.auto.plan import TUNINGS, WidePlan
from wdgui.methods.auto.search import Candidate
from wdgui.methods.estimate import sample_rows
from wdgui.methods.trainer import Trainer
from wdgui.model.members import WideCommittee
from wdgui.model.members.wide import WideArchitecture
from wdgui.model.network import SILU
from wdgui.settings.offers import ADAMW, Optimizer

MOST_ROWS = 60_000
FEATURES, MOST_FEATURES = 8, 256  # of each input, and of all
NEARBY = (0.5, 2.5)  # times the leader's λ
HOPELESS = 2.0  # times the error of the other candidates, after the heat
STILL_FALLING = 0.93  # the error after the long cycle, over that after the heat
HALF_TRUSTED = 200  # rows: on fewer, a pair says little about the gain of averaging
NAME, STAGE = "Wide networks", "Cross-validation of wide networks"

_mean_error = attrgetter("mean_error")

Start = tuple[float, np.ndarray]  # λ, and weights [networks, weights]


def race(
    whole: Trainer, plan: WidePlan, rows: np.ndarray, folds: np.ndarray, to_beat: float, span: tuple[float, float]
) -> Job[list[Candidate]]:
    """Return candidates, judged in the `folds` of the searched `rows`; none if all are far behind `to_beat`."""
    search = WideSearch.of(whole, plan, rows, folds)
    if plan.entrants == 1:
        return (yield from search.cycle(search.starts(), plan.cycle, span))
    middle = span[0] + (span[1] - span[0]) / 3
    heat = yield from search.cycle(search.starts(), plan.heat, (span[0], middle))
    leader = min(heat, key=_mean_error)
    if not leader.mean_error < HOPELESS * to_beat:
        return []
    if whole.stopped or leader.mean_error > plan.promising * to_beat:
        return [leader]
    starts = [(factor * leader.lambda_, leader.committee.weights) for factor in NEARBY]
    if plan.patient and heat[0] is not leader:  # its fine detail takes longer than the heat to pay
        starts.append((heat[0].lambda_, heat[0].committee.weights))
    found = yield from search.cycle(starts, plan.cycle, (middle, span[1]))
    longer = search.epochs(plan.long_finish, search.all_rows)
    falling = STILL_FALLING * leader.mean_error
    found = [replace(each, last_cycle=longer) if each.mean_error < falling else each for each in found]
    return sorted([*heat, *found], key=_mean_error)[: plan.kept]


def compile_ahead(whole: Trainer, plan: WidePlan) -> None:
    """Their loop is the slowest to compile, so that is done while the small networks train."""
    if len(whole.samples) <= MOST_ROWS:
        shape, held_out = _shape(whole, plan), np.zeros((1, len(whole.samples)), bool)
        blank = np.zeros((1, shape.size))
        whole.populate(held_out, 0, weights=blank, architecture=shape, optimizer=_optimizer(plan)).compile_ahead()


def _shape(whole: Trainer, plan: WidePlan) -> WideArchitecture:
    usual = whole.architecture()
    features = int(np.clip(MOST_FEATURES // usual.inputs, 1, FEATURES))
    return WideArchitecture(usual.inputs, plan.hidden, usual.outputs, SILU, usual.output_activation, features)


def _optimizer(plan: WidePlan) -> Optimizer:
    return replace(ADAMW, batch_size=plan.batch_size, rate=plan.rate)


@dataclass(frozen=True, eq=False)
class WideSearch:
    """Each candidate has a network for each fold, and a second one for the first fold.

    Wide networks differ far more from one another than small ones, so one alone says too little of their mean. The
    pair shows how much averaging gains.
    """

    trainer: Trainer  # on all rows, or as many as a search needs
    held_out: np.ndarray  # [networks, the trainer's rows]
    judge: Trainer  # on the rows by which all of Auto's candidates are compared
    folds: np.ndarray  # of those
    shape: WideArchitecture
    plan: WidePlan
    all_rows: int

    @classmethod
    def of(cls, whole: Trainer, plan: WidePlan, rows: np.ndarray, folds: np.ndarray) -> "WideSearch":
        whole = replace(whole, rng=whole.rng.spawn(1)[0])
        pool, groups = np.union1d(rows, sample_rows(whole, MOST_ROWS)), whole.samples.grouping.groups
        held_out, shape = extended(folds, groups[rows], groups[pool]), _shape(whole, plan)
        held_out = np.vstack([held_out, held_out[:1]])
        return cls(whole.on_rows(pool), held_out, whole.on_rows(rows), folds, shape, plan, len(whole.samples))

    def starts(self) -> list[Start]:
        trainer, warp = self.trainer, warp_for(self.trainer.samples.inputs)
        return [
            (
                self.plan.decay * each.lambda_on(self.all_rows),
                each.first_weights(trainer, self.shape, warp, self.held_out),
            )
            for each in ENTRANTS[: self.plan.entrants]
        ]

    def cycle(self, starts: list[Start], length: float, span: tuple[float, float]) -> Job[list[Candidate]]:
        """Train from each start through one cycle of the rate, and return the candidates."""
        trainer = self.trainer.with_model(epochs=self.epochs(length, len(self.trainer.samples)))
        lambdas, weights = zip(*starts, strict=True)
        factors, earlier = np.tile(decay_factors(self.shape), (len(self.held_out), 1)), trainer.history.curves[:2]
        optimizer = _optimizer(self.plan)
        population = trainer.populate(
            np.tile(self.held_out, (len(starts), 1)),
            np.vstack([lambda_ * factors for lambda_ in lambdas]),
            weights=np.vstack(weights),
            architecture=self.shape,
            optimizer=optimizer,
            groups=len(starts),
        )

        def watch(population: Population) -> None:
            leader = population.point.validation.reshape(len(starts), -1).mean(axis=1).argmin()
            trainer.record(curves=(*earlier, population.recorder.curve(NAME, int(leader))))

        yield from trainer.train(population, STAGE, span, watch)
        found, last_cycle = [], self.epochs(self.plan.finish, self.all_rows)
        for group, members in enumerate(np.arange(len(population.running)).reshape(len(starts), -1)):
            committee = WideCommittee(self.shape, population.point.weights[members])
            predictions, gain = self._judged(committee)
            error = self.judge.error_of(predictions) if population.not_diverged[members].all() else np.inf
            curve = population.recorder.curve(NAME, group)
            candidate = Candidate(committee, predictions, error, lambdas[group], factors, curve, self.all_rows)
            found.append(replace(candidate, optimizer=optimizer, last_cycle=last_cycle, averaging_gain=gain))
        return found

    def epochs(self, length: float, rows: int) -> int:
        planned = math.ceil(length * self.plan.rows_met / rows)
        return min(planned, self.trainer.settings.model.epochs or planned)

    def _judged(self, committee: WideCommittee) -> tuple[np.ndarray, float]:
        """Return the out-of-fold predictions, and the share of their error that the networks' mean would lack."""
        each_fold, twin = np.split(committee.weights, [-1])
        predictions = replace(committee, weights=each_fold).out_of_fold(self.judge.samples.inputs, self.folds)
        samples, likelihood = self.trainer.samples, self.judge.likelihood
        samples = samples.take(np.flatnonzero(self.held_out[0] & samples.grouping.testable))
        pair = replace(committee, weights=np.vstack([each_fold[0], twin])).each_output(samples.inputs)
        one, other, both = (
            TUNINGS[likelihood.kind].average(likelihood.validation_errors(each, samples))
            for each in (*pair, pair.mean(axis=0))
        )
        # The mean of n networks keeps 1/n of their variance, so the pair's loses half of it.
        share = np.clip((1 - both / ((one + other) / 2 or 1)) * 2, 0, 1) * (1 - 1 / committee.count)
        trust = len(samples) / (len(samples) + HALF_TRUSTED)
        return predictions[self.judge.samples.grouping.testable], float(np.nan_to_num(trust * share))


def extended(folds: np.ndarray, groups: np.ndarray, more: np.ndarray) -> np.ndarray:
    """Give each of `more` groups the fold of the next of `groups`. So groups, and blocks of a series, stay whole."""
    order = np.argsort(groups)
    return folds[:, order[np.minimum(np.searchsorted(groups[order], more), len(order) - 1)]]
