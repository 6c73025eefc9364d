"""The commands of readability."""

from annotator.gui.menus import Menus, Spec

MENUS: Menus = {
    "Readability": [
        [
            Spec("readability_text", "Read the text with its score", ("Alt+1",)),
            Spec("readability_table", "Table of all texts", ("Alt+2",)),
            Spec("readability_scale", "Place texts on a scale", ("Alt+3",)),
            Spec("readability_pairs", "Compare texts in pairs", ("Alt+4",)),
            Spec("readability_judgements", "Scores and agreement of judgements", ("Alt+5",)),
            Spec("readability_experiments", "Experiments on pairs", ("Alt+6",)),
        ],
        [
            Spec("next_hardest", "Next of the hardest sentences", ("H",)),
            Spec("previous_hardest", "Previous of the hardest sentences", ("Shift+H",)),
            Spec("sort_column", "Sort by this column", ("O",)),
            Spec("open_scored", "Open the sentence or the text", ("Return", "Enter")),
        ],
        [
            Spec("next_to_place", "Go on to the next text", ("Return", "Enter")),
            Spec("take_off", "Take the text off the scale", ("Del", "Backspace")),
            Spec("submit_batch", "Submit the batch"),
            Spec("skip_pair", "Skip this pair"),
        ],
        [
            Spec("readability_csv", "Save the table as CSV…"),
            Spec("readability_timbl", "Save the table for TiMBL…"),
            Spec("word_lists", "Use your own word list…"),
        ],
    ]
}
