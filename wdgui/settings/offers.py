"""The methods and the optimizers, each listed once. Their code loads TensorFlow, so here it is only named."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Offer:
    """`name` is the setting's value, which sessions store. The code is `member` of `module`."""

    name: str
    label: str
    module: str
    member: str

    def load(self) -> Any:
        return getattr(import_module(self.module), self.member)


@dataclass(frozen=True)
class Method(Offer):
    continuable: bool = False  # it ends in `Task.train_and_keep`


@dataclass(frozen=True)
class Optimizer(Offer):
    on_batches: bool = False


OFFERED_METHODS = (
    Method("auto", "Auto", "wdgui.methods.auto", "auto"),
    Method("estimate", "Quick estimate of λ", "wdgui.methods.estimate", "estimate"),
    Method("trace", "Trace: try 16 values of λ", "wdgui.methods.trace", "trace"),
    Method("evidence", "Bayesian evidence", "wdgui.methods.evidence", "evidence"),
    Method("fixed", "Fixed λ", "wdgui.methods.fixed", "fixed", continuable=True),
    Method("schedule", "Scheduled decay", "wdgui.methods.schedule", "schedule", continuable=True),
    Method(
        "early-stopping", "Early stopping, no decay", "wdgui.methods.early_stopping", "early_stopping", continuable=True
    ),
)
OFFERED_OPTIMIZERS = (
    Optimizer("rprop", "RPROP (iRprop⁻)", "wdgui.engine.rules.rprop", "Rprop"),
    Optimizer("rprop-1993", "RPROP (1993 rule)", "wdgui.engine.rules.rprop", "Rprop1993"),
    Optimizer("bfgs", "BFGS", "wdgui.engine.rules.bfgs", "Bfgs"),
    Optimizer("lbfgs", "L-BFGS", "wdgui.engine.rules.lbfgs", "Lbfgs"),
    Optimizer("lm", "Levenberg–Marquardt", "wdgui.engine.rules.levenberg_marquardt", "LevenbergMarquardt"),
    Optimizer("adam", "Adam", "wdgui.engine.rules.adam", "Adam", on_batches=True),
    Optimizer("sgd", "Backpropagation (SGD)", "wdgui.engine.rules.sgd", "Sgd", on_batches=True),
)

METHODS = {each.name: each.label for each in OFFERED_METHODS}
CONTINUABLE_METHODS = tuple(each.name for each in OFFERED_METHODS if each.continuable)
OPTIMIZERS = {"auto": "Automatic"} | {each.name: each.label for each in OFFERED_OPTIMIZERS}
BATCH_OPTIMIZERS = tuple(each.name for each in OFFERED_OPTIMIZERS if each.on_batches)
