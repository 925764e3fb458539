import json
import re
import shutil
import subprocess
import sys

import pytest

from wdgui.text.reproduce import Reproduction
from wdgui.text.shells import Cmd, PowerShell, local_shells, one_line

NAMES = [
    "Flow (m³/s)",
    "it's ‘so’",
    'kind == "a b" & x < 3 | y ^ 2',
    'a="b"',
    "r = `a b` * $HOME",
    "50%",
    "% of all (%)",
    "C:\\my data\\",
    "--x=4,8",
    "1e-05",
    "@a;#b",
    "",
]


def as_cmd_passes(text):
    """Follow Microsoft's rules: cmd's for variables, carets and quotes, then the C runtime's for the words."""
    line, is_quoted, characters = "", False, iter(re.sub(r"%\w+%", "expanded", text).replace("^\n", ""))
    for character in characters:
        is_quoted ^= character == '"'
        assert is_quoted or character not in "&|<>()\n"
        line += next(characters) if character == "^" and not is_quoted else character
    words = re.findall(r'(?:\\\\|\\"|"(?:\\\\|\\"|[^"])*"|[^\s"])+', line)
    words = (
        re.sub(r'"((?:""|[^"])*)"(?!")', lambda found: re.sub(r'(\\+)\1(?="|$)', r"\1", found[1]), w) for w in words
    )
    return [word.replace('""', '"') for word in words]


def test_cmd_passes_any_name_whole():
    assert as_cmd_passes("\n".join(Cmd().lines([["wdgui"], *([name] for name in NAMES)]))) == ["wdgui", *NAMES]
    assert all(Cmd().lines([["wdgui", name]])[0].endswith("use PowerShell.") for name in ("a\nb", "%PATH%"))


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
@pytest.mark.parametrize("passing", ["Legacy", "Standard"])
@pytest.mark.parametrize("escaped", [False, True])
def test_powershell_passes_any_name_whole(passing, escaped, tmp_path):
    names = [name for name in [*NAMES, "a\tb\nc", "%PATH%"] if escaped or not PowerShell.NEEDS_ESCAPING.search(name)]
    show = ["show", "-I", "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    setting = f"Set-Alias show '{sys.executable}'; $PSNativeCommandArgumentPassing = '{passing}'"
    lines = PowerShell().lines([show, *([name] for name in names)])
    (tmp_path / "show.ps1").write_text("\n".join([setting, *lines]), encoding="utf-8")
    assert json.loads(subprocess.check_output(["pwsh", "-NoProfile", "-File", tmp_path / "show.ps1"])) == names


def test_windows_gets_the_commands_of_its_own_shells(monkeypatch):
    recipe = Reproduction(
        ("C:\\my data\\a.csv",), "", (), {"target": ("it's $y",), "hidden": (4, 8)}, False, ("Mind.",)
    )
    monkeypatch.setattr(sys, "platform", "win32")
    assert [recipe.command(shell) for shell in local_shells()] == [
        "# Mind.\nwdgui train 'C:\\my data\\a.csv' --target 'it''s $y' --hidden '4,8'",
        'rem Mind.\nwdgui train "C:\\my data\\a.csv" --target "it\'s $y" --hidden 4,8',
    ]
    assert recipe.command() == recipe.command(PowerShell())
    assert one_line(["wdgui", "resume", "my run.h5"]) == 'wdgui resume "my run.h5"'
