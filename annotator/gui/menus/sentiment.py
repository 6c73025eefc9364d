"""The commands of sentiment."""

from annotator.gui.menus import Menus

MENUS: Menus = {}
