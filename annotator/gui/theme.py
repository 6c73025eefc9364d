"""Colours and type, in light and dark."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import font_source_sans_pro
import font_source_serif_pro
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

SANS, SERIF = "Source Sans Pro", "Source Serif Pro"


@dataclass(frozen=True, eq=False)
class Theme:
    paper: str
    panel: str
    raised: str
    line: str
    ink: str
    muted: str
    accent: str
    wash: str
    """The accent, faint enough to read on."""
    found: str
    hues: dict[str, str]
    """They differ in lightness and along blue-yellow, which colour-blind readers tell apart."""


LIGHT = Theme(
    *("#fdfcf9", "#f4f2ec", "#ffffff", "#dfdbd1", "#20232a", "#666a72", "#1f5fa8", "#dde7f3", "#ffe28a"),
    {
        "blue": "#1f5fa8",
        "teal": "#0a7f86",
        "orange": "#b4560a",
        "purple": "#80408f",
        "green": "#3c7730",
        "red": "#b3332a",
        "grey": "#646972",
        "pink": "#b5307a",
        "olive": "#756a00",
        "indigo": "#4b46c4",
        "brown": "#7a4a2b",
    },
)
DARK = Theme(
    *("#1b1d21", "#23262b", "#2d3138", "#3a3f47", "#e6e3dc", "#9da3ad", "#7fb2f0", "#2c3d54", "#6b5714"),
    {
        "blue": "#7fb2f0",
        "teal": "#62d0cc",
        "orange": "#f0a860",
        "purple": "#d29be0",
        "green": "#93cc82",
        "red": "#f28b82",
        "grey": "#a3a9b3",
        "pink": "#f59ac6",
        "olive": "#d9cf62",
        "indigo": "#a9a6ff",
        "brown": "#d6b094",
    },
)
ENTITY_HUES = ("blue", "orange", "green", "pink", "indigo", "olive", "teal", "purple", "brown")
_PRINT = replace(LIGHT, paper="#ffffff", ink="#000000", muted="#4d5057")
_current = LIGHT


def current() -> Theme:
    return _current


@contextmanager
def on_white() -> Iterator[None]:
    """Paint for print, whatever the window's theme."""
    global _current
    shown, _current = _current, _PRINT
    try:
        yield
    finally:
        _current = shown


def colour(name: str, alpha: int = 255) -> QColor:
    """One of the theme's colours or hues."""
    return _colour(_current, name, alpha)


@cache
def _colour(theme: Theme, name: str, alpha: int) -> QColor:
    made = QColor(theme.hues.get(name) or getattr(theme, name))
    made.setAlpha(alpha)
    return made


@cache
def font(pixels: int, *, bold: bool = False, serif: bool = False, struck: bool = False) -> QFont:
    made = QFont(SERIF if serif else SANS)
    made.setPixelSize(pixels)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setStrikeOut(struck)
    # Unhinted shapes keep their spacing at every zoom and scale.
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return made


@cache
def _load_fonts() -> None:
    for package, names in (
        (font_source_sans_pro, ("SourceSansPro", "SourceSansProSemibold")),
        (font_source_serif_pro, ("SourceSerifPro", "SourceSerifProSemibold")),
    ):
        for name in names:
            QFontDatabase.addApplicationFont(package.font_files_ttf[name])


def icon_path(name: str) -> str:
    return str(files("annotator") / "resources" / "icons" / f"{name}.svg").replace("\\", "/")


def apply_theme(choice: str) -> None:
    """`choice` is light, dark or system."""
    global _current
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    is_dark = (
        application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        if choice == "system"
        else choice == "dark"
    )
    theme = DARK if is_dark else LIGHT
    if theme is _current and application.styleSheet():
        return
    _current = theme
    _load_fonts()
    application.setStyle("Fusion")
    application.setFont(font(14))
    palette, role = QPalette(QColor(theme.raised), QColor(theme.panel)), QPalette.ColorRole
    for name, roles in {
        "ink": (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText),
        "raised": (role.Base, role.ToolTipBase),
        "wash": (role.Highlight,),
        "muted": (role.PlaceholderText,),
        "accent": (role.Link, role.Accent),
    }.items():
        for each in roles:
            palette.setColor(each, colour(name))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour("muted", 150))
    application.setPalette(palette)
    if application.styleSheet():
        apply_style_sheet()


def apply_style_sheet() -> None:
    """At the start this waits until the widgets are built, since each would be restyled at every move."""
    application, theme = QApplication.instance(), _current
    assert isinstance(application, QApplication)
    sheet = (files("annotator") / "resources" / "style.qss").read_text("utf-8")
    icons = {name: icon_path(name) for name in ("chevron", "tick")}
    for name, value in {**vars(theme), **icons, "serif": SERIF}.items():
        sheet = sheet.replace(f"@{name}", str(value))
    application.setStyleSheet(sheet)
