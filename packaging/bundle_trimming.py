"""What the executable leaves out, and the libraries that it needs on a bare Linux. `wdgui self-test` checks both."""

import re
from pathlib import Path

Entry = tuple[str, str, str]  # PyInstaller's: the path in the bundle, the source and the kind

EXCLUDED_MODULES = [
    *("dask", "distributed", "tornado"),  # a cluster's workers need an installed wdgui
    *("readline", "dbm", "_dbm", "_gdbm"),  # they link to GPL libraries
    *("tkinter", "curses", "sqlite3", "IPython", "grpc", "yaml"),
    # The development tools, which the libraries import if they can.
    *("hypothesis", "mypy", "odf", "onnxruntime", "openpyxl", "pydantic", "pytest", "_pytest", "sklearn"),
    # Only SciPy's readers and special functions are used, and those link to its linear algebra.
    *(f"scipy.{name}" for name in ("cluster", "fft", "integrate", "interpolate", "ndimage", "optimize")),
    *(f"scipy.{name}" for name in ("signal", "sparse.csgraph", "sparse.linalg", "spatial", "stats")),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtUiTools", "pyqtgraph.examples", "pyqtgraph.opengl"),
    *("matplotlib.pyplot", "pyqtgraph.widgets.MatplotlibWidget", "PIL.ImageQt"),  # figures are only ever saved
]
# Listing what stays keeps out Qt's GPL plug-ins, such as the virtual keyboard, whatever a new release adds.
QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)\.|styles/|iconengines/|imageformats/(lib)?q(svg|ico)\."
    r"|platforminputcontexts/lib(compose|ibus)|platformthemes/libqxdgdesktopportal"
    r"|wayland-shell-integration/libxdg-shell|wayland-decoration-client/"
)
# The filters that detectors and PyTables use. bundle_licences lists the folders of their licences.
HDF5_FILTERS = re.compile(r"libh5(blosc2?|bshuf|bzip2|lz4|zstd)\b")
UNUSED = re.compile(
    r"PySide6/(Qt/)?translations/|Qt6?(VirtualKeyboard|Quick|Qml|Pdf)|opengl32sw|\.(pyi|h|inc)$"
    r"|_xla_ops\.so|stablehlo_extension\.so|_fmm_core\."  # TensorFlow and SciPy load these only on demand
    r"|mpl-data/(sample_data|images|plot_directive)/"
)
# Every Linux has the C library, and a Wayland desktop has its own client libraries.
OF_THE_SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|util|pthread|resolv|wayland-.*))\.so")


def is_used(entry: Entry) -> bool:
    path = Path(entry[0]).as_posix()
    if path.startswith("PySide6/") and "/plugins/" in path:
        return bool(QT_PLUGINS.match(path.partition("/plugins/")[2]))
    if path.startswith("hdf5plugin/plugins/"):
        return bool(HDF5_FILTERS.match(Path(path).name))
    return not UNUSED.search(path)


def with_linux_libraries(files: list[Entry]) -> list[Entry]:
    """Keep the system's and Qt's libraries that something still links to, and add those that PyInstaller omits.

    It takes libxcb and OpenGL's front ends for granted. Qt links to them, though wdgui draws without OpenGL.
    """
    from PyInstaller.depend.bindepend import get_imports

    linking = [entry for entry in files if entry[2] in ("BINARY", "EXTENSION") and not _is_shared(entry)]
    needed = {Path(name).name: source for entry in linking for name, source in get_imports(entry[1])}
    kept = [entry for entry in files if not _is_shared(entry) or Path(entry[0]).name in needed]
    present = {Path(path).name for path, _, _ in kept}
    lacking = {name: source for name, source in needed.items() if name not in present and not OF_THE_SYSTEM.match(name)}
    if absent := [name for name, source in lacking.items() if not source]:
        raise SystemExit(f"This computer lacks {', '.join(absent)}, which the executable has to carry.")
    return kept + [(name, source, "BINARY") for name, source in lacking.items()]


def _is_shared(entry: Entry) -> bool:
    """Tell whether this is a library, or a link to one, that is there only for others to link to."""
    path, source, kind = entry
    if "PySide6/Qt/lib/" in (source if kind == "SYMLINK" else path):
        return True
    return kind == "BINARY" and "/" not in path and not path.startswith("libpython")
