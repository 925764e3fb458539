"""Cross-validating the simple models, which are both Auto's candidates and the baselines beside its error."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wdgui.data.samples import Samples
from wdgui.model.likelihoods import Likelihood
from wdgui.model.members import MEMBERS, DirectFit
from wdgui.model.statistics import chance_gain

REACH = 4  # of a choice between two orders
PATIENCE = 2  # orders without a gain, since a symmetric curve gains only from every second degree


@dataclass(frozen=True, eq=False)
class SimpleCandidate:
    """A kind of member at one order, with its out-of-fold predictions of the testable rows, and their error."""

    kind: type[DirectFit]
    order: int
    predictions: np.ndarray
    error: float

    @classmethod
    def of(
        cls, kind: type[DirectFit], likelihood: Likelihood, samples: Samples, folds: np.ndarray, order: int = 0
    ) -> "SimpleCandidate":
        return next(cls.of_orders(kind, likelihood, samples, folds, [order]))

    @classmethod
    def of_orders(
        cls, kind: type[DirectFit], likelihood: Likelihood, samples: Samples, folds: np.ndarray, orders: Sequence[int]
    ) -> Iterator["SimpleCandidate"]:
        """Yield one for each order, as it is asked for."""
        for order, by_fold in zip(orders, kind.cross_validate(likelihood, samples, folds, orders), strict=False):
            predictions = np.empty_like(samples.targets)
            for fold, own in zip(folds, by_fold, strict=True):
                predictions[fold] = own
            predictions = predictions[samples.grouping.testable]
            error = likelihood.mean_error(predictions, samples.validation_targets, samples.validation_weights)
            yield cls(kind, order, predictions, error)

    def fit(self, likelihood: Likelihood, samples: Samples) -> DirectFit:
        return self.kind.fit(likelihood, samples.inputs, samples.targets, samples.weights, self.order)


def simple_candidates(likelihood: Likelihood, samples: Samples, folds: np.ndarray) -> list[SimpleCandidate]:
    """Return each kind that suits the table, at its best order. The best comes first, or a simpler one as good."""
    found: list[SimpleCandidate] = []
    distinct = min(len(np.unique(samples.grouping.groups[~fold])) for fold in folds)
    gain = chance_gain(samples.validation_groups, REACH)
    for kind in (each for each in MEMBERS if issubclass(each, DirectFit)):
        best, misses = None, 0
        orders = [
            each for each in kind.orders(distinct, samples.inputs.shape[1]) if not kind.swings(samples.inputs, each)
        ]
        for candidate in SimpleCandidate.of_orders(kind, likelihood, samples, folds, orders):
            best, misses = (candidate, 0) if not best or gain * candidate.error < best.error else (best, misses + 1)
            if misses == PATIENCE:
                break
        if best:
            found.insert(0 if found and gain * best.error < found[0].error else len(found), best)
    return found
