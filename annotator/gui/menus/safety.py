"""The commands for when something has gone wrong."""

from annotator.gui.menus import Menus, Spec

MENUS: Menus = {"File": [[Spec("restore", "Restore a backup…"), Spec("show_log", "Show the log of errors")]]}
