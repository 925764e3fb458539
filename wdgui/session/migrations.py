"""From the runs that released versions stored to today's, one format at a time.

A migration edits a run's stored fields, or a checkpoint's, which has no dataset and no evaluation. It names the fields
and values of its own two formats as plain text, so that later changes to the code cannot alter it.
"""

from collections.abc import MutableMapping
from typing import Any

FORMAT_VERSION = 3
UNMARKED_VERSION = 2  # format 2 only added fields to format 1, and neither marked a run with its version

CHOICES = {
    "auto": "CrossValidated",
    "estimate": "Estimated",
    "trace": "Traced",
    "evidence": "Reestimated",
    "schedule": "Scheduled",
    "early-stopping": "EarlyStopped",
}
REASONS = {
    "converged": "converged",
    "stopped early": "early_stop",
    "reached the epoch ceiling": "ceiling",
    "stopped by the user": "user",
    "ended early": "outranked",
    "diverged": "diverged",
    "interrupted": "interrupted",
}
FADING_EPOCH = 100

Fields = MutableMapping[str, Any]


def migrated(run: Any) -> Any:
    migrations = {
        2: (_split_as_data, _model_as_types, _ending_as_data, _plain_least_squares)
    }  # by the format that they start from
    for version in range(run.get("format_version", UNMARKED_VERSION), FORMAT_VERSION):
        for migration in migrations[version]:
            migration(run)
    _idle_trigger(run)
    return run


def _idle_trigger(run: Fields) -> None:
    """Methods that have no trigger stored "stall", while that was the default. So did early runs of format 3."""
    regularization = run.get("settings", {}).get("regularization", {})
    if regularization.get("method") != "schedule" and regularization.get("trigger") == "stall":
        del regularization["trigger"]


def _plain_least_squares(run: Fields) -> None:
    """No scale or weight was chosen, so the settings that continue or repeat the run must choose none."""
    run["settings"]["model"].update(target_scale="linear", input_scale="linear", noise="constant", wild="keep")


def _split_as_data(run: Fields) -> None:
    """The split was a phrase, such as "5 outer folds, in blocks, by specimen"."""
    if not (dataset := run.get("dataset")):
        return
    phrase, groups, group = dataset.pop("split"), dataset.pop("bundles"), dataset["features"]["group"]
    way = phrase.removesuffix(f", by {group}")
    if "test_table" in dataset:
        dataset["split"] = "file"
    else:
        dataset["split"] = "last" if way.endswith(("the last", "in blocks")) else "random"
        dataset["split"] = "none" if way == "no test rows" else dataset["split"]
    dataset["grouping"] = {"groups": groups, "sampling": "blocks" if dataset.pop("ordered") else "random"}
    by_group = bool(group) and (way != phrase or 2 * len(set(groups.tolist())) <= len(groups))
    dataset["dependence"] = {"order": "unexamined"} | ({"repeats": "group", "label": group} if by_group else {})


def _ending_as_data(run: Fields) -> None:
    """How a method ended was two sentences. The one on λ is kept to be shown."""
    training, settings = run["training"], run["settings"]
    sentence = training["recorded_choice"] = training["choice"]
    choice: dict[str, Any] = {"type": CHOICES.get(settings["regularization"]["method"], "Fixed")}
    if "Stopped before λ was applied" in sentence:
        choice = {"type": "EarlyStopped", "premature": True}
    elif choice["type"] == "CrossValidated":
        searched = "lambda_" not in settings["regularization"] and "ReLU units" not in sentence
        choice["rescaled"] = bool(searched and training["epochs"] >= FADING_EPOCH)
    training["choice"] = choice

    stops = []
    for phrase in training.pop("stopped").split(", "):
        count = phrase.partition(" ")[0]
        for reason in (reason for words, reason in REASONS.items() if words in phrase):
            stops.append({"reason": reason, "networks": int(count) if count.isdigit() else 1})
    training["stops"] = {str(place): stop for place, stop in enumerate(stops)}


def _model_as_types(run: Fields) -> None:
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
