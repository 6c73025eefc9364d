# For PyInstaller. Run it through build.py, which first gathers what is to go in.
import sys
from importlib.metadata import packages_distributions, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from annotator.core.version import VERSION

ROOT = Path(SPECPATH).parent
GATHERED = ROOT / "build" / "gathered"
# Left out, or known to PyInstaller already.
NO_DATA = {"rattler", "PySide6", "numpy", "scipy", "sklearn", "lxml"}
# These find their parts by name while they run.
LOAD_BY_NAME = ("annotator", "spacy", "spacy_legacy", "spacy_loggers", "thinc", "srsly", "blis", "chardet")
LANGUAGES = ("en", "nl")

needed = [Requirement(line) for line in requires("annotator")]
libraries = {canonicalize_name(each.name) for each in needed if not each.marker}
packages = {
    package
    for package, sources in packages_distributions().items()
    if package.isidentifier() and libraries & set(map(canonicalize_name, sources))
}


def is_wanted_module(name):
    parts = name.split(".")
    is_foreign = parts[:2] == ["spacy", "lang"] and len(parts[2:]) > 0 and len(parts[2]) <= 3
    return "tests" not in parts and (not is_foreign or parts[2] in LANGUAGES)


def is_wanted_file(entry):
    path = Path(entry[0])
    if path.name.endswith(".msgpack.gz") and "_" in path.name:  # Word frequencies, a file a language.
        return path.name.split(".")[0].split("_")[-1] in LANGUAGES
    if path.name.startswith("hyph_"):
        return path.stem.split("_")[1] in LANGUAGES
    return "tests" not in path.parts and path.suffix not in (".cpp", ".c", ".pyx", ".pxd")


data = [
    entry
    for package in sorted({*packages, *LOAD_BY_NAME} - NO_DATA)
    for entry in collect_data_files(package)
]
analysis = Analysis(
    [str(ROOT / "packaging" / "launch.py")],
    pathex=[str(ROOT)],
    datas=[
        *data,
        *copy_metadata("annotator", recursive=True),  # Entry points, and the libraries' licences.
        (str(GATHERED / "bundled"), "annotator/bundled"),
    ],
    hiddenimports=[
        *(name for package in LOAD_BY_NAME for name in collect_submodules(package, is_wanted_module)),
        *("cymem.cymem", "murmurhash.mrmr", "preshed.maps", "preshed.counter"),
    ],
    # rattler fetches the pipelines, which are inside; Pillow only makes the icon.
    excludes=["rattler", "PIL", "dask", "distributed", "hypothesis", "mypy", "pytest", "tkinter", "torch"],
)
analysis.datas = [entry for entry in analysis.datas if is_wanted_file(entry)]
icon = str(GATHERED / "annotator.png")
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    name="annotator",
    exclude_binaries=True,
    icon=None if sys.platform == "linux" else icon,
    # Commands and workers need their standard streams; a console that nobody asked for is hidden.
    hide_console="hide-early" if sys.platform == "win32" else None,
)
folder = COLLECT(program, analysis.binaries, analysis.datas, name="annotator")
if sys.platform == "darwin":
    BUNDLE(folder, name="Annotator.app", icon=icon, version=VERSION, info_plist={"LSBackgroundOnly": False})
