"""Every setting, declared once. The panels, the command's flags, the session and the manual read it here."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cache
from numbers import Real
from types import NoneType, UnionType
from typing import Any, cast, get_args, get_origin, get_type_hints

from wdgui.errors import UserError
from wdgui.stages import check_ends, given_start, stages_text

METHODS = {
    "auto": "Auto",
    "estimate": "Quick estimate of λ",
    "trace": "Trace: try 16 values of λ",
    "evidence": "Bayesian evidence",
    "fixed": "Fixed λ",
    "schedule": "Scheduled decay",
    "early-stopping": "Early stopping, no decay",
}
OPTIMIZERS = {
    "auto": "Automatic",
    "rprop": "RPROP (iRprop⁻)",
    "rprop-1993": "RPROP (1993 rule)",
    "bfgs": "BFGS",
    "lbfgs": "L-BFGS",
    "lm": "Levenberg–Marquardt",
    "adam": "Adam",
    "sgd": "Backpropagation (SGD)",
}
BATCH_OPTIMIZERS = ("adam", "sgd")
ACTIVATIONS = {"tanh": "tanh", "sigmoid": "sigmoid", "relu": "ReLU"}
SPLITS = {"auto": "Automatic", "random": "At random", "last": "The last rows"}


@dataclass(frozen=True)
class Setting:
    """The declaration of one setting. `name`, `default`, `type` and `many` come from its dataclass field."""

    label: str
    help: str
    low: float | None = None
    high: float | None = None
    choices: dict[str, str] | None = None  # value: label
    refers_to: str = ""  # "column", "file" or "stages"
    checked: Callable[[Any], str] = str  # turns a value into the text that is kept, or refuses it
    methods: tuple[str, ...] = ()  # the methods that it applies to, where not to all
    advanced: bool = False
    flag: str = ""
    name: str = ""
    default: Any = None
    type: Any = str  # str, int or float
    many: bool = False  # a tuple of that type

    def applies_to(self, method: str) -> bool:
        return not self.methods or method in self.methods

    def parse(self, value: Any) -> Any:
        """Return a value, typed or given in Python, in the declared type, or say what is wrong with it."""
        if value is None or (isinstance(value, str) and not value.strip()):
            return self.default
        if not self.many:
            return self._parse_one(value)
        if isinstance(value, str) and self.type is not str:
            value = value.replace(",", " ").split()
        items = [value] if isinstance(value, str | Real) else value
        return tuple(self._parse_one(item) for item in items) or self.default

    def _parse_one(self, value: Any) -> Any:
        if self.choices:
            choice = str(value).strip().lower()
            if choice not in self.choices:
                raise self._refusal("one of " + ", ".join(self.choices), value)
            return choice
        if self.type is str:
            return self.checked(value)
        try:
            number = float(value.replace("−", "-") if isinstance(value, str) else value)
        except (TypeError, ValueError):
            number = math.nan
        assert self.low is not None
        assert self.high is not None
        if not self.low <= number <= self.high or self.type(number) != number:
            kind = "a whole number" if self.type is int else "a number"
            raise self._refusal(f"{kind} from {self.low:.10g} to {self.high:.10g}", value)
        return self.type(number)

    def _refusal(self, expected: str, value: Any) -> UserError:
        return UserError(f'{self.label} must be {expected}, not "{value}".', self.name)


def declare(default: Any, label: str, help: str, **details: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(label, help, **details)})


@cache
def declarations(section: type) -> tuple[Setting, ...]:
    """Return the settings of DatasetSettings, ModelSettings or RegularizationSettings, in order."""
    found = []
    hints = get_type_hints(section)
    for member in fields(section):
        hint = hints[member.name]
        many = get_origin(hint) is tuple
        if many or isinstance(hint, UnionType):
            hint = next(part for part in get_args(hint) if part is not NoneType)
        setting = member.metadata["setting"]
        flag = setting.flag or "--" + member.name.strip("_").replace("_", "-")
        found.append(replace(setting, name=member.name, default=member.default, type=hint, many=many, flag=flag))
    return tuple(found)


class Section:
    """A group of settings, each parsed and checked as the group is made."""

    def __post_init__(self) -> None:
        for setting in declarations(cast(type, type(self))):
            object.__setattr__(self, setting.name, setting.parse(getattr(self, setting.name)))


@dataclass(frozen=True)
class DatasetSettings(Section):
    target: tuple[str, ...] = declare((), "Target", "A column to predict.", refers_to="column")
    inputs: tuple[str, ...] = declare(
        (),
        "Inputs",
        "A column to predict from. By default, every other usable column.",
        refers_to="column",
        flag="--input",
    )
    ignore: tuple[str, ...] = declare((), "Ignore", "A column to leave out of the inputs.", refers_to="column")
    lags: int = declare(
        0,
        "Lags",
        "For a series: predict from this many past values of the target and of each input.",
        low=0,
        high=1000,
    )
    horizon: int = declare(1, "Horizon", "With lags: how many steps ahead the target lies.", low=1, high=10_000)
    split: str = declare(
        "auto",
        "Test rows",
        "Which rows are held out for the test. Automatic takes the last rows of a series, else random ones.",
        choices=SPLITS,
    )
    test_share: float | None = declare(
        None,
        "Test share",
        "The share of the rows held out for the test; 0 for no test. "
        "By default 0.2, or five outer folds where that would leave under 30 test rows.",
        low=0,
        high=0.9,
    )
    test_last: int | None = declare(
        None, "Test on last", "Hold out exactly this many rows at the end.", low=1, high=1e9, advanced=True
    )
    test: str = declare(
        "",
        "Test file",
        "Test on this second file, and train on all of the first.",
        refers_to="file",
        advanced=True,
    )
    group: str = declare(
        "",
        "Group",
        "Rows with the same value in this column (a specimen, a day) stay on one side of every split.",
        refers_to="column",
    )


@dataclass(frozen=True)
class ModelSettings(Section):
    hidden: tuple[int, ...] = declare(
        (),
        "Hidden units",
        "The units in each hidden layer, such as 8 or 9,9,9. By default Auto chooses; other methods take 8.",
        low=1,
        high=1024,
    )
    activation: str = declare("tanh", "Activation", "The function of the hidden units.", choices=ACTIVATIONS)
    optimizer: str = declare(
        "auto",
        "Optimizer",
        "The rule that updates the weights. Automatic goes by the size of the problem.",
        choices=OPTIMIZERS,
    )
    epochs: int | None = declare(
        None,
        "Epoch ceiling",
        "No network trains for longer. By default it follows from the size of the job.",
        low=1,
        high=1e9,
        advanced=True,
    )
    tolerance: float | None = declare(
        None,
        "Tolerance",
        "A network has converged when its error changes by less than this for each unit that its weights move. "
        "By default 1e-5, and 1e-8 for Auto; 0 turns the check off.",
        low=0,
        high=1,
        advanced=True,
    )
    batch_size: int | None = declare(
        None,
        "Batch size",
        "For Adam and SGD: the most rows in an update; 1 updates after each row. By default 512.",
        low=1,
        high=1e9,
        advanced=True,
    )
    learning_rate: float | None = declare(
        None,
        "Learning rate",
        "η, for Adam (where it is the first rate; by default 0.01) and SGD (0.03).",
        low=1e-12,
        high=100,
        advanced=True,
    )
    momentum: float = declare(
        0.0,
        "Momentum",
        "For SGD: the share of each update that is repeated in the next.",
        low=0,
        high=0.9999,
        advanced=True,
    )
    scaling: str = declare(
        "standard",
        "Scaling",
        "How inputs and targets are scaled: to mean 0 and standard deviation 1, or to the range 0 to 1.",
        choices={"standard": "Standardise", "unit": "From 0 to 1"},
        advanced=True,
    )
    output_activation: str = declare(
        "linear",
        "Output",
        "The function of the output units. A sigmoid needs scaling from 0 to 1.",
        choices={"linear": "linear", "sigmoid": "sigmoid"},
        advanced=True,
    )
    seed: int = declare(
        0,
        "Seed",
        "Decides the first weights and the validation rows, but not the test rows.",
        low=0,
        high=2**32 - 1,
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("batch_size", "learning_rate"):
            if getattr(self, name) and self.optimizer not in ("auto", *BATCH_OPTIMIZERS):
                raise UserError(f"{ALL_SETTINGS[name].label} needs the optimizer adam or sgd.", name)
        if self.momentum and self.optimizer != "sgd":
            raise UserError("Momentum needs the optimizer sgd.", "momentum")
        if self.output_activation == "sigmoid" and self.scaling != "unit":
            raise UserError("A sigmoid output lies between 0 and 1, so it needs the scaling unit.", "scaling")

    @property
    def chosen_optimizer(self) -> str:
        """Return the optimizer that the user named or, by a batch size or a rate, implied; or else "auto"."""
        return "adam" if self.optimizer == "auto" and (self.batch_size or self.learning_rate) else self.optimizer


@dataclass(frozen=True)
class RegularizationSettings(Section):
    method: str = declare("auto", "Method", "How the weight decay λ is chosen.", choices=METHODS)
    lambda_: float | None = declare(
        None,
        "λ",
        "The weight decay, such as 0.001: more gives a smoother fit. "
        "By default Auto chooses it, Fixed λ takes 0.002, and a schedule starts from the quick estimate.",
        low=0,
        high=1e6,
        methods=("fixed", "auto", "schedule"),
    )
    networks: int | None = declare(
        None,
        "Networks",
        "How many networks give the quick estimate (by default 100), train at each λ of a trace (10), "
        "or otherwise are averaged.",
        low=1,
        high=10_000,
    )
    effort: str = declare(
        "standard",
        "Effort",
        "Quick trains a quarter as long as Standard, and Thorough four times as long.",
        choices={"quick": "Quick", "standard": "Standard", "thorough": "Thorough"},
        methods=("auto",),
    )
    validation_share: float = declare(
        0.1,
        "Validation share",
        "The share of the training rows that each network holds out to measure its own error.",
        low=0.01,
        high=0.5,
        methods=tuple(method for method in METHODS if method != "auto"),
        advanced=True,
    )
    patience: int = declare(
        100,
        "Patience",
        "Early stopping ends a network after this many epochs without a lower validation error.",
        low=1,
        high=1e9,
        methods=("auto", "estimate", "trace", "early-stopping"),
        advanced=True,
    )
    stages: str = declare(
        "",
        "Stages",
        "For each stage: the epoch of its first check, the epochs between checks, and the ratio by which a check "
        'lowers λ, such as "100,50,0.9; 1000,200,0.95". By default they are scaled to the epoch ceiling; '
        '"slides" gives the published table, with its λ and floor.',
        refers_to="stages",
        checked=stages_text,
        methods=("schedule",),
    )
    trigger: str = declare(
        "stall",
        "Lower λ",
        "Whether a check lowers λ only if the weights have not grown since the last one, or always.",
        choices={"stall": "When ‖W‖ stalls", "always": "At every check"},
        methods=("schedule",),
    )
    floor: float | None = declare(
        None,
        "Floor",
        "λ goes no lower than this. By default, a thousandth of where it starts.",
        low=0,
        high=1e6,
        methods=("schedule",),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for setting in declarations(RegularizationSettings):
            if not setting.applies_to(self.method) and getattr(self, setting.name) != setting.default:
                methods = " or ".join(setting.methods)
                raise UserError(
                    f"{setting.label} has no effect on the method {self.method}; "
                    f"leave it out or choose the method {methods}.",
                    setting.name,
                )
        if self.method == "schedule":
            check_ends(given_start(self.stages, self.lambda_), self.floor)


SECTIONS = (DatasetSettings, ModelSettings, RegularizationSettings)
ALL_SETTINGS = {setting.name: setting for section in SECTIONS for setting in declarations(section)}


@dataclass(frozen=True)
class Settings:
    """All that decides a run, apart from the data."""

    dataset: DatasetSettings = DatasetSettings()
    model: ModelSettings = ModelSettings()
    regularization: RegularizationSettings = RegularizationSettings()

    def __post_init__(self) -> None:
        if self.regularization.method == "evidence" and self.model.chosen_optimizer not in ("auto", "lm"):
            raise UserError(
                "The evidence needs the curvature that Levenberg–Marquardt computes; "
                "choose the optimizer lm, or another method.",
                "optimizer",
            )

    @classmethod
    def of(cls, **values: Any) -> "Settings":
        """Sort named values, such as `target="y", hidden=8`, into their sections."""
        for name in values.keys() - ALL_SETTINGS.keys():
            raise UserError(f'There is no setting "{name}"; there are {", ".join(ALL_SETTINGS)}.')
        sections: list[Any] = [
            section(**{s.name: values[s.name] for s in declarations(section) if s.name in values})
            for section in SECTIONS
        ]
        return cls(*sections)

    def values(self) -> dict[str, Any]:
        """Return what `of` takes."""
        return vars(self.dataset) | vars(self.model) | vars(self.regularization)
