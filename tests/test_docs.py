"""The manual's examples run, its links resolve, and its generated pages are current."""

import os
import re
import runpy
import shlex
import shutil
from contextlib import chdir
from pathlib import Path

import h5py
import pytest

from wdgui.cli import COMMANDS, main, parser_for

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

ROOT = Path(__file__).parents[1]
README, TUTORIAL = ROOT / "README.md", ROOT / "docs" / "tutorial.md"
BENCHMARKS = sorted((ROOT / "benchmarks").glob("*.md"))
PAGES = [README, ROOT / "CHANGELOG.md", *BENCHMARKS, *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, *languages):
    return [code for language, code in BLOCK.findall(text_of(page)) if language in languages]


def commands(page):
    """Return the words after `wdgui` in a page's shell examples."""
    lines = "".join(blocks(page, "sh", "bash", "")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("wdgui ")]


def prose(page):
    return BLOCK.sub("", text_of(page))


def links(page):
    """Return the file and the anchor of each relative link."""
    targets = [link.partition("#") for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page))]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in targets]


def anchors(page):
    """Return the anchors that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


def follow(page, folder):
    """Run a page's commands, but for those that open the window, in a folder that has the examples."""
    shutil.copytree(ROOT / "resources", folder / "resources")
    with chdir(folder):
        for words in commands(page):
            if words[0] in COMMANDS:
                assert main(words) == 0, shlex.join(words)
    return folder


def outputs(page):
    return {words[words.index("--out") + 1] for words in commands(page) if "--out" in words}


@pytest.fixture(scope="module")
def tutorial_folder(qapp, tmp_path_factory):
    return follow(TUTORIAL, tmp_path_factory.mktemp("tutorial"))


def test_the_tutorials_commands_write_their_files(tutorial_folder):
    assert {"rivers.h5", "rivers.html"} <= outputs(TUTORIAL) <= {path.name for path in tutorial_folder.iterdir()}


def test_the_readmes_commands_write_their_files(tmp_path):
    assert {"rivers.h5"} <= outputs(README) <= {path.name for path in follow(README, tmp_path).iterdir()}


@each([page for page in PAGES if blocks(page, "python")])
def test_the_python_examples_run(page, tutorial_folder, tmp_path):
    """A page's examples are one program, which may use the files that the tutorial's commands write."""
    with chdir(shutil.copytree(tutorial_folder, tmp_path / "copy")):
        Path("example.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
        assert "wdgui" in runpy.run_path("example.py")


@each([page for page in PAGES if commands(page)])
def test_every_command_in_an_example_is_understood(page):
    for words in commands(page):
        assert parser_for(words[0]).parse_args(words[1:] if words[0] in COMMANDS else words).command


@pytest.mark.parametrize("name", ["commands.md", "settings.md"])
def test_the_generated_pages_are_current(name):
    pages = runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))["PAGES"]
    assert text_of(ROOT / "docs" / name) == pages[ROOT / "docs" / name](), "Run scripts/write_reference.py"


@each(PAGES)
def test_links_and_anchors_resolve(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(PAGES) - {README} <= {path for path, _ in links(README)}
    assert set((ROOT / "docs").glob("*.png")) <= {path for page in PAGES for path, _ in links(page)}


def test_the_benchmarks_pages_name_scripts_and_tests_that_exist():
    named = re.findall(r"`([\w/]+\.py)`", "".join(map(text_of, [*BENCHMARKS, ROOT / "docs" / "performance.md"])))
    folders = (ROOT, ROOT / "benchmarks", ROOT / "tests")
    assert named
    assert [name for name in named if not any((folder / name).is_file() for folder in folders)] == []


def test_the_manual_links_only_to_pages_that_come_with_the_program():
    manual = [page for page in PAGES if page.parent == ROOT / "docs"]
    assert {path.parent for page in manual for path, _ in links(page)} == {ROOT / "docs"}


def test_a_session_has_the_fields_that_the_manual_names(fixed_run, tmp_path):
    rows = text_of(ROOT / "docs" / "sessions.md").partition("| Path | Holds |")[2].splitlines()
    documented = [re.findall(r"`([^`]+)`", row.replace("<n>", "0")) for row in rows if "`" in row]
    assert documented
    fixed_run.save(tmp_path / "session.h5")
    with h5py.File(tmp_path / "session.h5") as file:
        (table,), (name,) = file["datasets"], file["runs"]
        for path, *fields in documented:
            group = file["runs"][name][path.replace("<hash>", table).replace("<name>", name)]
            holders = [group, *(group[field] for field in fields if field.endswith("/0"))]
            missing = [field for field in fields if not any(field in each or field in each.attrs for each in holders)]
            assert not missing, path
