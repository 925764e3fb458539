"""Filling in a run's page."""

import os
from collections.abc import Sequence
from pathlib import Path

from wdgui.report.contents import Contents
from wdgui.report.figures import MOST_TARGETS, Picture
from wdgui.report.html import filled, write_html
from wdgui.run.record import Run
from wdgui.settings import OPTIMIZERS
from wdgui.studies.sweep import comparison_summary
from wdgui.studies.sweep.comparison import Comparison
from wdgui.text import solutions, summary
from wdgui.text.notes import dataset_notes
from wdgui.text.paragraph import input_names, lagged_inputs, listed, methods
from wdgui.text.references import cited_in
from wdgui.text.reproduce import SETTINGS
from wdgui.text.scores import words_for
from wdgui.text.split import description
from wdgui.text.verdict import doubts, verdict
from wdgui.words import typeset, with_unit

MOST_NAMED, MOST_NOTES = 40, 30
FOR_BATCHES = ("batch_size", "learning_rate", "momentum")


def write_page(contents: Contents, pictures: Sequence[Picture], path: str | Path) -> None:
    write_html(path, lambda: page(contents, pictures))


def page(contents: Contents, pictures: Sequence[Picture]) -> str:
    run, paragraph = contents.run, methods(contents.run)
    return filled(
        "page.html.jinja",
        run=run,
        targets=listed(run.model.features.targets, 4),
        results=words_for(run).table(contents.coverage),
        breakdown=words_for(run).breakdown(),
        verdicts=[verdict(run, place).sentence for place in range(len(run.model.features.targets))[:MOST_TARGETS]],
        warnings=[text for _, text in doubts(run)],
        remarks=_remarks(contents),
        training=list(map(typeset, summary.how_trained(run))),
        compared=[(each is run, _compared_cells(each)) for each in contents.compared],
        methods_compared=contents.methods.runs and _methods_compared(contents.methods),
        solved=contents.answer and solutions.in_words(run, contents.answer),
        data=_data(run),
        notes=_notes(run),
        pictures=pictures,
        unpictured=max(0, len(run.model.features.targets) - MOST_TARGETS),
        methods=paragraph,
        references=cited_in(paragraph),
        settings=_settings(contents),
        command=contents.recipe.command(),
        python=contents.recipe.python(),
    )


def _remarks(contents: Contents) -> list[str]:
    run, measured = contents.run, [basis for _, _, basis in summary.verdicts(contents.run)]
    if measured[1:]:
        measured = [f"{name}: {text}" for name, text in zip(run.model.features.targets, measured, strict=True)]
    return list(filter(None, [*measured[:MOST_TARGETS], contents.interval_note]))


def _methods_compared(found: Comparison) -> dict[str, object]:
    headings, *lines = comparison_summary.table(found)
    return {
        "verdict": comparison_summary.verdict(found),
        "headings": headings,
        "lines": [list(map(typeset, line)) for line in lines],
        "remarks": " ".join(comparison_summary.remarks(found)),
    }


def _compared_cells(run: Run) -> list[str]:
    result = "; ".join(headline for headline, _, _ in summary.verdicts(run)[:MOST_TARGETS])
    name, *others = summary.listing(run)
    return [name, *map(typeset, others), result + " (unfinished)" * run.training.cut_short]


def _data(run: Run) -> list[tuple[str, str]]:
    dataset, features = run.dataset, run.model.features
    tables = (f"{table.source}: {len(table):,} rows, {len(table.columns):,} columns" for table in dataset.tables)
    refit = " The model was then refitted on both." * run.evaluation.before_refit
    stopped = dataset.folds is not None and run.evaluation.basis != "test"
    facts = [
        *zip(("Table", "Test table"), tables, strict=False),
        ("Target", listed(list(map(with_unit, features.targets, features.target_units)), MOST_NAMED)),
        ("Classes", listed(run.classes, MOST_NAMED)),
        ("Inputs", lagged_inputs(run) if features.lags else listed(input_names(run), MOST_NAMED)),
        ("Split", "Stopped before the outer folds were done." if stopped else description(dataset) + refit),
    ]
    return [fact for fact in facts if fact[1]]


def _notes(run: Run) -> list[str]:
    tables = run.dataset.tables
    notes = dataset_notes(run.dataset)
    folders = {Path(path).parent for table in tables for path in table.paths if Path(path).is_absolute()}
    for folder in sorted((str(each) for each in folders if each.name), key=len, reverse=True):
        notes = [note.replace(folder + os.sep, "") for note in notes]
    return notes[:MOST_NOTES] + [f"And {len(notes) - MOST_NOTES:,} more."] * (len(notes) > MOST_NOTES)


def _settings(contents: Contents) -> list[tuple[str, str, bool]]:
    """Return the label and value of each setting that bears on the run, and whether it differs from its default."""
    run, given, rows = contents.run, contents.recipe.values, []
    optimizer = OPTIMIZERS.get(run.training.optimizer)
    idle = {"test", *(() if optimizer and optimizer.on_batches else FOR_BATCHES)}
    idle |= {*vars(run.dataset.table.reading), *vars(run.settings.waveform)} - {"steps"}
    idle |= {"positive", "false_rate", "threshold"}
    idle |= {"steps"} if not run.model.features.waveforms else set()
    idle |= {"lags", "horizon", "target_lags", "ahead", "calendar"} if not run.model.features.lags else set()
    for name, setting in SETTINGS.items():
        value = given.get(name, setting.default)
        if name in given or (name not in idle and setting.applies_to(run.settings.regularization.method)):
            text = (setting.choices or {}).get(value, "" if value is None else str(value))
            text = listed([str(item) for item in value], MOST_NAMED) if setting.many else text
            if text or not (setting.refers_to or name in ("missing", "measured", "test_last")):
                rows.append((setting.label, text or "Default", name in given))
    return rows
