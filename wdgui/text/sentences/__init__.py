"""The sentence for each code of a Note, as a function of its values. Stored notes rely on the parameters' names."""

from collections.abc import Callable

Sentences = dict[str, Callable[..., str]]
