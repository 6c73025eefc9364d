"""The commands of discourse."""

from annotator.gui.menus import Menus, Spec

MENUS: Menus = {
    "Discourse": [
        [
            Spec("split_segment", "Start a segment at the selected word", ("|",)),
            Spec("join_previous", "Join the segment to the previous one", ("<",)),
            Spec("join_next", "Join the segment to the next one", (">",)),
        ],
        [
            Spec("swap_nuclearity", "Swap nucleus and satellite", ("*",)),
            Spec("attach_back", "Attach to the previous place", ("(",)),
            Spec("attach_on", "Attach to the next place", (")",)),
        ],
    ]
}
