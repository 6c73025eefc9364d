#!/usr/bin/env python3
"""Run Annotator from a checkout, installing whatever is missing first.

python3 run.py [ARGUMENTS]        the window, or any `annotator` command
python3 run.py test [ARGUMENTS]   the tests
python3 run.py check              the linters and the type checker
"""

import ctypes.util
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

# What Qt's wheels expect of a Linux system, with the Debian or Ubuntu package that has it.
QT_LIBRARIES = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "glib-2.0": "libglib2.0-0",
    "fontconfig": "libfontconfig1",
    "dbus-1": "libdbus-1-3",
    "xkbcommon-x11": "libxkbcommon-x11-0",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-shape": "libxcb-shape0",
}


def call(*command: object, **options: object) -> None:
    if code := subprocess.call([str(part) for part in command], **options):
        sys.exit(code)


def install_system_packages(for_tests: bool) -> None:
    if not sys.platform.startswith("linux"):
        return
    missing = [package for library, package in QT_LIBRARIES.items() if not ctypes.util.find_library(library)]
    if for_tests and not shutil.which("timbl"):
        missing.append("timbl")
    if not ENVIRONMENT.exists() and not importlib.util.find_spec("ensurepip"):
        missing.append("python3-venv")
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if all(map(shutil.which, [*sudo, "apt-get"])):
        print("Installing system packages:", *missing, flush=True)
        subprocess.call([*sudo, "apt-get", "update", "-qq"])
        install = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq", *missing]
        if subprocess.call([*sudo, *install], stdout=subprocess.DEVNULL) == 0:
            return
    print("Please install these packages, or your system's equivalents:", *missing, file=sys.stderr)


def install_python_packages(for_tests: bool) -> None:
    recipe = b"".join((HERE / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(recipe + bytes(HERE)).hexdigest()
    stamp = ENVIRONMENT / ("installed-dev" if for_tests else "installed")
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Annotator and its libraries in {ENVIRONMENT}; this takes a minute.", flush=True)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True)
    call(
        PROGRAMS / "python",
        "-m",
        "pip",
        "install",
        "-q",
        "-c",
        "constraints.txt",
        "-e",
        ".[dev]" if for_tests else ".",
        cwd=HERE,
    )
    for each in {stamp, ENVIRONMENT / "installed"}:
        each.write_text(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python would be given
        sys.exit("Annotator needs Python 3.11 or later.")
    for_tests = arguments[:1] in (["test"], ["check"])
    install_system_packages(for_tests)
    install_python_packages(for_tests)
    if arguments[:1] == ["check"]:
        for tool in (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]):
            call(PROGRAMS / tool[0], *tool[1:], cwd=HERE)
    elif for_tests:
        call(PROGRAMS / "annotator", "setup")
        call(PROGRAMS / "pytest", "-n", "2", "--dist", "loadfile", *arguments[1:], cwd=HERE)
    else:
        call(PROGRAMS / "annotator", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
