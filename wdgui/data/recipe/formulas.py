"""Formulas and conditions. The text is parsed into a closed set of operations on columns, and is never run as code."""

import ast
import math
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

import numpy as np

from wdgui.data.columns.categories import label_numbers
from wdgui.data.columns.series import numbers
from wdgui.errors import UserError
from wdgui.limits import LONGEST_FORMULA, MOST_FORMULA_OPERATIONS, MOST_FORMULA_TERMS
from wdgui.tables.table import Table
from wdgui.tables.waveforms import waveforms
from wdgui.words import shortened


@dataclass(frozen=True)
class ColumnName:
    name: str


@dataclass(frozen=True)
class LabelTest:
    """Whether a column holds a label."""

    name: str
    label: str


@dataclass(frozen=True)
class Call:
    operation: str  # a key of OPERATIONS
    operands: tuple["Term", ...]


Term = float | ColumnName | LabelTest | Call

# Each gives a missing value for a missing operand. They are named as in NumPy, and in C's <math.h>.
ELEMENTARY = {name: name for name in ("sqrt", "exp", "log", "log10", "log2", "sin", "cos", "tan", "floor", "ceil")}
ELEMENTARY |= {"sinh": "sinh", "cosh": "cosh", "tanh": "tanh", "ln": "log", "abs": "fabs", "round": "rint"}
ELEMENTARY |= {"asin": "asin", "acos": "acos", "atan": "atan"}
OF_TWO = {"atan2": "atan2", "hypot": "hypot"}
OF_MANY = {"sum": "add", "mean": "add", "min": "minimum", "max": "maximum"}  # which also take a whole waveform
FUNCTIONS = (*ELEMENTARY, *OF_TWO, *OF_MANY, "missing")
ARITHMETIC = {ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide", ast.Pow: "pow"}
ARITHMETIC |= {ast.Mod: "remainder"}
COMPARISONS = {ast.Eq: "equal", ast.NotEq: "not_equal", ast.Lt: "less", ast.LtE: "less_equal"}
COMPARISONS |= {ast.Gt: "greater", ast.GtE: "greater_equal"}
UFUNCS: dict[str, np.ufunc] = {
    name: getattr(np, name)
    for names in (ELEMENTARY, OF_TWO, OF_MANY, ARITHMETIC, COMPARISONS)
    for name in names.values()
}

KEYWORDS = ("and", "or", "not", "in", "if", "else")
TOKEN = re.compile(
    r"`(?P<quoted>[^`]*)`|(?P<text>'[^']*'|\"[^\"]*\")|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<word>[^\W\d]\w*)|(?P<sign>[<>=!]=|\*\*|\S)"
)
SPELLINGS = {"^": "**", "=": "==", "−": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "≠": "!="}
SIGNS = {"+", "-", "*", "/", "%", "**", "<", ">", "<=", ">=", "==", "!=", "(", ")", "[", "]", ","}
DEFINITION = re.compile(r"\s*(?:`([^`]+)`\s*|([^`=<>!]+))=(?!=)(.*)", re.DOTALL)


def definition(text: str) -> tuple[str, str]:
    """Split `NAME = FORMULA`."""
    if not (match := DEFINITION.fullmatch(text)) or not (name := (match[1] or match[2]).strip()):
        raise UserError("It needs a name, an equals sign and a formula, as in: power = U * I.")
    return name, match[3]


def parsed(text: str, table: Table) -> Term:
    """Return the formula with each name settled as one of the table's columns."""
    if len(text) > LONGEST_FORMULA:
        raise UserError(f"It is longer than the limit of {LONGEST_FORMULA:,} signs; split it into several.")
    tokens = list(TOKEN.finditer(text))
    if len(tokens) > MOST_FORMULA_TERMS:
        raise UserError(f"It has over {MOST_FORMULA_TERMS} numbers, names and signs; split it into several.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(" ".join(map(_as_python, range(len(tokens)), tokens)), mode="eval")
    except (SyntaxError, MemoryError) as error:
        raise UserError("It cannot be read; check its brackets, and put a name with spaces in `backticks`.") from error
    return _Parser(table, tokens).term(tree.body)


def _as_python(place: int, token: re.Match[str]) -> str:
    """Python's parser sees only signs, keywords and placeholders, so a column may be called `yield` or `lambda`."""
    if token["sign"]:
        if (sign := SPELLINGS.get(token[0], token[0])) not in SIGNS:
            advice = {"&": "write and", "|": "write or"}.get(sign, "put a name that holds it in `backticks`")
            raise UserError(f'The sign "{shortened(sign)}" has no meaning in a formula; {advice}.')
        return sign
    return token[0] if token["word"] in KEYWORDS else f"_{place}"


@dataclass(frozen=True)
class _Parser:
    table: Table
    tokens: list[re.Match[str]]

    def term(self, node: ast.expr) -> Term:
        match node:
            case ast.Name():
                return self._value(self._token(node))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.term(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return Call("multiply", (-1.0, self.term(operand)))
            case ast.UnaryOp(ast.Not(), operand):
                return _negated(self.term(operand))
            case ast.BinOp(left, sign, right) if type(sign) in ARITHMETIC:
                return Call(ARITHMETIC[type(sign)], (self.term(left), self.term(right)))
            case ast.BoolOp(sign, operands):
                return Call("and" if isinstance(sign, ast.And) else "or", tuple(map(self.term, operands)))
            case ast.IfExp(test, then, otherwise):
                return Call("if", tuple(map(self.term, (test, then, otherwise))))
            case ast.Compare(first, signs, others):
                # In `a < b < c`, b stands twice, so nesting such chains would double the work at each level.
                if any(isinstance(inner, ast.Compare) for each in others[:-1] for inner in ast.walk(each)):
                    raise UserError("It compares a comparison; join them with and.")
                pairs = zip(signs, pairwise([first, *others]), strict=True)
                tests = tuple(self._comparison(sign, *pair) for sign, pair in pairs)
                return Call("and", tests) if tests[1:] else tests[0]
            case ast.Call(ast.Name() as function, operands, []):
                return self._call(self._token(function)[0], operands)
        raise UserError(f"It may hold only numbers, columns, arithmetic, comparisons and {', '.join(FUNCTIONS)}.")

    def _token(self, node: ast.Name) -> re.Match[str]:
        return self.tokens[int(node.id[1:])]

    def _value(self, token: re.Match[str]) -> Term:
        if token["number"]:
            if math.isinf(float(token[0])):
                raise UserError(f"{token[0]} is too large a number.")
            return float(token[0])
        if token["text"]:
            raise UserError(f"The text {token[0]} can only be compared with a column; a name goes in `backticks`.")
        name = token["word"] or token["quoted"]
        if name == "pi" and name not in self.table.names:
            return math.pi
        if not self.table.find(name) and self._samples(name):
            raise UserError(f'"{name}" is a waveform; take its {", ".join(OF_MANY)}, or one sample in `backticks`.')
        return ColumnName(self.table.column(name).name)

    def _samples(self, name: str) -> list[Term]:
        found = (each for each in waveforms(self.table) if each.name.casefold() == name.casefold())
        return [ColumnName(sample) for each in found for sample in each.names]

    def _call(self, name: str, nodes: list[ast.expr]) -> Term:
        if name not in FUNCTIONS:
            raise UserError(f'There is no function "{shortened(name)}"; there are {", ".join(FUNCTIONS)}.')
        if name in OF_MANY:
            operands = tuple(each for node in nodes for each in self._spread(node))
            if len(operands) < 2:
                raise UserError(f"{name} works within a row, so it takes a waveform or several values.")
            whole = Call(OF_MANY[name], operands)
            return Call("divide", (whole, float(len(operands)))) if name == "mean" else whole
        if len(nodes) != 1 + (name in OF_TWO):
            raise UserError(f"{name} takes {'two values' if name in OF_TWO else 'one value'}.")
        operands = tuple(map(self.term, nodes))
        if name == "missing" and isinstance(only := operands[0], ColumnName):
            return LabelTest(only.name, "") if self.table.column(only.name).kind == "text" else Call(name, operands)
        return Call((ELEMENTARY | OF_TWO).get(name, name), operands)

    def _spread(self, node: ast.expr) -> list[Term]:
        """Return the samples of a waveform, or else the one term."""
        name = self._token(node)[0].strip("`") if isinstance(node, ast.Name) else ""
        return (self._samples(name) if name and not self.table.find(name) else []) or [self.term(node)]

    def _comparison(self, sign: ast.cmpop, left: ast.expr, right: ast.expr) -> Term:
        if isinstance(sign, ast.In | ast.NotIn):
            if not (isinstance(left, ast.Name) and isinstance(right, ast.Tuple | ast.List) and right.elts):
                raise UserError("in takes a column and a list, as in: lot in ('A', 'B').")
            test = Call("or", (0.0, *(self._comparison(ast.Eq(), left, each) for each in right.elts)))
            return test if isinstance(sign, ast.In) else _negated(test)
        operation = COMPARISONS[type(sign)]
        for one, other, order in ((left, right, 1), (right, left, -1)):
            literal = self._token(other) if isinstance(other, ast.Name) else None
            if literal and (literal["text"] or literal["number"]) and isinstance(one, ast.Name):
                if not isinstance(term := self.term(one), ColumnName):
                    break
                kind, text = self.table.column(term.name).kind, literal[0][1:-1] if literal["text"] else literal[0]
                if kind == "time" and literal["text"]:
                    return Call(operation, (term, _seconds(text))[::order])
                if operation in ("equal", "not_equal") and (literal["text"] or kind == "text"):
                    return LabelTest(term.name, text) if operation == "equal" else _negated(LabelTest(term.name, text))
                return Call(operation, (term, self.term(other))[::order])
        return Call(operation, (self.term(left), self.term(right)))


def _negated(term: Term) -> Term:
    return Call("equal", (term, 0.0))


def _seconds(text: str) -> float:
    try:
        with warnings.catch_warnings(action="ignore"):  # of a time zone, which is taken into account
            return float((np.datetime64(text, "us") - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
    except (ValueError, OverflowError) as error:
        raise UserError(f'"{shortened(text)}" is no date; write it as 2026-03-31 or 2026-03-31 14:05.') from error


def terms_in(term: Term) -> Iterator[Term]:
    """Yield the term and all within it."""
    yield term
    for operand in term.operands if isinstance(term, Call) else ():
        yield from terms_in(operand)


def columns_in(term: Term) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.name for each in terms_in(term) if isinstance(each, ColumnName | LabelTest)))


def evaluated(term: Term, table: Table) -> np.ndarray:
    """Return a number for each row: 1 for true, 0 for false, and NaN where it is unknown or not finite."""
    if (operations := len(table) * sum(1 for _ in terms_in(term))) > MOST_FORMULA_OPERATIONS:
        raise UserError(f"It takes {operations:,} operations, over the limit of {MOST_FORMULA_OPERATIONS:,}.")
    with np.errstate(all="ignore"):
        return _values(term, table) + np.zeros(len(table))


def _values(term: Term, table: Table) -> np.ndarray:
    match term:
        case ColumnName(name):
            return numbers(table.column(name), table.source)
        case LabelTest(name, label):
            cells = table.column(name).as_text().tolist()
            labels = list(dict.fromkeys([*cells, label]))  # so that "Co" is not taken for "CO" where both occur
            wanted = labels if label in cells else [label]
            return (np.array(label_numbers(wanted, cells)) == label_numbers(wanted, [label])[0]).astype(float)
        case Call(operation, operands):
            return OPERATIONS[operation](_values(operand, table) for operand in operands)
    return np.array(term)


def _strict(function: np.ufunc) -> Callable[[Iterator[np.ndarray]], np.ndarray]:
    """Return an operation whose result is missing wherever an operand is."""

    def known(*operands: np.ndarray) -> np.ndarray:
        result = function(*operands)
        return np.where(np.isfinite(result) & ~np.isnan(operands[0]) & ~np.isnan(operands[-1]), result, np.nan)

    return lambda operands: known(*operands) if function.nin == 1 else reduce(known, operands)


def _logical(decisive: bool) -> Callable[[Iterator[np.ndarray]], np.ndarray]:
    """Return `or` or `and` in three-valued logic: one `decisive` operand settles it, even if the other is missing."""

    def of_two(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        settled = [~np.isnan(each) & ((each != 0) == decisive) for each in (one, other)]
        unsettled = np.where(np.isnan(one) | np.isnan(other), np.nan, not decisive)
        return np.where(settled[0] | settled[1], decisive, unsettled)

    return lambda operands: reduce(of_two, operands)


def _chosen(operands: Iterator[np.ndarray]) -> np.ndarray:
    test, then, otherwise = operands
    return np.where(np.isnan(test), np.nan, np.where(test != 0, then, otherwise))


OPERATIONS = {name: _strict(function) for name, function in UFUNCS.items()} | {
    "and": _logical(False),
    "or": _logical(True),
    "if": _chosen,
    "missing": lambda operands: np.isnan(next(operands)).astype(float),
}
