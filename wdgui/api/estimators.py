"""wdgui as estimators of scikit-learn. Import it late, as it loads scikit-learn."""

import inspect
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from wdgui.api.arrays import canonical_rows, dataset_of
from wdgui.api.run import TrainedRun
from wdgui.data.choosing.rows import FEWEST_TRAINING_ROWS
from wdgui.data.columns.classes import MOST_CLASSES, class_numbers
from wdgui.errors import UserError
from wdgui.run.record import unique_name
from wdgui.settings import ModelSettings, RegularizationSettings, Settings, declarations
from wdgui.tables.table import Column
from wdgui.training.job import finish, train
from wdgui.words import counted

DEFAULTS = {each.name: each.default for kind in (ModelSettings, RegularizationSettings) for each in declarations(kind)}


class FitError(UserError, ValueError):
    """A UserError of the type that scikit-learn expects for unsuitable data or parameters."""


class Estimator(BaseEstimator):
    """Its parameters are the settings of the model and of its regularization. Once fitted, `run_` is the run."""

    def __init__(self, **settings: Any) -> None:
        for name in settings.keys() - DEFAULTS.keys():
            raise TypeError(f'{type(self).__name__} has no setting "{name}"; there are {", ".join(DEFAULTS)}.')
        for name, value in (DEFAULTS | settings).items():
            setattr(self, name, value)

    # scikit-learn and help() read the parameters here.
    __init__.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
        + [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value) for name, value in DEFAULTS.items()]
    )

    def __sklearn_is_fitted__(self) -> bool:
        """The usual test would take the parameter `lambda_` for a result."""
        return hasattr(self, "run_")

    def _train(
        self, inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray, classes: tuple[str, ...] = ()
    ) -> None:
        if len(inputs) < FEWEST_TRAINING_ROWS:
            found = counted(len(inputs), "sample")
            raise FitError(f"Without repeats there is only {found}, where {FEWEST_TRAINING_ROWS} are needed.")
        names = list(getattr(self, "feature_names_in_", (f"x{place}" for place in range(inputs.shape[1]))))
        wanted = [f"y{place}" for place in range(targets.shape[1])] if targets.shape[1] > 1 else ["y"]
        outputs = {unique_name(name, set(names)): values for name, values in zip(wanted, targets.T, strict=True)}
        dataset = dataset_of(dict(zip(names, inputs.T, strict=True)), outputs, weights, classes)
        try:
            settings = Settings.of(target=tuple(outputs), test_share=0, **self.get_params())
            self.run_ = TrainedRun.of(finish(train(dataset, settings)))
        except UserError as error:
            raise FitError(str(error), error.setting) from error

    def _checked(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=float)


class Regressor(RegressorMixin, Estimator):
    """Predicts one number or several, by small networks whose size and weight decay are chosen by cross-validation."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = validate_data(self, X, y, dtype=float, multi_output=True, y_numeric=True)
        targets = check_array(y, dtype=float, ensure_2d=False, input_name="y")
        self._train(*canonical_rows(X, targets.reshape(len(X), -1), _weights(sample_weight, len(X))))
        self._row_shape = targets.shape[1:]
        return self

    def predict(self, X: Any) -> np.ndarray:
        rows = self._checked(X)
        return self.run_.predict(rows).reshape(len(rows), *self._row_shape)


class Classifier(ClassifierMixin, Estimator):
    """Predicts a class, by small networks whose size and weight decay are chosen by cross-validation."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = validate_data(self, X, y, dtype=float)
        check_classification_targets(y)
        weights = _weights(sample_weight, len(X))
        X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        self.classes_, numbers = np.unique(y, return_inverse=True)
        if not 2 <= len(self.classes_) <= MOST_CLASSES:
            found = f"{len(self.classes_):,} class{'es' * (len(self.classes_) > 1)}"
            raise FitError(f"The weighted rows have {found}, where 2 to {MOST_CLASSES} are needed.")
        labels = _labels(self.classes_)
        inputs, numbers, weights = canonical_rows(X, numbers[:, None], weights)
        self._train(inputs, np.array(labels, object)[numbers.astype(int)], weights, labels)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        rows = self._checked(X)
        return self.run_.probabilities(rows)

    def predict(self, X: Any) -> np.ndarray:
        rows = self._checked(X)
        return self.classes_[class_numbers(Column("", self.run_.predict(rows)), self.run_.classes)]


def _labels(classes: np.ndarray) -> tuple[str, ...]:
    """Return the classes as text; as their numbers if a table would not tell them apart."""
    labels = tuple(str(each).strip() for each in classes)
    numbers = list(range(len(labels)))
    are_distinct = class_numbers(Column("", np.array(labels, object)), labels).tolist() == numbers
    return labels if are_distinct else tuple(map(str, numbers))


def _weights(given: Any, count: int) -> np.ndarray:
    if given is None:
        return np.ones(count)
    weights = np.full(count, given) if np.isscalar(given) else given
    weights = check_array(weights, dtype=float, ensure_2d=False, ensure_non_negative=True, input_name="sample_weight")
    if weights.shape != (count,):
        raise FitError(f"sample_weight has the shape {weights.shape}, but there are {count:,} rows.")
    if not weights.any():
        raise FitError("Every sample_weight is zero, so there is nothing to learn from.")
    return weights
