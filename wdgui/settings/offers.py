"""The methods and the optimizers, each declared once with its traits, so that no code asks for a name.

Their code loads TensorFlow, so here it is only named.
"""

import math
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Registered:
    """`name` is the setting's value, which sessions store. The code is `member` of `module`."""

    name: str
    label: str
    module: str
    member: str

    def load(self) -> Any:
        return getattr(import_module(self.module), self.member)


@dataclass(frozen=True)
class Optimizer(Registered):
    """An update rule. By default it keeps a few numbers for each weight, and works on all rows at once."""

    epochs: tuple[int, int] = (500, 20_000)  # the least and the most of a default ceiling
    on_batches: bool = False
    batch_size: int = 512
    rate: float | None = None  # if not the rule's own
    has_momentum: bool = False
    tiny_shrinkage: bool = False  # its decay in an update can be less than float32 can add to a weight
    vectors: int = 0  # of its history, each as long as the weights
    keeps_matrix: bool = False  # weights × weights
    uses_jacobian: bool = False  # rows × weights, in float64
    most_values: float = 50_000_000  # in a population: of weights, or of the matrices where it keeps them
    sharper: "Optimizer | None" = None  # what converges further on a small population
    in_a_paper: str = ""  # its name there, if that is not its label
    source: str = ""


@dataclass(frozen=True)
class Method(Registered):
    """A way to choose λ. `settings` are those of the regularization that it takes, beside `networks`."""

    settings: tuple[str, ...] = ("validation_share",)
    continuable: bool = False  # it ends in `Trainer.train_and_keep`
    optimizer: Optimizer | None = None  # the only one that it can use
    assumes_gaussian: bool = False
    chooses_all: bool = False  # also the network's size, the waveform steps, and how long to train
    heeds_validation: bool = True  # so that its validation error is optimistic
    lambdas: int = 1  # at which its last stage trains the networks
    most_networks: float = math.inf  # of that stage, at each λ


_RULES = "wdgui.engine.rules"
RPROP = Optimizer(
    "rprop",
    "RPROP (iRprop⁻)",
    f"{_RULES}.rprop",
    "Rprop",
    in_a_paper="iRprop⁻",
    source="Riedmiller and Braun, 1993; Igel and Hüsken, 2003",
)
RPROP_1993 = replace(
    RPROP,
    name="rprop-1993",
    label="RPROP (1993 rule)",
    member="Rprop1993",
    in_a_paper="RPROP",
    source="Riedmiller and Braun, 1993",
)
BFGS = Optimizer("bfgs", "BFGS", f"{_RULES}.bfgs", "Bfgs", (200, 2000), keeps_matrix=True, most_values=100_000_000)
LBFGS = Optimizer(
    "lbfgs",
    "L-BFGS",
    f"{_RULES}.lbfgs",
    "Lbfgs",
    (200, 1000),
    vectors=48,
    most_values=4_000_000,
    sharper=BFGS,
    source="Liu and Nocedal, 1989",
)
LM = Optimizer(
    "lm",
    "Levenberg–Marquardt",
    f"{_RULES}.levenberg_marquardt",
    "LevenbergMarquardt",
    (50, 500),
    uses_jacobian=True,
    source="Hagan and Menhaj, 1994",
)
ADAM = Optimizer("adam", "Adam", f"{_RULES}.adam", "Adam", (30, 2000), on_batches=True, source="Kingma and Ba, 2015")
SGD = Optimizer(
    "sgd",
    "Backpropagation (SGD)",
    f"{_RULES}.sgd",
    "Sgd",
    (30, 2000),
    on_batches=True,
    has_momentum=True,
    tiny_shrinkage=True,
    in_a_paper="stochastic gradient descent",
    source="Rumelhart et al., 1986",
)
OPTIMIZERS = {each.name: each for each in (RPROP, RPROP_1993, BFGS, LBFGS, LM, ADAM, SGD)}
# Only Auto's wide networks use it, since its λ is not that of the objective.
ADAMW = replace(ADAM, name="adamw", label="AdamW", member="AdamW", source="")
ALL_OPTIMIZERS = OPTIMIZERS | {ADAMW.name: ADAMW}

_STOPPING = ("validation_share", "patience")
_FIXED = ("validation_share", "lambda_")
_STAGED = (*_FIXED, "stages", "trigger", "floor")


def _method(name: str, label: str, settings: tuple[str, ...] = Method.settings, **traits: Any) -> Method:
    """Declare a method whose module and function bear its name."""
    code = name.replace("-", "_")
    return Method(name, label, f"wdgui.methods.{code}", code, settings, **traits)


_METHODS = (
    _method("auto", "Auto", ("lambda_", "effort", "patience"), chooses_all=True),
    _method("estimate", "Quick estimate of λ", _STOPPING, most_networks=10),
    _method("trace", "Trace: try 16 values of λ", _STOPPING, lambdas=16),
    _method("evidence", "Bayesian evidence", optimizer=LM, assumes_gaussian=True),
    _method("fixed", "Fixed λ", _FIXED, continuable=True, heeds_validation=False),
    _method("schedule", "Scheduled decay", _STAGED, continuable=True),
    _method("early-stopping", "Early stopping, no decay", _STOPPING, continuable=True),
)
METHODS = {each.name: each for each in _METHODS}


def methods_taking(setting: str) -> tuple[str, ...]:
    return tuple(name for name, method in METHODS.items() if setting in method.settings)
