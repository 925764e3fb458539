"""Keeping what a study has found in a session. Its tables and figures follow from that, without training."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

from wdgui import session
from wdgui.studies.bragg.results import BraggStudy
from wdgui.studies.lambda_.results import LambdaStudy
from wdgui.studies.size.results import SizeStudy

KINDS: list[type] = [BraggStudy, LambdaStudy, SizeStudy]


class Study(Protocol):
    """A dataclass in `KINDS`: what was asked for, and the result of each part that is finished."""

    @property
    def name(self) -> str:
        """A session holds one study of a name. One with another preset takes its place."""

    @property
    def preset(self) -> Any: ...

    @property
    def results(self) -> tuple[Any, ...]: ...

    @property
    def complete(self) -> bool: ...


def by_name(studies: Iterable[Study]) -> dict[str, Study]:
    return {study.name: study for study in studies}


def load(path: str | Path) -> dict[str, Any]:
    return by_name(session.load_studies(path, KINDS))


def furthest(study: Any, path: str | Path | None) -> Any:
    """Return the same study as the session holds it, if that has come further; and otherwise `study`."""
    stored = load(path).get(study.name) if path and session.is_session(path) else None
    further = stored and stored.preset == study.preset and len(stored.results) > len(study.results)
    return stored if further else study


def save(path: str | Path, study: Study) -> None:
    """Add a study to the session, unless it has no results or the session holds as many."""
    stored = load(path).get(study.name) if session.is_session(path) else None
    already = len(stored.results) if stored and stored.preset == study.preset else 0
    if len(study.results) > already:
        session.save(path, (), studies=by_name([study]))
