"""The network, and how it is trained."""

from dataclasses import dataclass

from wdgui.errors import UserError
from wdgui.settings import conditions
from wdgui.settings.declaration import Section, declare
from wdgui.settings.offers import ADAM, OPTIMIZERS, Optimizer

ACTIVATIONS = {"tanh": "tanh", "sigmoid": "sigmoid", "relu": "ReLU"}
# The settings under which all rows count alike, as they stand.
PLAIN_LEAST_SQUARES = {"target_scale": "linear", "input_scale": "linear", "noise": "constant", "wild": "keep"}
SCALES = {"auto": "Automatic", "linear": "Linear", "log": "Logarithmic"}


@dataclass(frozen=True)
class ModelSettings(Section):
    hidden: tuple[int, ...] = declare(
        (),
        "Hidden units",
        "The units in each hidden layer, such as 8 or 9,9,9: more can follow a more intricate relation, and take "
        "longer. By default Auto chooses; other methods take 8.",
        low=1,
        high=1024,
    )
    activation: str = declare(
        "tanh",
        "Activation",
        "The curve that each hidden unit follows: tanh and sigmoid give smooth fits, and ReLU straight pieces.",
        choices=ACTIVATIONS,
        advanced=True,
    )
    target_scale: str = declare(
        "auto",
        "Target scale",
        "On a logarithmic scale errors count in per cent, and no prediction is zero or less. Automatic tries it "
        "for a target that spans decades.",
        choices=SCALES,
        applies=conditions.for_numbers,
        advanced=True,
    )
    input_scale: str = declare(
        "auto", "Input scale", "The scale of the positive inputs that span decades.", choices=SCALES, advanced=True
    )
    noise: str = declare(
        "auto",
        "Noise",
        "Where the noise varies, the noisier rows can count for less. An uncertainty column goes before this.",
        choices={"auto": "Automatic", "constant": "Constant", "varying": "Varying"},
        advanced=True,
        applies=conditions.for_numbers,
    )
    wild: str = declare(
        "auto",
        "Wild readings",
        "Readings of the target that lie far from their neighbours' fit. Automatic discounts them in training "
        "where that helps the other rows.",
        choices={"auto": "Automatic", "keep": "Keep", "discount": "Discount"},
        advanced=True,
        applies=conditions.for_numbers,
    )
    positive: str = declare(
        "",
        "Positive class",
        "The class that is sought. A row gets its label when its probability is over a threshold.",
        refers_to="class",
        advanced=True,
        applies=conditions.for_classes,
        unset="none",
    )
    false_rate: float | None = declare(
        None,
        "False rate",
        "The share of the other classes' rows that may be taken for the positive class, such as 0.001. "
        "It sets the threshold, on held-out training rows.",
        low=1e-12,
        high=0.99,
        advanced=True,
        applies=conditions.for_classes,
        unset="none",
    )
    threshold: float | None = declare(
        None,
        "Threshold",
        "In place of a false rate: the probability over which a row is of the positive class. By default 0.5.",
        low=0,
        high=1,
        advanced=True,
        applies=conditions.for_classes,
    )
    optimizer: str = declare(
        "auto",
        "Optimizer",
        "The algorithm that adjusts the weights to lower the error. Automatic goes by the size of the problem.",
        choices={"auto": "Automatic"} | {name: optimizer.label for name, optimizer in OPTIMIZERS.items()},
        advanced=True,
    )
    epochs: int | None = declare(
        None,
        "Epoch ceiling",
        "The most passes through the training rows. By default it follows from the size of the job.",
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
        applies=conditions.on_batches,
    )
    learning_rate: float | None = declare(
        None,
        "Learning rate",
        "The step size η, for Adam (its first; by default 0.01) and SGD (0.03). Lower it if the error jumps.",
        low=1e-12,
        high=100,
        advanced=True,
        applies=conditions.on_batches,
    )
    momentum: float = declare(
        0.0,
        "Momentum",
        "For SGD: the share of each update that is repeated in the next.",
        low=0,
        high=0.9999,
        advanced=True,
        applies=conditions.with_momentum,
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
        "Linear outputs can take any value. A sigmoid stays within the training range, and needs scaling from 0 to 1.",
        choices={"linear": "linear", "sigmoid": "sigmoid"},
        advanced=True,
        applies=conditions.for_numbers,
    )
    seed: int = declare(
        0,
        "Seed",
        "Decides the random first weights and validation rows, but not the test rows. "
        "Change it to see how much of a result is chance.",
        low=0,
        high=2**32 - 1,
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        chosen = self.chosen_optimizer
        for name, label in (("batch_size", "A batch size"), ("learning_rate", "A learning rate")):
            if getattr(self, name) and chosen and not chosen.on_batches:
                raise UserError(f"{label} needs the optimizer adam or sgd.", name)
        if not self.positive and (self.false_rate is not None or self.threshold is not None):
            raise UserError("A false rate or a threshold needs the Positive class (--positive).", "positive")
        if self.false_rate is not None and self.threshold is not None:
            raise UserError("A false rate sets the threshold; give only one of them.", "threshold")
        if self.momentum and not (chosen and chosen.has_momentum):
            raise UserError("Momentum needs the optimizer sgd.", "momentum")
        if self.output_activation == "sigmoid" and self.scaling != "unit":
            raise UserError("A sigmoid output needs the Scaling from 0 to 1 (--scaling unit).", "scaling")

    @property
    def chosen_optimizer(self) -> Optimizer | None:
        """Return the optimizer that the user named or, by a batch size or a rate, implied."""
        return OPTIMIZERS.get(self.optimizer, ADAM if self.batch_size or self.learning_rate else None)
