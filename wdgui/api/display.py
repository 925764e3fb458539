"""A run in a notebook: its figures, and its summary as HTML."""

from dataclasses import replace
from functools import partial
from html import escape
from io import BytesIO
from typing import TYPE_CHECKING, Any

from wdgui.analysis.importance import importance
from wdgui.errors import UserError
from wdgui.plots.description import Plot
from wdgui.plots.runs.catalogue import PLOTS, describe, target_plots
from wdgui.plots.runs.importance import along, ranking
from wdgui.plots.runs.profile import fitted_curve
from wdgui.plots.runs.shown import Shown
from wdgui.run.record import Run
from wdgui.text import summary, treatment
from wdgui.text.choice import choice_of
from wdgui.text.notes import run_warnings
from wdgui.words import listed

if TYPE_CHECKING:
    from wdgui.plots.paper import Figure

MOST_TARGETS = 8
SCREEN_DOTS_AN_INCH = 150
AGAINST = ("prediction", "measured", "order")
OF_IMPORTANCE = {"importance": ranking, "importance_along": along}


def plot_names(run: Run) -> list[str]:
    drawn = [name for name in PLOTS if describe(name, [Shown.of(run)]).series]
    return [*drawn, "importance", *(["importance_along"] if run.model.features.waveforms else [])]


def figure(run: Run, name: str, target: str | None, against: str) -> "Figure":
    features = run.model.features
    place = 0 if target is None else _place_of(target, features.targets, "target")
    axis: Any = against if against in AGAINST else _place_of(against, features.inputs, "input")
    plot = _described(run, name, replace(Shown.of(run, place), against=axis))
    if not plot.series:
        raise UserError(f'The run "{run.name}" has no plot "{name}"; it has {", ".join(plot_names(run))}.')
    return notebook_figure(plot)


def notebook_figure(plot: Plot) -> "Figure":
    from wdgui.plots.paper import figure_of, style_for

    with style_for(plot):
        drawn = figure_of(plot)
    vars(drawn)["_repr_png_"] = partial(_as_png, drawn)  # Jupyter would show no figure before pyplot has made one
    return drawn


def _described(run: Run, name: str, shown: Shown) -> Plot:
    if name in OF_IMPORTANCE:
        found = importance(run.model, run.dataset, run.evaluation)
        return OF_IMPORTANCE[name](found, shown.target, target_plots(run.history).rise)
    if name not in PLOTS:
        return Plot()
    return describe(name, [replace(shown, curve=fitted_curve(run))])


def _place_of(name: str, names: tuple[str, ...], role: str) -> int:
    if name not in names:
        raise UserError(f'The run has no {role} "{name}"; it has {listed(names)}.')
    return names.index(name)


def _as_png(drawn: "Figure") -> bytes:
    file = BytesIO()
    drawn.savefig(file, format="png", dpi=SCREEN_DOTS_AN_INCH)
    return file.getvalue()


def as_html(run: Run) -> str:
    """All text is escaped, and the classes keep MathJax from reading a name with dollar signs as a formula."""
    targets = run.model.features.targets
    parts = [_element("h4", f"Run {run.name}: {listed(targets)} from {run.dataset.table.source}")]
    for target, (headline, baselines, basis) in zip(targets[:MOST_TARGETS], summary.verdicts(run), strict=False):
        title = f"{target}: {headline}" if targets[1:] else headline
        parts.append(f"<p>{_element('b', title)}<br>{_element('span', baselines)}<br>{_element('small', basis)}</p>")
    if targets[MOST_TARGETS:]:
        parts.append(_element("p", f"And {len(targets) - MOST_TARGETS:,} more targets."))
    parts += [_element("p", f"⚠ {warning.text}") for warning in run_warnings(run)]
    parts.append(_element("small", " ".join([*treatment.in_words(run), choice_of(run)])))
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"
