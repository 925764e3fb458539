"""What is uncertain about a result, and what to do. These codes are those of `warnings` in the JSON."""

from typing import Any

from wdgui.text.sentences import Sentences, suspects
from wdgui.words import counted, figure, listed

LONGEST_FLAG = 60
LITTLE_TO_LEARN = "Check the target and the inputs: these rows hold little that predicts it."


def _no_better(baseline: str, score: float, target: str = "", name: str = "", held_out: float | None = None) -> str:
    if held_out is not None:
        return (
            f"The model{_of(target)} does well on held-out training rows (error {figure(held_out)}), so the test "
            "rows must differ. Train on rows like them too."
        )
    verdicts = {
        "commonest": f"not clearly better than always naming the commonest class ({score:.1%}). {LITTLE_TO_LEARN}",
        "mean": f"not clearly better than the target's mean ({figure(score)}). {LITTLE_TO_LEARN}",
        "last_value": f"no better than repeating the last value ({figure(score)}). Try other lags or inputs.",
        "line": f"worse than {name or 'a straight line'} ({figure(score)}). Look at the residuals, or use Auto.",
    }
    return f"The model{_of(target)} is {verdicts[baseline]}"


def _suspect_values(suspect: dict[str, Any] | None = None, flag: str = "", test_file: str = "", more: int = 0) -> str:
    if suspect is None:
        return f"The Data tab (wdgui inspect) lists {more:,} more suspect values in use."
    found = suspects.SENTENCES[suspect["code"]](**suspect["values"])
    if test_file:
        return f"In {test_file}, {found} If that is no measurement, correct the file."
    flag = flag if len(flag) <= LONGEST_FLAG else "wdgui inspect gives the flag"
    return f"{found} If that is no measurement, leave it out: tick it under Suspect values in the Data tab ({flag})."


def _files_shared(column: str, is_target: bool) -> str:
    advice = "Add more files" if is_target else f'Make "{column}" the group (--group)'
    return (
        "Rows of one file are both trained and tested on, so the error on a new file may be larger. "
        f"{advice} to test on whole files."
    )


def _of(target: str) -> str:
    return f' of "{target}"' if target else ""


SENTENCES: Sentences = {
    # The file
    "last_row_may_be_cut": lambda source, cell: (
        f'{source} has no last line end, and its last number, "{cell}", is shorter than usual. '
        "If it was still being written, read it again or remove its last row; if it is whole, end the line."
    ),
    "file_open_for_writing": lambda source: (
        f"{source} is open for writing in another program, or was left so by a crash, so its latest values may be "
        "lacking or zero. Close it there, and read it again."
    ),
    "scale_not_applied": lambda source, channel, scales: (
        f'{source}: "{channel}" holds raw readings without a unit, because its scale ({listed(scales)}) '
        "cannot be applied. If you need the scaled values, export them from LabVIEW."
    ),
    # The columns and rows in use
    "possible_copy": lambda target, column: (
        f'"{target}" follows from the input "{column}" to the last digit. If one was computed from the other, '
        "the error is too good: leave that input out. If each is measured by itself, all is well."
    ),
    "suspect_values": _suspect_values,
    # The split
    "shared_rows": lambda source, test_file, count: (
        f"{counted(count)} of {test_file} also stand in {source}, which flatters the test. "
        "Remove them from one of the files."
    ),
    "dependent_rows": lambda in_series: (
        f"The test rows have {'neighbours in the series' if in_series else 'repeats'} among the training rows, "
        "so the error is likely too low. Set Test rows to Automatic (--split auto)."
    ),
    "few_test_groups": lambda count: (
        f"The error rests on only {counted(count, 'group')}. For a surer one, set Test rows to "
        "Each group in turn (--split each-group)."
    ),
    "files_shared": _files_shared,
    # The result. A target is named only where there are several.
    "no_better_than_baseline": _no_better,
    "false_rate_unsupported": lambda asked, rows, highest: (
        f"{counted(rows)} of the other classes are too few to set a false rate of {100 * asked:.3g}%: it may be as "
        f"high as {100 * highest:.3g}%. Ask for a higher rate, or train on more rows."
    ),
    "false_rate_missed": lambda asked, found: (
        f"The false rate on the test rows is {100 * found:.3g}%, clearly over the {100 * asked:.3g}% that was asked "
        "for. Ask for a lower rate, or train on rows that are more like them."
    ),
    "wild_readings": lambda count: (  # only in the window and the report; the JSON lists their rows
        f"{counted(count, 'reading')} {'looks' if count == 1 else 'look'} wrong, and had no say in training."
    ),
    "low_coverage": lambda target, share: (
        f"The 95% intervals{_of(target)} cover only {share:.0%} of the test rows, so do not rely on them. "
        "Measure more groups, or for longer."
    ),
}
