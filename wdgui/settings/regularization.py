"""How λ is chosen."""

from dataclasses import dataclass

from wdgui.errors import UserError
from wdgui.settings import conditions
from wdgui.settings.declaration import Section, declarations, declare
from wdgui.settings.offers import METHODS, Method, methods_taking
from wdgui.settings.stages import check_ends, given_start, stages_text


@dataclass(frozen=True)
class RegularizationSettings(Section):
    method: str = declare(
        "auto",
        "Method",
        "How to choose the weight decay λ, the penalty on large weights that keeps the fit from following noise. "
        "Auto chooses it, and the size of the network, by cross-validation.",
        choices={name: method.label for name, method in METHODS.items()},
    )
    lambda_: float | None = declare(
        None,
        "λ",
        "The weight decay, such as 0.001: more gives a smoother fit. "
        "By default Auto chooses it, Fixed λ takes 0.002, and a schedule estimates it.",
        low=0,
        high=1e6,
        methods=methods_taking("lambda_"),
        advanced=True,
        usual=conditions.unless_the_method_chooses_all,
    )
    networks: int | None = declare(
        None,
        "Networks",
        "How many networks give the quick estimate (by default 100), train at each λ of a trace (10), "
        "or otherwise are averaged.",
        low=1,
        high=10_000,
        advanced=True,
    )
    effort: str = declare(
        "standard",
        "Effort",
        "Quick trains a quarter as long as Standard, and Thorough four times as long.",
        choices={"quick": "Quick", "standard": "Standard", "thorough": "Thorough"},
        methods=methods_taking("effort"),
    )
    validation_share: float = declare(
        0.1,
        "Validation share",
        "The share of the training rows that each network holds out to measure its own error.",
        low=0.01,
        high=0.5,
        methods=methods_taking("validation_share"),
        advanced=True,
    )
    patience: int = declare(
        100,
        "Patience",
        "Early stopping ends a network after this many epochs without a lower validation error.",
        low=1,
        high=1e9,
        methods=methods_taking("patience"),
        advanced=True,
    )
    stages: str = declare(
        "",
        "Stages",
        "For each stage: the epoch of its first check, the epochs between checks, and the ratio by which a check "
        'lowers λ, such as "100,50,0.9; 1000,200,0.95". Without them, checks are scaled to the epoch ceiling; '
        '"slides" gives the published table, with its λ and floor.',
        refers_to="stages",
        checked=stages_text,
        methods=methods_taking("stages"),
        advanced=True,
    )
    trigger: str = declare(
        "auto",
        "Lower λ",
        "Whether a check lowers λ only if the weights have not grown since the last one, or always. Automatic is the "
        "first if stages or a λ are given; otherwise λ follows the noise that the validation error shows.",
        choices={"auto": "Automatic", "stall": "When ‖W‖ stalls", "always": "At every check"},
        methods=methods_taking("trigger"),
    )
    floor: float | None = declare(
        None,
        "Floor",
        "λ goes no lower than this. In stages it is by default a thousandth of where λ starts.",
        low=0,
        high=1e6,
        methods=methods_taking("floor"),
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
        if "stages" in self.traits.settings:
            check_ends(given_start(self.stages, self.lambda_), self.floor)

    @property
    def follows_noise(self) -> bool:
        """Tell whether a schedule is left to itself, and so takes λ from the noise and not from stages."""
        return self.trigger == "auto" and not self.stages and self.lambda_ is None

    @property
    def traits(self) -> Method:
        return METHODS[self.method]
