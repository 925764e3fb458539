"""From a dataset's training rows to the samples that a method learns from."""

from dataclasses import dataclass

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.data.samples import Samples
from wdgui.model.likelihoods import Likelihood
from wdgui.model.members import Member
from wdgui.model.model import Model
from wdgui.model.transforms import INPUT_TRANSFORMS, Transform, fit_transforms
from wdgui.model.treatment import Treatment
from wdgui.settings import Settings


@dataclass(frozen=True, eq=False)
class Preparation:
    """The transforms that were fitted to some rows, and those rows as the members are fed them."""

    dataset: Dataset
    likelihood: Likelihood
    treatment: Treatment
    input_transforms: tuple[Transform, ...]
    target_transforms: tuple[Transform, ...]
    samples: Samples

    @classmethod
    def of(
        cls, dataset: Dataset, rows: np.ndarray, settings: Settings, likelihood: Likelihood, treatment: Treatment
    ) -> "Preparation":
        features, inputs, measured = dataset.features, dataset.inputs_at(rows), dataset.targets[rows]
        treatment.clean(inputs, measured)
        before, inputs = fit_transforms(INPUT_TRANSFORMS, inputs, features, settings, treatment.log_inputs)
        after, targets = fit_transforms(
            likelihood.target_transforms, measured, features, settings, treatment.log_targets
        )
        samples = Samples(inputs, targets, dataset.grouping.take(rows), treatment.weights)
        return cls(dataset, likelihood, treatment, before, after, samples)

    def model(self, members: tuple[Member, ...]) -> Model:
        return Model(self.dataset.features, self.likelihood, self.input_transforms, self.target_transforms, members)
