"""What all pages share: filling in a template, which escapes every value, and writing the file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from wdgui.files import check_not_hdf5, check_suffix, replacing


def filled(template: str, **values: Any) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(**values)


def check_page_place(path: str | Path) -> None:
    check_not_hdf5(path)
    check_suffix(path, (".html", ".htm"))


def write_html(path: str | Path, page: Callable[[], str]) -> None:
    """`page` draws the figures, so it is called only once the name is known to suit."""
    check_page_place(path)
    text = page()
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", errors="replace", newline="\n")
