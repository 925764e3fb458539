"""Units, as they appear in a column's name or in a row of their own."""

import re
from unicodedata import normalize

BRACKETED = re.compile(r"\(([^()]*(?:\([^()]*\)[^()]*)*)\)$|\[([^\[\]]*)\]$")
SYMBOL = (
    r"(?:(?!G[ACFHKLMST]\b)"  # more often initials than giga-anything
    r"[fpnuµμmcdhkMG]?(?:m|g|s|A|K|V|W|J|N|Pa|Hz|F|H|T|S|C|L|l|M|eV|Wh|Ah|Ω|[Oo]hms?|mol|bar|rad|Bq|Gy|Sv)"
    r"|[°º] ?[CF]?|%|‰|h|d|Å|dBm?|pp[mbt]|rpm|psi|atm|m?[Tt]orr|mmHg|Nm|ft|lbf?|a\.u\."
    r"|k?Oe|emu|[kM]?cps|[kM]?cpm|m?AU|mdeg|arb\.?(?: ?units?)?|k[sg]f|ksi|kip|[km]?cal|mAh"
    r"|(?:CCD )?cts|RFU|NTU|PSU|sccm|slm|cP|mph|ADC|LSB"
    r"|(?i:deg(?:rees?)? ?[CF]?|(?:sec|second|min|hr|volt|amp|ampere|watt|unit)s?"
    r"|(?:minute|hour|day|year|count)s"  # in the singular, these are more often names
    r"|met(?:er|re)s?|kelvin|celsius|percent"
    r"|(?:yyyy|yy|mm|dd|hh|ss)(?:[-/:. ]?(?:yyyy|yy|mm|dd|hh|ss)){1,5}))(?:\^?-?[1-4]|⁻?[¹²³])?"
)
KNOWN_UNIT = re.compile(rf"(?:rel\. )?(?:1/)?{SYMBOL}(?:[/*·. ]{SYMBOL})*")
# `Freq/Hz`, `Time / s` or `Temp, °C`, but not the ratio `d/L`
AFTER_A_MARK = re.compile(rf"(?:(?<=\w\w)/|(?<=\S)/(?=\S\S)| / |, )({KNOWN_UNIT.pattern})$")
ONLY_A_UNIT = re.compile(r"[nuµμmk](?:g|m|mol|S|V)/")  # `mg/L` is not the quantity mg, in litres
UNIT_MARKS = re.compile(r"^/ ?|^in (?=\S)|^<(?=.*>$)|(?<=\S)>$")  # `/mW`, `in kN` and `<m>`
UNIT_LABEL = re.compile(r"\[?(?:units?|einheit(?:en)?)\]?:?", re.IGNORECASE)
UNIT_SIGN = re.compile(r"\S{0,8}(?:[°µμΩ²³^]|[a-z]/[a-z])\S{0,8}")


def unit_in_name(name: str) -> str:
    """Return "s" for "Time (s)" or "Time [s]", but nothing for "log(x)", "x[0]" or a remark in brackets."""
    name = name.replace("（", "(").replace("）", ")")
    match = BRACKETED.search(name)
    if not match:
        after = AFTER_A_MARK.search(name)
        return after[1] if after and not ONLY_A_UNIT.match(name) else ""
    unit = (match[1] or match[2] or "").strip()
    set_apart = match[2] or name[: match.start()].endswith(" ")
    plausible = len(unit) <= (40 if match[2] else 16) and not unit.isdigit() and unit != "-"
    return unit if KNOWN_UNIT.fullmatch(unit) or (set_apart and plausible) else ""


def unit_in_cell(cell: str) -> str:
    match = BRACKETED.fullmatch(cell)
    unit = (match[1] or match[2] or "").strip() if match else UNIT_MARKS.sub("", cell)
    return "" if unit == "-" or UNIT_LABEL.fullmatch(unit) else unit


def are_units(cells: list[str]) -> bool:
    """Tell whether most of the filled cells are known units or are in brackets."""
    filled = [cell for cell in cells if cell not in ("", "-")]
    units = [cell for cell in filled if BRACKETED.fullmatch(cell) or KNOWN_UNIT.fullmatch(UNIT_MARKS.sub("", cell))]
    units += [cell for cell in filled if units and cell not in units and UNIT_SIGN.fullmatch(cell) and "(" not in cell]
    # Half is enough, unless they are single letters, which are as often names: `t,V`.
    return 2 * len(units) + any(len(unit) > 1 for unit in units) > len(filled)


def same_unit(one: str, other: str) -> bool:
    """Unicode has two signs each for micro, ohm and ångström."""
    return normalize("NFKC", one) == normalize("NFKC", other)
