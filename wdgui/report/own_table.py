"""The reports of the studies that are made on the user's own table."""

from dataclasses import replace

from wdgui.plots.studies import training_size
from wdgui.plots.sweeps import method_choices
from wdgui.report.figures import CAPTIONS, Picture
from wdgui.report.study import StudyReport, StudyTable
from wdgui.studies.size import summary as size
from wdgui.studies.size.results import SizeStudy
from wdgui.studies.sweep import comparison_summary as methods
from wdgui.studies.sweep.comparison import Comparison
from wdgui.text.paragraph import listed
from wdgui.text.split import description


def methods_report(found: Comparison) -> StudyReport:
    dataset = found.runs[0].dataset
    title = f"Methods compared on {listed(dataset.features.targets, 4)} from {dataset.table.source}"
    table = StudyTable("Methods", methods.CAPTION, methods.table(found), methods.records(found))
    paragraphs = [description(dataset), " ".join(methods.remarks(found))]
    picture = Picture(replace(method_choices(found), title=""), CAPTIONS["methods"])
    return StudyReport(title, methods.verdict(found), paragraphs, [table], [picture])


def size_report(study: SizeStudy) -> StudyReport:
    results, subject = study.results, f"{study.preset.subject}."
    plot = training_size(results)
    table = StudyTable("Sizes", size.CAPTION, size.table(results), size.records(results))
    paragraphs = list(filter(None, (subject, size.outlook(results), size.ending(results))))
    picture = Picture(replace(plot, title=""), f"{plot.title}.")
    return StudyReport(size.TITLE, size.verdict(results), paragraphs, [table], [picture])
