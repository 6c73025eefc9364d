"""The commands of mend."""

from annotator.gui.menus import Menus

MENUS: Menus = {}
