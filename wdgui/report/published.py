"""The reports of the two studies that repeat a publication."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from wdgui.plots import bragg as bragg_plots
from wdgui.plots.description import Plot
from wdgui.plots.studies import LAMBDA_COMPARISONS, LAMBDA_FIGURES, lambda_comparison, lambda_setup
from wdgui.report.figures import Picture
from wdgui.report.study import StudyReport, StudyTable
from wdgui.studies.bragg import sizes
from wdgui.studies.bragg import summary as bragg
from wdgui.studies.bragg.cases import MapPoint
from wdgui.studies.bragg.results import BraggStudy
from wdgui.studies.lambda_ import summary as lambda_
from wdgui.studies.lambda_.results import LambdaStudy

TABLE_1_KEYS = ("name", "rows", "validation_error", "spread", "window", "bayes_error", "lowest_over_case_1")
TABLE_2_KEYS = ("name", "rows", "best_epoch", "weight_norm")


def bragg_report(study: BraggStudy, points: Sequence[MapPoint] = ()) -> StudyReport:
    """Figures 1 to 4 are drawn at `points`; by default at the slides' own, and where the cases differ most clearly."""
    for point in points:
        study.preset.check_point(point)
    found, headline = bragg.as_json(study), bragg.headline(study)

    def cases(own: Sequence[str], published: Sequence[str]) -> list[dict[str, Any]]:
        return [
            _flat({key: case[key] for key in own} | {"slides": {key: case["published"][key] for key in published}})
            for case in found["cases"]
        ]

    tables = [
        StudyTable("Map", sizes.CAPTION, sizes.table(study), [_flat(size) for size in found["sizes"]]),
        StudyTable("Table 1", bragg.TABLE_1_CAPTION, bragg.table_1(study), cases(TABLE_1_KEYS, ("error", "spread"))),
        StudyTable(
            "Table 2", bragg.TABLE_2_CAPTION, bragg.table_2(study), cases(TABLE_2_KEYS, ("epoch", "weight_norm"))
        ),
    ]
    pictures = [
        _picture(bragg_plots.error_map(study, noise), "The map, with 95% limits over the seeds. {}.")
        for noise in sizes.noises(study)
    ]
    for point in dict.fromkeys(points or (study.preset.home, study.preset.clearest)):
        for subject, parts in bragg_plots.FIGURES.items():
            caption = f"Figure {{}}. {subject.capitalize()} at noise {point.noise:g}."
            pictures += [_picture(part.plot(study, point), caption) for part in parts]
    return StudyReport(bragg.TITLE, headline, [note for note in found["notes"] if note != headline], tables, pictures)


def lambda_report(study: LambdaStudy, setup: str = lambda_.FIGURE_SETUP) -> StudyReport:
    """Figures 1 and 2 show `setup`, or the first that is finished if it is not."""
    results, found = study.results, lambda_.as_json(study.results, study.preset)
    setups = [_flat({"setup": name} | entry) for name, entry in found["setups"].items()]
    estimators = [{"estimator": name, "nmse": nmse, "rho": found["rho"][name]} for name, nmse in found["nmse"].items()]
    tables = [
        StudyTable("Table 1", lambda_.TABLE_1_CAPTION, lambda_.table_1(results), setups),
        StudyTable("Table 2", lambda_.table_2_caption(results), lambda_.table_2(results), estimators),
    ]
    pictures = []
    for shown in sorted(results, key=lambda result: result.name != setup)[:1]:
        plots = (lambda_setup(figure, shown.name, shown.history, shown.test) for figure in LAMBDA_FIGURES)
        pictures += [_picture(plot, f"Figures 1 and 2, set-up {shown.name}. {{}}.") for plot in plots]
    rows = {result.name: result.row for result in results}
    pictures += [_picture(lambda_comparison(rows, *columns), "Figure 3. {}.") for columns in LAMBDA_COMPARISONS]
    headline = lambda_.agreement_sentence(results) or lambda_.QUESTION
    return StudyReport(lambda_.TITLE, headline, lambda_.remarks(results, study.preset), tables, pictures)


def _picture(plot: Plot, caption: str) -> Picture:
    """Move a plot's title into its caption."""
    return Picture(replace(plot, title=""), caption.format(plot.title))


def _flat(record: Mapping[str, Any]) -> dict[str, Any]:
    """Give each number of a JSON object a column, such as "lowest.weight_decay.low"."""
    return dict(pair for key, value in record.items() for pair in _leaves(key, value))


def _leaves(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{key}.{name}", item)
    elif value is not None:
        yield key, value
