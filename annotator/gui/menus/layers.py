"""The commands of a project's own layers."""

from annotator.gui.menus import Menus, Spec

MENUS: Menus = {
    "Corpus": [
        [
            Spec("new_layer", "New layer…", calls="layers.commands:new"),
            Spec(
                "change_layer",
                "Change this layer, or rename its labels…",
                ("Ctrl+Shift+L",),
                "layers.commands:change",
            ),
            Spec("layer_from_file", "Add a layer from a file…", calls="layers.commands:add_from_file"),
        ]
    ],
    "Annotate": [[Spec("relate", "Start a relation from this span", (">", "Ctrl+."))]],
}
