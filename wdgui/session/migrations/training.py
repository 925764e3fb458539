"""Format 2 to 3: how a method ended, as data. It was two sentences, and the one on λ is kept to be shown."""

from collections.abc import MutableMapping
from typing import Any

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


def as_data(run: MutableMapping[str, Any]) -> None:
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
