"""Delimited text. `delimited` reads a file whole, `streaming` one that is too large to hold, `preview` shows it.

    blocks ─▶ rows ─▶ layout ─▶ body: last_row, row_filter, block_parser (pandas) ─▶ reshaping ─▶ Table

The rules in `headers` each propose names with a score, and `layout` chooses among them and among the separators.
`body` then passes once over the table, to its end. What lies above or below it is searched in the same way.
"""
