"""The commands of layers."""

from annotator.gui.menus import Menus

MENUS: Menus = {}
