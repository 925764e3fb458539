"""What the text of a single cell stands for: nothing, a number, a time or a word."""

import re
import unicodedata
from collections.abc import Iterable

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "-nan", "+nan", "nat", "null", "none", "<na>", "missing", "nd", "n.d."}
    | {"-", "--", "---", "–", "—", "?", "."}
    | {sign + word for sign in ("", "+", "-", "−") for word in ("inf", "infinity", "∞")}
    | {sign + word for sign in ("", "-") for word in ("1.#ind", "1.#inf", "1.#qnan")}
    | {"#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
# Among numbers these mark a gap, but among words they are two elements, a treatment and a polarity.
ALSO_LABELS = frozenset({"Na", "Nd", "None", "none", "-"})
MINUS = re.compile("[−–－]")
DECISIVE_LEAD = 1000
TRUTH_VALUES = {"true": "1", "false": "0"}
# Where commas are decimal marks, a spreadsheet starts a new cell at a semicolon, even inside our quotes.
CELL_START = r"(^|[;\t\r\n])"
FORMULA = r"(?=['\"\s]*[=+\-@＝＋－＠])"


def number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+"
    digits = rf"(?:\d+|{grouped})(?:[{decimal}]\d+)?|[{decimal}]\d+|\d+\."
    return re.compile(rf"(?:[+-] {{0,4}})?(?:{digits})(?:e[+-]?\d+|d[+-]\d\d)?", re.IGNORECASE | re.ASCII)


NUMBER = {".": number_pattern(".", ","), ",": number_pattern(",", ".")}
PLAIN_NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?", re.ASCII)  # the usual case, told sooner
DECORATED_NUMBER = re.compile(r"[(<>≤≥~$€£]? ?[+−-]?[\d.,]*\d(?:[)-]| ?[%€]| [^\d\s]{1,3})?")

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[yeht]|uary|ruary|ch|il|ust|t?ember|ober)?\.?"
DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)"
    r"|(?:1[6-9]|20)\d\d-(?:0[1-9]|1[0-2])|"
    rf"\d\d?\.?[- /]?{MONTH}[- /]?(?:\d{{4}}|\d\d)|"
    rf"{MONTH}[- ](?:\d\d?,? )?\d{{4}}|\d{{4}}[- ]{MONTH}[- ]\d\d?"
)
CLOCK = (
    r"(?P<hours>\d\d?|\d{3,6}(?=:\d\d:)):(?P<minutes>[0-5]\d)"
    r"(?::(?P<seconds>[0-5]\d)(?:(?:[.,]|:(?=\d{3}))(?P<fraction>\d+))?)? {0,3}(?P<half>[ap]m)?"
)
CLOCK_AFTER_A_DATE = (  # where `6:5:3` and `18.00.00` are times too
    CLOCK.replace("[0-5]", "[0-5]?")
    .replace(":(?P<minutes>", r"(?::|\.(?=\d\d\.\d\d))(?P<minutes>")
    .replace(":(?P<seconds>", r"(?::|(?<=\.\d\d)\.)(?P<seconds>")
)
DOTTED_CLOCK = re.compile(r"([01]?\d|2[0-3])\.([0-5]\d)\.([0-5]\d)")
DURATION = re.compile(
    rf"(?:(?P<days>\d{{1,5}})(?:\.(?=\d\d:\d\d:)| ?d | days?,? ))?{CLOCK}"
    r"|(?P<whole_minutes>\d{1,4}):(?P<split_seconds>[0-5]\d\.\d+)",
    re.IGNORECASE,
)
ZONE = r"(?:Z|UTC|GMT)?(?P<zone>[+-]\d\d(?::?\d\d)?)?"
MOMENT = re.compile(rf"(?P<date>{DATE})(?:(?:T|,? +)(?P<clock>{CLOCK_AFTER_A_DATE}) ?{ZONE})?", re.IGNORECASE)


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_number(cell: str) -> bool:
    if PLAIN_NUMBER.fullmatch(cell):
        return True
    plain = plain_digits(cell)
    return any(pattern.fullmatch(plain) for pattern in NUMBER.values())


def is_value(cell: str) -> bool:
    """Tell whether the cell is a number or a time."""
    return is_number(cell) or bool(MOMENT.fullmatch(cell) or DURATION.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_value(cell)


def plain_digits(cell: str) -> str:
    """Spell typographic signs, spaces and digits in ASCII, and truth values as 1 and 0."""
    if cell.isascii():
        return TRUTH_VALUES.get(cell.lower(), cell)
    # Not NFKC on the whole, which would turn 10² into 102.
    cell = "".join(str(unicodedata.decimal(character, character)) for character in cell)
    return re.sub(r"\s", " ", MINUS.sub("-", cell)).replace("．", ".")


def to_number(cell: str, decimal: str) -> int | float | None:
    """Return the number that the cell spells with this decimal mark, if it spells one."""
    plain = cell
    if decimal != "." or not PLAIN_NUMBER.fullmatch(cell):
        plain = plain_digits(cell)
        if not NUMBER[decimal].fullmatch(plain):
            return None
        plain = re.sub("[, '’]" if decimal == "." else "[. '’]", "", plain).replace(",", ".").lower().replace("d", "e")
    return int(plain) if len(plain) <= 20 and plain.lstrip("+-").isdigit() else float(plain)


def decimal_mark(cells: Iterable[str]) -> str:
    """Return the mark that most of the telling cells use (1,5 tells; 1,234 does not), or "" if none does."""
    lead_of_point = 0
    for cell in map(plain_digits, cells):
        if "." in cell or "," in cell:
            lead_of_point += bool(NUMBER["."].fullmatch(cell)) - bool(NUMBER[","].fullmatch(cell))
        if abs(lead_of_point) > DECISIVE_LEAD:
            break
    return "." if lead_of_point > 0 else "," if lead_of_point < 0 else ""


def guarded(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could take what follows for a formula."""
    return text if NUMBER["."].fullmatch(text) else re.sub(CELL_START + FORMULA, r"\1'", text)


def unguarded(text: str) -> str:
    """Drop the apostrophes that `guarded` puts in."""
    return re.sub(CELL_START + "'" + FORMULA, r"\1", text) if "'" in text else text
