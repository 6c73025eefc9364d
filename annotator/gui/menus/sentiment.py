"""The commands of sentiment."""

from annotator.gui.menus import Menus, Spec

MENUS: Menus = {
    "Sentiment": [
        [
            Spec("call_positive", "Call the document positive", ("Shift+P",)),
            Spec("call_neutral", "Call the document neutral", ("Shift+O",)),
            Spec("call_negative", "Call the document negative", ("Shift+N",)),
            Spec("retrain_sentiment", "Retrain on everyone's verdicts"),
        ],
        [
            Spec("next_method", "Colour by the next method", ("V",)),
            Spec("correct_discourse", "Correct the sentence's discourse tree", ("D",)),
        ],
        [
            Spec("install_wordnet", "Install a wordnet, or polarities of synsets…"),
            Spec("build_by_mapping", "Build a Dutch lexicon by mapping…"),
            Spec("build_from_seeds", "Build a Dutch lexicon from seed words…"),
        ],
    ]
}
