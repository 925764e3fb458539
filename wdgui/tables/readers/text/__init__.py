"""Delimited text. `delimited` reads a file whole, and `pieces` streams one that is too large to hold.

    blocks ─▶ search ─▶ TextLayout ─▶ body: footer, last_row ─▶ row_filter ─▶ block_parser (pandas)

`search` infers the layout from the first `rows`: their `shape`, and the `header`.
"""
