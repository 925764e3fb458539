"""What was skipped or assumed in reading a file."""

from wdgui.text.sentences import Sentences
from wdgui.words import counted, listed, plural

SKIPPED_ROWS = {
    "empty": "empty rows",
    "header": "repeats of the header",
    "text": "lines of text among the data",
    "settings": "the settings between blocks of rows, which are read as one table",
    "comment": "comments",
    "ragged": "rows of another width",
    "other_header": "rows of words",
}


def _lines(first: list[int], count: int, place: str = "line") -> str:
    """Return "line 4", or "lines 4, 9, 12 and 20 more"."""
    more = f" and {count - len(first)} more" if count > len(first) else ""
    return f"{plural(place, count)} {', '.join(map(str, first))}{more}"


def _strays(column: str, example: str, first: list[int], count: int, place: str, kind: str = "number") -> str:
    where = _lines(first, count, place)
    return f'Counted {counted(count, "cell")} of "{column}" as missing ({where}): "{example}" is not a {kind}.'


def _quoted_start(excerpt: str, count: int) -> str:
    return f'"{excerpt}" …' if count > 1 else f'"{excerpt}".'


def _several_tables(source: str, taken: list, others: list[list], count: int) -> str:
    read, *rest = (f'"{name}" (lines {first}-{last})' for name, first, last in (taken, *others))
    more = f" and {count - len(rest)} more" if count > len(rest) else ""
    return (
        f"{source} holds {count + 1} tables. Read {read}, and not {', '.join(rest)}{more}. "
        "Select one (--select), or choose the Lines (--lines)."
    )


SENTENCES: Sentences = {
    # The header
    "lines_above": lambda excerpt, first, count: (
        f"Skipped {_lines(first, count)} above the table: {_quoted_start(excerpt, count)}"
    ),
    "settings_beside": lambda excerpt: f'Skipped the settings beside the data: "{excerpt}" …',
    "no_header": lambda described: (
        "Found no header, so the columns are named "
        + ("as the settings describe them." if described else "by their position.")
    ),
    "header_of_numbers": lambda line: f"Took line {line} as the header, though it holds numbers.",
    "spanning_name": lambda name, count: f'Took "{name}" as the name of the last {count:,} columns.',
    "surplus_names": lambda line: f"Line {line} has more names than the rows have cells; the first ones are used.",
    "units_line": lambda line: f"Took line {line} as the units.",
    "lines_below_header": lambda has_units, first, count: (
        f"Skipped {_lines(first, count)} below the {'units' if has_units else 'names'}."
    ),
    "column_named": lambda number, name, was_taken: (
        f'Column {number} {"has the name of another" if was_taken else "has no name"}, and is called "{name}".'
    ),
    # The rows
    "rows_skipped": lambda kind, first, count: f"Skipped {SKIPPED_ROWS[kind]}: {_lines(first, count)}.",
    "rest_skipped": lambda line, excerpt: f'Skipped the rest of the file, from line {line} on: "{excerpt}" …',
    "footer": lambda excerpt, count: (
        f"Skipped {counted(count, 'line')} below the data: {_quoted_start(excerpt, count)}"
    ),
    "totals": lambda line: f"Skipped line {line}, which holds totals.",
    "rows_short": lambda: "Many rows lack their last cells, which count as missing.",
    "last_row_short": lambda cells: f"The last row has only {cells} cells; the others count as missing.",
    "last_row_cut": lambda excerpt: f'Skipped the last row, which is cut short: "{excerpt}".',
    "event_blocks": lambda count, samples: (
        f"Read each of {count:,} blocks as one row: its settings, then its {samples:,} samples."
    ),
    "event_cut": lambda number: f"Skipped event {number:,}, which is cut short.",
    "transposed": lambda: "Read each line as a column, since the lines are named with different units.",
    # Doubts
    "other_header": lambda source, taken, line, excerpt: (
        f"{source}: took {f'line {taken}' if taken else 'no line'} as the names; "
        f'if line {line} ("{excerpt}") holds them, choose it as the Header row (--header-row).'
    ),
    "header_in_doubt": lambda source, line, excerpt: (
        f'{source}: took line {line} ("{excerpt}") as the names, but it may be data or a title. '
        f"Choose the Header row (--header-row): {line} if that is right, or 0 if there are no names."
    ),
    "names_not_found": lambda source, line: (
        f"{source}: the text above line {line} has no name for each column, so the columns are named by their "
        "position. Choose the Header row (--header-row): the line of the names, or 0 if there are none."
    ),
    "names_miscounted": lambda source, line, names, cells: (
        f"{source}, line {line} has {names} names, but the rows have {cells} cells. Check that each name stands over "
        "its column; if the line holds no names, choose 0 as the Header row (--header-row)."
    ),
    "numbers_skipped": lambda source, line, excerpt: (
        f'{source}, line {line}: "{excerpt}" holds numbers, but was not taken for a row of the table. '
        "Choose the Lines (--lines) that hold the table."
    ),
    "first_rows_in_doubt": lambda source, line: (
        f"{source}: the first rows, from line {line}, are unlike the rest and may be settings. "
        "If so, choose the Lines (--lines) that hold the table."
    ),
    "several_tables": _several_tables,
    "lines_not_found": lambda source: (
        f"{source} has no lines like those that were chosen, so its table was looked for as usual. Check its rows."
    ),
    # The values
    "decimal_comma": lambda: "Read commas in numbers as decimal marks.",
    "stray_words": _strays,
    "date_order": lambda column, order: f'Read the dates in "{column}" as {", ".join(order)}.',
    "times_to_utc": lambda column: f'Converted the times in "{column}" to UTC.',
    "clock_times": lambda column, has_hours: (
        f'Read "{column}" as {"hours:minutes or hours:minutes:seconds" if has_hours else "minutes:seconds"}, '
        "in seconds."
    ),
    "outside_valid_range": lambda name, count: (
        f'Counted {counted(count, "value")} of "{name}" as missing: outside its valid range.'
    ),
    # Files that are not text
    "other_tables": lambda taken, others: (
        f"Read {listed([taken])}. The file also holds {listed(others)}, which can be selected."
    ),
    "arrays_skipped": lambda reason, names: f"Skipped what is {reason}: {listed(names)}.",
    "still_written": lambda: "The file is still being written. Read the rows that are whole so far.",
    "unfinished_file": lambda: (
        "The file is unfinished: its writer was stopped or is still at work, or it was not copied whole. "
        "Read the rows that are whole."
    ),
    "wavedump": lambda: "Read as CAEN WaveDump events, one in each row, without their headers.",
    # Stacks of files
    "stacked": lambda count, column: f'Stacked {counted(count, "file")}; "{column}" says which each row is from.',
    "files_left_out": lambda names: f"Left out {listed(names)}, as asked.",
    "hidden_file": lambda name: f"Skipped {name}, which is hidden.",
    "inner_folder": lambda name: f"Skipped {name}, which is a folder.",
    "session_file": lambda name: f"Skipped {name}, which is a session.",
    "unreadable_file": lambda error: f"Skipped a file: {error}",
    "unrelated_file": lambda name, other: f"Skipped {name}, which has no column in common with {other}.",
    "columns_lacking": lambda names: f"There is no {listed(names)}, so those values are missing.",
    "units_lacking": lambda names: f"No unit is given for {listed(names)}, so that of the other files is assumed.",
    # Built-in data
    "engine_stand_in": lambda: (
        "A stand-in: the engine data of the paper are not public, and these are another engine's."
    ),
}
