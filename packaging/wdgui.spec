# PyInstaller's part of the recipe, for every platform. build.py runs it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_dynamic_libs, collect_submodules

sys.path[:0] = [SPECPATH, str(Path(SPECPATH).parent)]
from bundle_icon import icon_file
from bundle_licences import licence_files
from bundle_trimming import EXCLUDED_MODULES, is_used, with_linux_libraries
from wdgui.settings.offers import METHODS, OPTIMIZERS

HERE = Path(SPECPATH)
ROOT = HERE.parent
LINUX = sys.platform == "linux"

datas = [(ROOT / "resources", "wdgui/resources"), (ROOT / "docs", "wdgui/docs")]
datas += [(path, path.parent.relative_to(ROOT)) for path in (ROOT / "wdgui").rglob("*.jinja")]
if LINUX:
    font = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"))
    datas += [(path, "fonts") for path in (font, font.with_stem("DejaVuSans-Bold"), HERE / "linux/fonts.conf")]

offered = [each.module for each in (*METHODS.values(), *OPTIMIZERS.values())]  # imported by name

analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[(str(source), str(folder)) for source, folder in datas],
    binaries=collect_dynamic_libs("awkward_cpp") + collect_dynamic_libs("hdf5plugin"),  # they are opened by path
    hiddenimports=[*collect_submodules("wdgui.tables.readers.formats"), "hdf5plugin", *offered],
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},  # it imports them by name
    excludes=EXCLUDED_MODULES,
    runtime_hooks=[str(HERE / "linux/environment.py")] if LINUX else [],
    # The NumPy export copies functions from their source. npTDMS is under the LGPL, so it stays replaceable.
    module_collection_mode={"wdgui.model.transforms": "pyz+py", "wdgui.data": "pyz+py", "nptdms": "py"},
)
files = [entry for entry in analysis.binaries + analysis.datas if is_used(entry)]
if LINUX:
    files = with_linux_libraries(files)
files += licence_files(files + analysis.pure, Path(workpath))

# Windows gives a program a console or none, and Windows Terminal cannot be hidden. So there the window has its own.
CONSOLES = {"wdgui": True} | ({"wdgui-window": False} if sys.platform == "win32" else {})
modules = PYZ(analysis.pure)
icon = None if LINUX else str(icon_file(ROOT / "resources/icon.svg", Path(workpath)))
executables = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, icon=icon, console=console)
    for name, console in CONSOLES.items()
]
COLLECT(*executables, files, name="wdgui")
