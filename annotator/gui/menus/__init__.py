"""The commands of the window, a module for each part of the product. `gui/actions.py` joins their menus."""

from typing import NamedTuple


class Spec(NamedTuple):
    name: str
    title: str
    keys: tuple[str, ...] = ()
    calls: str = ""
    """For a command of every workspace, "module:function" under `gui`, which gets the `ProjectView`.

    Any other command is enabled while a workspace has a handler of its name.
    """


Menus = dict[str, list[list[Spec]]]
"""By a menu's title, groups of commands."""
