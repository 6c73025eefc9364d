"""The commands that mend the text, its tokens and its sentence breaks."""

from annotator.gui.menus import Menus, Spec

MENUS: Menus = {
    "Edit": [
        [
            Spec("mend_words", "Mend the words…", ("F4",), "mend.commands:mend_words"),
            Spec("split_token", "Split the token…", ("F7",), "mend.commands:split_token"),
            Spec("merge_tokens", "Merge the tokens", ("Shift+F7",), "mend.commands:merge_tokens"),
            Spec("split_sentence", "Start a sentence here", ("F8",), "mend.commands:split_sentence"),
            Spec(
                "join_sentences",
                "Join with the sentence before",
                ("Shift+F8",),
                "mend.commands:join_sentences",
            ),
            Spec("next_flag", "Next annotation on mended words", ("F9",), "mend.commands:next_flag"),
            Spec(
                "list_mends", "Mends, flags and the original text…", ("Shift+F4",), "mend.commands:list_mends"
            ),
        ]
    ]
}
