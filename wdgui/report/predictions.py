"""The predictions for new rows as one HTML page, laid out like a study's."""

from dataclasses import replace
from pathlib import Path

from wdgui.plots.predictions import prediction_plots
from wdgui.prediction.shown import ShownRows
from wdgui.prediction.tables import Prediction
from wdgui.report.figures import MOST_TARGETS, Picture
from wdgui.report.study import StudyReport, StudyTable, write_study_report
from wdgui.run.record import Run
from wdgui.text.digits import value_text
from wdgui.text.flags import without_flags
from wdgui.text.notes import run_warnings, table_notes
from wdgui.text.summary import verdicts
from wdgui.words import counted, listed, with_unit

MOST_ROWS = 1000


def write_predictions_report(run: Run, prediction: Prediction, path: str | Path) -> None:
    features, table = run.model.features, prediction.table
    targets = listed(map(with_unit, features.targets, features.target_units))
    origin = f'the run "{run.name}", trained on {run.dataset.table.source} on {run.created[:10]}'
    reading = table_notes(table, features.labels)
    paragraphs = [
        *(f"The model: {headline}. {basis}" for headline, _, basis in verdicts(run)[:MOST_TARGETS]),
        *(f"Warning about the model: {warning.text}" for warning in run_warnings(run)),
        *(without_flags(note) for note in prediction.notes if note not in reading),
    ]
    plots = (
        plot
        for target in range(len(features.targets))[:MOST_TARGETS]
        for plot in prediction_plots(run, prediction, target)
    )
    pictures = [Picture(replace(plot, title=""), f"{plot.title}.") for plot in plots]
    title, headline = f"Predictions for {table.source}", f"{targets} for {counted(len(table))}, by {origin}."
    write_study_report(StudyReport(title, headline, paragraphs, [_table(run, prediction, reading)], pictures), path)


def _table(run: Run, prediction: Prediction, notes: list[str]) -> StudyTable:
    """Of a long series it is the end that matters."""
    shown, every = ShownRows.of(run, prediction), range(len(prediction.table))
    rows = every[-MOST_ROWS:] if run.model.features.lags else every[:MOST_ROWS]
    columns = [each for each in (*shown.identifying, *shown.results, shown.reasons) if not each.missing.all()]
    lines = [
        [f"{row + 1}", *(shown.rounded(each, row) or value_text(each.values[row], 6) for each in columns)]
        for row in rows
    ]
    caption = "" if run.classes else "From low to high is the 95% interval of a new measurement. "
    caption += f"These are {len(rows):,} of the {len(every):,} rows. " if rows != every else ""
    caption += without_flags(" ".join(notes))
    return StudyTable("Rows", caption, [["Row", *(with_unit(each.name, each.unit) for each in columns)], *lines])
