"""The C file in float32, for a processor without doubles: what that costs, and the change to its text."""

import re
from dataclasses import replace

import numpy as np

from wdgui.data.columns.series import numbers
from wdgui.errors import UserError
from wdgui.export.contents import ExportContents, training_places
from wdgui.export.folding import Folded
from wdgui.model.model import Model
from wdgui.model.network import activate
from wdgui.model.statistics import rms
from wdgui.prediction.sources import inputs_from, source_names
from wdgui.run.record import Run

MOST_SHIFT = 0.1  # of the model's own error, which then grows by half a per cent
CHECK_MARGIN, LEAST_TOLERANCE = 10, 100  # times the largest shift that was seen, and times the tolerance in float64
LARGEST = float(np.finfo(np.float32).max)
COMMENT = r"/\*.*?\*/"
LITERAL = r"(?<![\w.])(?:\d+\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+)"
FUNCTION = r"\b(?:a?(?:sin|cos|tan)h?|atan2|exp|log(?:2|10)?|pow|sqrt|hypot|floor|ceil|rint|fabs|fmin|fmax|fmod)(?=\()"
TOKEN = re.compile(rf"({COMMENT})|({LITERAL})|({FUNCTION})|\b(double|HUGE_VAL)\b", re.DOTALL)


def in_float32(source: str) -> str:
    """Turn the types, numbers and functions of the C template's text into their float32 forms."""

    def changed(found: re.Match[str]) -> str:
        comment, literal, function, name = found.groups()
        if literal:
            return f"{np.float32(min(float(literal), LARGEST))!s}f"
        return comment or (f"{function}f" if function else {"double": "float", "HUGE_VAL": "HUGE_VALF"}[name])

    return TOKEN.sub(changed, source)


def with_float32_loss(contents: ExportContents, run: Run, model: Model) -> ExportContents:
    """Measure the loss on training rows, and state it; or refuse, if it is not small beside the model's own error."""
    places = training_places(run)
    sources = _sources(run, places) if contents.formulas else run.dataset.inputs_at(places)
    exact = model.predict_values(run.dataset.inputs_at(places))
    with np.errstate(all="ignore"):
        rounded = inputs_from(run, sources.astype(np.float32).astype(float))
        rounded = model.complete(model.features.with_gaps_marked(rounded))
        shifts = np.nan_to_num(np.abs(_outputs(contents.folded, rounded) - exact), nan=np.inf, posinf=np.inf)
        sound = ~run.evaluation.wild_rows[places]
        errors = (run.evaluation.predicted[places] - run.dataset.targets[places])[sound]
        shares = [rms(shift) / max(rms(error), 1e-300) for shift, error in zip(shifts.T, errors.T, strict=True)]
    worst = int(np.argmax(np.nan_to_num(shares, nan=np.inf)))
    port = contents.outputs[worst]
    if not np.isfinite(shifts).all():
        raise UserError("float32 cannot hold this model's values. Export it as C in double, or rescale its columns.")
    shift = f'"{port.name}" by up to {shifts[:, worst].max():.2g} {"" if run.classes else port.unit}'.rstrip()
    loss = f"{shift}, which in RMS is {shares[worst]:.2g} times the model's own error"
    if shares[worst] > MOST_SHIFT:
        raise UserError(
            f"float32 would move {loss}, where {MOST_SHIFT:g} is the limit. Export it as C in double, "
            "or take a large offset, such as that of a time stamp, off its column before training."
        )
    remark = f"It computes in float32. Emulated on {len(places):,} training rows, that moves {loss}."
    tolerances = CHECK_MARGIN * shifts.max(axis=0) + LEAST_TOLERANCE * contents.tolerances
    return replace(contents, remarks=[*contents.remarks, remark], tolerances=tolerances, float32=True)


def _sources(run: Run, places: np.ndarray) -> np.ndarray:
    """Return the columns that the formulas start from."""
    table, inputs = run.dataset.table, run.model.features.inputs
    rows, own = run.dataset.rows[places], run.dataset.inputs_at(places)
    return np.column_stack(
        [
            own[:, inputs.index(name)] if name in inputs else numbers(table.column(name), table.source)[rows]
            for name in source_names(run)
        ]
    )


def _outputs(folded: Folded, inputs: np.ndarray) -> np.ndarray:
    """Compute for complete rows what the C file does, rounding to float32 after each step."""
    single = np.float32
    terms = [inputs[:, folded.taken].astype(single)]
    for term, floor in folded.logarithms.items():
        terms[0][:, term] = np.log(np.maximum(terms[0][:, term], single(floor)))
    terms += [inputs[:, place, None] == codes for place, codes in folded.codes.items()]
    terms += [each.steps.shaped(inputs[:, each.block.places].astype(single)) for each in folded.curves]
    fed = np.hstack(terms).astype(single) - folded.centre.astype(single)
    fed = fed if folded.projection is None else fed @ folded.projection.astype(single)
    outputs = np.zeros(1, single)
    for member in folded.members:
        values = fed.T
        for weights, activation in member.layers:  # [networks, units, rows]
            values = weights[:, :, :-1].astype(single) @ values + weights[:, :, -1:].astype(single)
            activate(activation, values)
        outputs = outputs + single(member.share) * values.mean(axis=0).T
    for name, (operand,) in folded.operations:
        operand = operand.astype(single)
        outputs = np.where(operand, np.exp(outputs), outputs) if name == "exp" else getattr(np, name)(outputs, operand)
    return outputs
