"""How targets scatter about a model's outputs. To add a likelihood, write its file and list it here."""

from wdgui.data.features import Features
from wdgui.model.likelihoods.categorical import Categorical
from wdgui.model.likelihoods.gaussian import Gaussian
from wdgui.model.likelihoods.likelihood import Likelihood, TargetKind
from wdgui.model.working_point import positive_class
from wdgui.settings import Settings

__all__ = ["GAUSSIAN", "LIKELIHOODS", "Likelihood", "TargetKind", "likelihood_for"]

LIKELIHOODS: list[type[Likelihood]] = [Categorical, Gaussian]
GAUSSIAN = Gaussian()


def likelihood_for(features: Features, settings: Settings) -> Likelihood:
    """Return the first of the list that suits a run."""
    positive_class(features, settings.model)  # so that a wrong one is refused before training
    return next(each() for each in LIKELIHOODS if each.suits(features, settings))
