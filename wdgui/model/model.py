"""The fitted model, which takes raw rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wdgui.data.features import Features
from wdgui.model.likelihoods import Likelihood
from wdgui.model.likelihoods.categorical import Categorical
from wdgui.model.members import Committee, Member
from wdgui.model.members.ensemble import Ensemble
from wdgui.model.threads import in_parts
from wdgui.model.transforms import Encoding, Filling, Logarithm, Scaling, Transform, applied, inverted
from wdgui.model.transforms.encoding import Shaped
from wdgui.model.working_point import WorkingPoint


@dataclass(frozen=True, eq=False)
class Model:
    """Raw inputs pass `input_transforms`, the members' mean is taken, and `target_transforms` are inverted."""

    features: Features
    likelihood: Likelihood
    input_transforms: tuple[Transform, ...]  # the last is a Scaling
    target_transforms: tuple[Transform, ...]
    members: tuple[Member, ...]

    @property
    def committees(self) -> tuple[Committee, ...]:
        return tuple(each for each in self.members if isinstance(each, Committee))

    @property
    def committee(self) -> Committee:
        """Return the first committee: the only one, or in a blend the one whose shape and λ are reported."""
        return self.committees[0]

    @property
    def working_point(self) -> WorkingPoint | None:
        return self.likelihood.working_point if isinstance(self.likelihood, Categorical) else None

    @cached_property
    def ensemble(self) -> Ensemble:
        return Ensemble(self.members)

    @property
    def filling(self) -> Filling | None:
        return next((each for each in self.input_transforms if isinstance(each, Filling)), None)

    @property
    def encoding(self) -> Encoding:
        return next((each for each in self.input_transforms if isinstance(each, Encoding)), Encoding())

    @property
    def waveforms(self) -> tuple[Shaped, ...]:
        return self.encoding.waveforms

    @property
    def log_targets(self) -> tuple[int, ...]:
        """Return the places of the targets that are learned on their logarithms."""
        logarithms = (each for each in self.target_transforms if isinstance(each, Logarithm))
        return tuple(place for each in logarithms for place in each.places.tolist())

    @property
    def input_scaling(self) -> Scaling:
        scaling = self.input_transforms[-1]
        assert isinstance(scaling, Scaling)
        return scaling

    def complete(self, inputs: np.ndarray) -> np.ndarray:
        """Fill the gaps of raw inputs, if the training rows' were filled."""
        return self.filling.apply(inputs) if self.filling else inputs

    def scaled(self, inputs: np.ndarray) -> np.ndarray:
        """Return what the members are fed for raw inputs."""
        return applied(self.input_transforms, inputs)

    def scaled_targets(self, targets: np.ndarray) -> np.ndarray:
        return applied(self.target_transforms, targets)

    def unscaled(self, outputs: np.ndarray) -> np.ndarray:
        """Return members' outputs in the targets' units."""
        return inverted(self.target_transforms, outputs)

    def predict_values(self, inputs: np.ndarray) -> np.ndarray:
        """Return [rows, outputs] for raw inputs in the order of the training columns; NaN for an incomplete row."""
        return in_parts(self._predict_part, inputs)[0]

    def _predict_part(self, inputs: np.ndarray) -> tuple[np.ndarray]:
        encoded = applied(self.input_transforms[:-1], inputs)
        mean, _ = self.ensemble.moments(encoded, spread=False, scaling=self.input_scaling)
        return (self.unscaled(mean),)
