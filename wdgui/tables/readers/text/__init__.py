"""Delimited text. `delimited` leads the way, and `pieces` takes it for a file too large to hold.

    blocks ─▶ search ─▶ Layout ─▶ body ─▶ sieve ─▶ parts (pandas) ─▶ footer

`search` judges the first `rows` by their `shape`, the `start` of the data, and the `header`.
"""
