"""The keys in the status bar."""

import re
from collections.abc import Sequence

from annotator.gui.actions import Actions

Hints = Sequence[tuple[str, str]]
"""A command, or several with a slash or a dash between them, and a few words on what they do."""
_COMMAND = re.compile(r"\w+")
UNDO = ("undo", "undo")


def hint_line(actions: Actions, hints: Hints) -> str:
    """With the keys as they are bound now, and without commands that cannot be given."""
    return "     ·     ".join(
        f"{_COMMAND.sub(lambda name: actions.key(name[0]), commands)}  {meaning}"
        for commands, meaning in (*hints, ("palette", "all commands"))
        if all(actions[name].isEnabled() and actions.key(name) for name in _COMMAND.findall(commands))
    )
