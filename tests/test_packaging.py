import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_every_package_reaches_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "wdgui").rglob("__init__.py")}
    assert found - set(listed) == set()
