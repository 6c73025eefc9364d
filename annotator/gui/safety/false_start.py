"""Saying why the window cannot open, without Qt."""

import re
import shutil
import subprocess
import sys
from contextlib import suppress

from annotator.core.logbook import note

_PACKAGES = {
    "libxcb-cursor": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxkbcommon-x11": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libEGL": ("libegl1", "libglvnd-egl"),
    "libGL": ("libgl1", "libglvnd-glx"),
}
_MESSENGERS = (
    ("zenity", "--error", "--no-markup", "--text"),
    ("kdialog", "--error"),
    ("xmessage", "-center"),
)


def explained(problem: str) -> str:
    """From what the system's loader or Qt said."""
    if not (missing := re.search(r"(lib[\w+-]+)\.so[.\d]*(?=: cannot open)", problem)):
        return (
            f"The window cannot open: {problem.rstrip('.')}. `annotator --help` lists what works without it."
        )
    cure = "Install the package that has it."
    if packages := _PACKAGES.get(missing[1]):
        cure = f"Install {packages[0]} (Debian, Ubuntu) or {packages[1]} (Fedora)."
    return f"The window cannot open without the system library {missing[0]}. {cure}"


def announce(message: str) -> None:
    """Whoever started from an icon has no terminal to read it in."""
    note(message)
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, message, "Annotator", 0x10)
    else:
        print(f"Error: {message}", file=sys.stderr, flush=True)
        command = next((each for each in _MESSENGERS if shutil.which(each[0])), None)
        if command and not sys.stderr.isatty():
            with suppress(OSError):
                quiet = subprocess.DEVNULL
                subprocess.Popen([*command, message], stdout=quiet, stderr=quiet)
