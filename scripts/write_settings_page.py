"""Write docs/settings.md from the declarations in wdgui/settings. A test checks that it is current."""

from pathlib import Path

from wdgui.settings import SECTIONS, Setting, declarations

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"
INTRODUCTION = """\
# Settings

Each setting is a control in the window, a flag of `wdgui train` and a keyword of `wdgui.fit`.
`scripts/write_settings_page.py` writes this page from their declarations.
"""


def row(setting: Setting) -> str:
    if setting.choices:
        values = ", ".join(f"`{choice}`" for choice in setting.choices)
    else:
        values = setting.refers_to or f"{setting.low:.10g} to {setting.high:.10g}"
    default = "" if setting.default in (None, (), "") else f"`{setting.default}`"
    only = f" Only for {', '.join(setting.methods)}." if setting.methods else ""
    return f"| {setting.label} | `{setting.flag}` | `{setting.name}` | {values} | {default} | {setting.help}{only} |"


def page() -> str:
    lines = [INTRODUCTION]
    for section in SECTIONS:
        lines += [f"## {section.__name__.removesuffix('Settings')}", ""]
        lines += ["| Control | Flag | Keyword | Values | Default | Meaning |", "| --- " * 6 + "|"]
        lines += [*map(row, declarations(section)), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
