"""The curves that are unlike the others, in words and as JSON."""

from typing import Any

from wdgui.analysis.curve_map import curve_map
from wdgui.data.places import locate
from wdgui.run.record import Run
from wdgui.words import counted

MOST_NAMED, MOST_LISTED = 5, 100


def in_words(run: Run) -> list[str]:
    if not run.model.features.waveforms or not len(odd := curve_map(run.dataset, run.model).odd):
        return []
    places = (locate(run.dataset, place) for place in odd[:MOST_NAMED])
    rows = ", ".join(f"row {row + 1}" + " of the test file" * (table is not run.dataset.table) for table, row in places)
    return [f"Unlike the other curves: {counted(len(odd))}. The oddest: {rows}."]


def as_json(run: Run) -> dict[str, Any]:
    """Rows are counted from 1, and the oddest comes first."""
    if not run.model.features.waveforms:
        return {}
    odd = curve_map(run.dataset, run.model).odd
    places = (locate(run.dataset, place) for place in odd[:MOST_LISTED])
    oddest = [{"source": table.source, "row": row + 1} for table, row in places]
    return {"odd_curves": {"count": len(odd), "oddest": oddest}}
