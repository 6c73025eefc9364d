"""The commands of discourse."""

from annotator.gui.menus import Menus

MENUS: Menus = {}
