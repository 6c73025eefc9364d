"""What takes the place of a conjunction when its clause becomes a sentence."""

from annotator.analysis.simplification import lexicon

TRAILING = {
    "en": {
        "although": "however ,",
        "though": "however ,",
        "whereas": "by contrast ,",
        "while": "meanwhile ,",
        "whilst": "meanwhile ,",
        "when": "at that point ,",
        "where": "there",
        "so": "so",
    },
    "nl": {
        "hoewel": "wel",
        "alhoewel": "wel",
        "omdat": "want",
        "aangezien": "want",
        "want": "want",
        "waar": "daar",
        "zodat": "daardoor",
        "terwijl": "tegelijk",
    },
}
"""In front of a closing clause."""
FRONTED = {
    "en": {
        "although": "however ,",
        "though": "however ,",
        "despite": "despite this ,",
        "whereas": "by contrast ,",
        "while": "at the same time ,",
        "because": "therefore ,",
        "since": "therefore ,",
        "as": "therefore ,",
        "after": "after that ,",
        "upon": "then",
        "before": "before that ,",
        "when": "at that point ,",
    },
    "nl": {
        "hoewel": "toch",
        "alhoewel": "toch",
        "ofschoon": "toch",
        "omdat": "daarom",
        "aangezien": "daarom",
        "doordat": "daardoor",
        "nadat": "daarna",
        "toen": "toen",
    },
}
"""In front of the main clause, after an opening clause."""
KEPT = {
    "en": dict.fromkeys(("because", "as", "since", "when"), ("is", "was"))
    | dict.fromkeys(("after", "before"), ("happens", "was"))
    | {"until": ("lasts", "lasted")},
    "nl": dict.fromkeys(("nadat", "voordat", "toen"), ("gebeurt", "gebeurde"))
    | {"doordat": ("komt", "kwam"), "omdat": ("is", "was")},
}
"""These stay with a closing clause, behind "this" and a verb in the present or the past."""
BARE = lexicon.words(
    "because after before although though whereas as since until nadat voordat doordat omdat"
)
"""These need be no signs, and set off a step even without a comma."""
TIME = lexicon.words("after before when until nadat voordat toen")
CONCEDING = lexicon.words("although though whereas hoewel alhoewel ofschoon so want")
