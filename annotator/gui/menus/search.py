"""The commands of search."""

from annotator.gui.menus import Menus, Spec

MENUS: Menus = {
    "File": [
        [Spec("figure", "Export the sentence as a figure…", ("Ctrl+Shift+E",), "search.figure_dialog:show")]
    ],
    "Corpus": [
        [
            Spec(
                "search_project", "Search the project", ("Ctrl+Shift+F",), "search.workspace:search_project"
            ),
            Spec("overview", "Corpus overview", ("Ctrl+Shift+O",), "search.workspace:show_overview"),
        ]
    ],
    "Hits": [
        [Spec("open_hit", "Open the hit in its text"), Spec("save_hits", "Save the hits…")],
        [
            Spec("relabel_hits", "Relabel the hits…"),
            Spec("annotate_hits", "Annotate the hits…"),
            Spec("accept_hits", "Accept the hits…"),
            Spec("reject_hits", "Reject or delete the hits…"),
        ],
        [Spec("stop_search", "Stop searching"), Spec("clear_search", "Clear the search")],
    ],
}
