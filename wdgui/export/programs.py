"""The C file and the NumPy file. Users' text reaches them only through `c_comment`, `lines` or `repr`."""

import inspect
import re
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from wdgui.data import filling
from wdgui.data.columns import categories
from wdgui.data.columns.codes import SENTINEL_ROUNDING
from wdgui.export.bounds import Bounds
from wdgui.export.contents import ExportContents
from wdgui.export.float32 import in_float32
from wdgui.model.transforms import shaping
from wdgui.model.transforms.waveform import WaveformSteps
from wdgui.settings import WaveformSettings

NUMBERS_IN_A_LINE = 4
IN_C = {
    "add": "sums[n] += {}[n];",
    "multiply": "sums[n] *= {}[n];",
    "exp": "if ({}[n]) sums[n] = exp(sums[n]);",
}
# What would open or close a comment, make a trigraph, or join two lines.
ACTIVE_IN_C = re.compile(r"(?<=\*)/|/(?=\*)|(?<=\?)\?(?=[=/'()!<>-])|\\(?=\s*$)")


def as_c(contents: ExportContents, bounds: Bounds) -> str:
    units = [each.units for each in contents.folded.members]
    sizes = {"widest": max(map(max, units)), "deepest": max(map(len, units))}
    source = _rendered("model.c.jinja", contents, statements=IN_C, bounds=bounds, kernel=_kernel, **sizes)
    return in_float32(source) if contents.float32 else source


def _kernel(steps: WaveformSettings) -> np.ndarray:
    return shaping.filtered(np.eye(steps.smooth), steps.smooth, steps.derivative)


def as_numpy(contents: ExportContents) -> str:
    """The steps that no matrix holds go in as the very source that wdgui runs."""
    folded, functions, methods = contents.folded, list[Any](), []
    if folded.codes:
        functions += [categories.label_numbers, categories.trimmed]
    if folded.fills is not None:
        functions += [filling.fillable, filling.filled]
    if folded.curves:
        functions += [each for each in vars(shaping).values() if inspect.isfunction(each)]
        methods = [WaveformSteps.shaped, WaveformSteps._places]
    return _rendered(
        "model.py.jinja",
        contents,
        functions=[inspect.getsource(each) for each in functions],
        methods=[inspect.getsource(each).replace("shaping.", "") for each in methods],
    )


def c_comment(line: str) -> str:
    return ACTIVE_IN_C.sub(lambda found: f"\\x{ord(found[0]):02x}", line)


def numbers(values: Any, separator: str = ",") -> str:
    """Write numbers in indented lines, with the digits that give each back exactly."""
    texts = [f"{value!r}{separator}" for value in np.ravel(values).tolist()]
    starts = range(0, len(texts), NUMBERS_IN_A_LINE)
    return "\n".join("    " + " ".join(texts[start : start + NUMBERS_IN_A_LINE]) for start in starts)


def python_array(values: np.ndarray) -> str:
    """Write an array as text, which Python reads far faster than a list of as many numbers."""
    return f'_array({values.shape}, {"int" if values.dtype.kind == "i" else "float"}, """\n{numbers(values, "")}\n""")'


def _rendered(template: str, contents: ExportContents, **more: Any) -> str:
    environment = Environment(
        loader=PackageLoader("wdgui.export", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"comment": c_comment, "numbers": numbers, "array": python_array, "repr": repr, "vars": vars}
    values = {"contents": contents, "folded": contents.folded, "rounding": SENTINEL_ROUNDING, "np": np}
    return environment.get_template(template).render(**values, **more)
