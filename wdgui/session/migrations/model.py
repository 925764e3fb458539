"""Format 2 to 3: the model as a likelihood, transforms and members."""

from collections.abc import MutableMapping
from typing import Any

Fields = MutableMapping[str, Any]


def as_types(run: Fields) -> None:
    model = run["model"]
    has_classes = len(model["features"].get("classes", ())) > 0
    for owner in (model, run["history"]):
        owner["likelihood"] = {"type": "Categorical" if has_classes else "Gaussian"}
    inputs, targets = model.pop("input_scaling"), model.pop("target_scaling")
    for scaling in (inputs, targets):
        scaling.update(type="Scaling", method=run["settings"]["model"].get("scaling", "standard"))
    model["input_transforms"] = _numbered([*_steps(model.pop("preparation", {})), inputs])
    model["target_transforms"] = _numbered([] if has_classes else [targets])
    model["members"] = _numbered([_member(each) for each in _listed(model.pop("committees"))])
    if evaluation := run.get("evaluation"):
        results = [evaluation.pop("classification")] if has_classes else _listed(evaluation.pop("scores"))
        for result in results:
            result["type"] = "Classification" if has_classes else "Score"
        evaluation["results"] = _numbered(results)


def _steps(preparation: Fields) -> list[Fields]:
    """The fills, the categories and the waveform steps were one record."""
    if not preparation:
        return []
    preparation["type"] = "Encoding"
    if "fills" not in preparation:
        return [preparation]
    blocks = [each["block"] for each in _listed(preparation.get("waveforms", ()))]
    filling = {"type": "Filling", "fills": preparation.pop("fills"), "waveforms": _numbered(blocks)}
    return [filling, preparation]


def _member(committee: Fields) -> Fields:
    """A linear model was a committee of one network without hidden layers."""
    shape = committee["architecture"]
    if len(shape["hidden"]):
        committee["type"] = "Committee"
    else:
        weights = committee["weights"].reshape(shape["outputs"], -1)
        committee.update(type="Linear", weights=weights, activation=shape.get("output_activation", "linear"))
    return committee


def _listed(stored: Any) -> list[Fields]:
    return [stored[str(index)] for index in range(len(stored))]


def _numbered(items: list[Fields]) -> Fields:
    return {str(index): item for index, item in enumerate(items)}
