"""The formats, what each cannot hold, and the writing of a file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wdgui.errors import UserError
from wdgui.export.bounds import Bounds
from wdgui.export.contents import ExportContents, Precision, precision_needed
from wdgui.export.float32 import with_float32_loss
from wdgui.export.formulas import formula_refusal
from wdgui.export.smaller import one_network, smallest_within
from wdgui.files import check_not_hdf5, check_output, check_suffix, replacing
from wdgui.model.threads import one_matrix_thread
from wdgui.run.record import Run
from wdgui.tables.writers.sources import check_not_source
from wdgui.text.summary import verdicts

RANGE_ROOM, LEAST_RANGE_ROOM = 4000, 200  # numbers for the C file's range flag: beside a whole model, and a small one


@dataclass(frozen=True)
class ExportFormat:
    label: str
    suffix: str


FORMATS = {
    "onnx": ExportFormat("ONNX", ".onnx"),
    "c": ExportFormat("C", ".c"),
    "numpy": ExportFormat("NumPy", ".py"),
    "keras": ExportFormat("Keras", ".keras"),
}


def refusal(run: Run, key: str) -> str:
    """Say why a format cannot hold one of the run's steps, or return ""."""
    model, label = run.model, FORMATS[key].label
    if reason := formula_refusal(run, key, label):
        return reason
    for member in model.ensemble.members:
        if not member.layers:
            return f"{label} cannot hold {member.describe()}, which is part of the model. Train with another method."
    for step in (*model.input_transforms, *model.target_transforms):
        if not step.exportable:
            return f'{label} cannot hold the step "{type(step).__name__}". Train again without it.'
    steps = dict.fromkeys(name for each in model.waveforms for name in each.steps.nonlinear)
    if steps and key in ("onnx", "keras"):
        names, flags = " and ".join(f'"{name}"' for name in steps), " ".join(f"--{name} none" for name in steps)
        return (
            f"{label} cannot hold the waveform step{'s' * (len(steps) > 1)} {names}. "
            f"Export to C or NumPy, or train again without them, with Steps at Only as set (--steps given {flags})."
        )
    if model.filling and model.waveforms and key in ("onnx", "keras"):
        return (
            f'{label} cannot hold the step "fill", which interpolates the missing samples of a waveform. '
            "Export to C or NumPy, or train again on the complete rows only."
        )
    return ""


@one_matrix_thread()
def export(
    run: Run, key: str, path: str | Path, single: bool = False, within: float | None = None, float32: bool = False
) -> str:
    """Write the run's model, and say what was written.

    With `single` it is one network, and with `within` the smallest model that loses at most so many per cent.
    """
    if key not in FORMATS:
        raise UserError(f'There is no format "{key}"; there are {", ".join(FORMATS)}.')
    if float32 and key != "c":
        raise UserError(f"Only C has a float32 form, and {FORMATS[key].label} has none; choose the format c.")
    if single and within is not None:
        raise UserError("Ask for a single network or for the smallest model within a loss, but not for both.")
    if reason := refusal(run, key):
        raise UserError(reason)
    _check_place(run, key, path)
    model, errors = run.model, [f"{title}." for title, _, _ in verdicts(run)]
    if single:
        model, errors = one_network(run)
    elif within is not None:
        model, errors = smallest_within(run, within)
    precision = precision_needed(run, model)
    contents = ExportContents.of(run, model, [*errors, *_on_calling(precision, key)], precision)
    if float32:
        contents = with_float32_loss(contents, run, model)
    room = int(np.clip(contents.weights, LEAST_RANGE_ROOM, RANGE_ROOM)) if model is not run.model else RANGE_ROOM
    with replacing(path) as temporary:
        temporary.write_bytes(_encoded(contents, key, run, room))
    return " ".join([f"Wrote {contents.size} to {path}.", *contents.remarks])


def _on_calling(precision: Precision, key: str) -> list[str]:
    """Say what a caller must know of the format, above all where float32 cannot hold the model's values."""
    needs = {"inputs": precision.double_inputs, "outputs": precision.double_outputs}
    ends = " and ".join(end for end, double in needs.items() if double)
    if key == "onnx" and ends:
        return [f"Its {ends} are float64, since float32 cannot hold their values."]
    if key != "keras":
        return []
    calling = (
        "Call it as model(x) or model.predict_on_batch(x), with float64 rows: "
        "Keras's model.predict(x) rounds them to float32, which cannot hold these inputs."
    )
    return ["It loads in Keras 3.8 and later.", *([calling] if precision.double_inputs else [])]


def _check_place(run: Run, key: str, path: str | Path) -> None:
    check_output(path)
    check_not_source(path, run.dataset.tables)
    check_not_hdf5(path)
    if key == "keras" and Path(path).suffix != ".keras":
        raise UserError(f"Keras would not load {path}. Choose a name that ends in .keras.")
    check_suffix(path, [FORMATS[key].suffix])


def _encoded(contents: ExportContents, key: str, run: Run, room: int) -> bytes:
    """Each writer is imported late, with its library."""
    if key == "onnx":
        from wdgui.export.onnx_file import as_onnx

        return as_onnx(contents)
    if key == "keras":
        from wdgui.export.keras_file import as_keras

        return as_keras(contents)
    from wdgui.export.programs import as_c, as_numpy

    return (as_c(contents, Bounds.of(run, room, contents.float32)) if key == "c" else as_numpy(contents)).encode()
