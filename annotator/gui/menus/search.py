"""The commands of search."""

from annotator.gui.menus import Menus

MENUS: Menus = {}
