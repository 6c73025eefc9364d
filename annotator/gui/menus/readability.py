"""The commands of readability."""

from annotator.gui.menus import Menus

MENUS: Menus = {}
