"""A recipe's formulas as statements of C or NumPy. They come from the parsed terms, and hold no text of the user's."""

from dataclasses import dataclass, field

import numpy as np

from wdgui.data.columns.codes import Readings
from wdgui.data.columns.series import numbers
from wdgui.data.recipe.derived import formulas_of, with_sources
from wdgui.data.recipe.formulas import UFUNCS, Call, ColumnName, LabelTest, Term, columns_in, terms_in
from wdgui.prediction.sources import derived_inputs, source_names
from wdgui.run.record import Run

SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "equal": "==", "not_equal": "!="}
SIGNS |= {"less": "<", "less_equal": "<=", "greater": ">", "greater_equal": ">="}
IN_C = {name: f"{name}({{a}}, {{b}})" if each.nin == 2 else f"{name}({{a}})" for name, each in UFUNCS.items()}
IN_C |= {name: f"{{a}} {sign} {{b}}" for name, sign in SIGNS.items()}
IN_C |= {"minimum": "fmin({a}, {b})", "maximum": "fmax({a}, {b})", "remainder": "fmod(fmod({a}, {b}) + {b}, {b})"}
# NumPy before 2.0 has only the longer names.
IN_NUMPY = {name: f"np.{each.__name__}({{a}}{', {b}' * (each.nin - 1)})" for name, each in UFUNCS.items()}
CONVERTED = "the table that the recipe makes (wdgui convert writes it)"
EXPRESSIONS = {
    "c": {name: f"known({text}, {{a}}, {{b}})" for name, text in IN_C.items()}
    | {
        "and": "{a} == 0 || {b} == 0 ? 0 : known(1, {a}, {b})",
        "or": "fabs({a}) > 0 || fabs({b}) > 0 ? 1 : known(0, {a}, {b})",
        "if": "isnan({a}) ? (double)NAN : {a} != 0 ? {b} : {c}",
        "missing": "isnan({a}) ? 1 : 0",
    },
    "numpy": {name: f"_known({text}, {{a}}, {{b}})" for name, text in IN_NUMPY.items()}
    | {
        "and": "np.where(({a} == 0) | ({b} == 0), 0, _known(1, {a}, {b}))",
        "or": "np.where((np.abs({a}) > 0) | (np.abs({b}) > 0), 1, _known(0, {a}, {b}))",
        "if": "np.where(np.isnan({a}), np.nan, np.where({a} != 0, {b}, {c}))",
        "missing": "np.isnan({a}) * 1.0",
    },
}


@dataclass
class Formulas:
    """Steps on an array `v` of values, which starts with the `sources`. The model's inputs end up at `places`."""

    sources: tuple[str, ...]
    size: int
    steps: list[tuple[int, str, tuple[str, ...]]] = field(default_factory=list)  # result's place, operation, operands
    places: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, run: Run) -> "Formulas | None":
        if not derived_inputs(run):
            return None
        sources, table = source_names(run), run.dataset.table
        formulas, places = cls(sources, len(sources)), {name: place for place, name in enumerate(sources)}
        readings = Readings.of(table, sources, ())
        for name, term in _needed(run).items():
            for source in (each for each in columns_in(term) if each in sources):
                for code in np.take(readings.found, readings.rows_of_codes(source, np.array(readings.found))).tolist():
                    blanked = ("if", (Call("equal", (ColumnName(source), code)), _NOTHING, ColumnName(source)))
                    places[source] = formulas._place_of(Call(*blanked), places)
            places[name] = formulas._place_of(Call("add", (term, 0.0)), places)
        own = {name: place for place, name in enumerate(sources)}
        formulas.places = [(places | own)[name] for name in run.model.features.inputs]
        return formulas

    def _place_of(self, call: Call, places: dict[str, int]) -> int:
        first, *others = (self._operand(each, places) for each in call.operands)
        place, self.size = self.size, self.size + 1
        if call.operation == "if" or not others:
            self.steps.append((place, call.operation, (first, *others)))
            return place
        for other in others:
            self.steps.append((place, call.operation, (first, other)))
            first = f"v[{place}]"
        return place

    def _operand(self, term: Term, places: dict[str, int]) -> str:
        if isinstance(term, Call):
            return f"v[{self._place_of(term, places)}]"
        return f"v[{places[term.name]}]" if isinstance(term, ColumnName | LabelTest) else f"({term!r})"

    def statements(self, key: str) -> list[str]:
        return [
            f"v[{place}] = " + EXPRESSIONS[key][operation].format(a=operands[0], b=operands[:2][-1], c=operands[-1])
            for place, operation, operands in self.steps
        ]


_NOTHING = Call("sqrt", (-1.0,))


def _needed(run: Run) -> dict[str, Term]:
    table = run.dataset.table
    needed = with_sources(table, run.model.features.inputs)
    return {name: term for name, term in formulas_of(table).items() if name in needed}


def formula_refusal(run: Run, key: str, label: str) -> str:
    """Name a formula that the format cannot compute, or return ""."""
    features = run.model.features
    for name, term in _needed(run).items():
        uses_labels = any(isinstance(each, LabelTest) for each in terms_in(term))
        uses_labels = uses_labels or not {name, *columns_in(term)}.isdisjoint(features.category_names)
        if features.lags or uses_labels or key not in EXPRESSIONS:
            why = " with lags" if features.lags else ", which deals in labels" if uses_labels else ""
            other = "Train" if why else "Export to C or NumPy, or train"
            return f'{label} cannot hold the formula of "{name}"{why}. {other} on {CONVERTED}.'
    return ""


def made_up_sources(run: Run, made_up: np.ndarray) -> np.ndarray:
    """Return rows of sources, given made-up rows of the model's inputs. The others lie near their training medians."""
    dataset, inputs = run.dataset, run.model.features.inputs
    rows, columns = dataset.rows[~dataset.test], []
    for name in source_names(run):
        if name in inputs:
            columns.append(made_up[:, inputs.index(name)])
        else:
            values = numbers(dataset.table.column(name), dataset.table.source)[rows]
            columns.append(np.nanquantile(values, np.linspace(0.41, 0.59, len(made_up))))
    return np.column_stack(columns)
