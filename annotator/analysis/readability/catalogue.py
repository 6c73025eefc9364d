"""The 87 features of De Clercq (2015), and the further cues that the score reads. The window reads this."""

WORD_CLASSES = {"noun": "Noun", "adj": "Adjective", "verb": "Verb", "adv": "Adverb", "prep": "Preposition"}
CONNECTIVES = ("causal", "temporal", "additive", "contrastive", "concessive")
MODIFIERS = {
    "adv": "Adverbial",
    "cau": "Cause",
    "dir": "Direction",
    "dis": "Discourse",
    "ext": "Extent",
    "loc": "Place",
    "mnr": "Manner",
    "mod": "Modal",
    "neg": "Negation",
    "pnc": "Purpose",
    "prd": "Predicative",
    "rec": "Reciprocal",
    "tmp": "Time",
}
_BY_CLASS = {
    "share": "s, share of words",
    "types": " types per word",
    "sentence_share": "s, share of a sentence",
    "sentence_types": " types, share of a sentence",
    "type_share": " types, share of all types",
}

GROUPS: dict[str, dict[str, str]] = {
    "tradlen": {
        "word_length": "Characters per word",
        "sentence_length": "Words per sentence",
        "long_words": "Words of over 3 syllables, share",
        "polysyllables": "Words of 3 or more syllables, %",
    },
    "tradlex": {"frequent_words": "Frequent words, %", "type_token_ratio": "Type-token ratio"},
    "lexlm": {"perplexity": "Perplexity", "perplexity_per_word": "Perplexity per word"},
    "lexterm": {"tfidf": "Mean tf-idf", "log_likelihood": "Mean log-likelihood"},
    "shallowsynt": {
        "content_words": "Content words, share",
        "function_words": "Function words, share",
        **{
            f"{name}_{kind}": title + rest
            for name, title in WORD_CLASSES.items()
            for kind, rest in _BY_CLASS.items()
        },
    },
    "deepsynt": {
        "tree_height": "Height of the tree",
        "subordinators": "Subordinators per sentence",
        "noun_phrases": "Noun phrases per sentence",
        "verb_phrases": "Verb phrases per sentence",
        "prep_phrases": "Prepositional phrases per sentence",
        "passives": "Passives per sentence",
    },
    "shallowsem": {
        f"{kind}_per_{unit}": f"{'All' if kind == 'connectives' else kind.title()} connectives per {unit}"
        for kind in ("connectives", *CONNECTIVES)
        for unit in ("word", "sentence")
    },
    "semner": {
        "entities": "Entities",
        "unique_entities": "Different entities",
        "entities_per_sentence": "Entities per sentence",
        "unique_entities_per_sentence": "Different entities per sentence",
        "names_per_sentence": "Names per sentence",
        "named_entities": "Named entities, %",
        "regular_entities": "Regular entities, %",
    },
    "coref": {
        "numchains": "Chains",
        "chainspan": "Mean span of a chain, in tokens",
        "largespan": "Chains that span over half the text",
        "corefs": "Mentions per chain",
        "unicorefs": "Different mentions per chain",
    },
    "srl": {
        "args": "Numbered arguments per sentence",
        "mods": "Modifiers per sentence",
        **{f"arg{number}": f"Arg{number} per sentence" for number in range(5)},
        **{f"mod{name}": f"{title} modifiers per sentence" for name, title in MODIFIERS.items()},
    },
}
GROUP_TITLES = {
    "tradlen": "Length",
    "tradlex": "Vocabulary",
    "lexlm": "Language model",
    "lexterm": "Terms",
    "shallowsynt": "Word classes",
    "deepsynt": "Syntax",
    "shallowsem": "Connectives",
    "semner": "Entities",
    "coref": "Coreference",
    "srl": "Semantic roles",
}
FEATURES = {name: title for group in GROUPS.values() for name, title in group.items()}
TOO_SHORT = "too short to score"
FEWEST_WORDS, ENOUGH_WORDS = 3, 50
"""With fewer words than the first there is no score, and with fewer than the second a rough one."""
BANDS = ("Very easy", "Easy", "Average", "Hard", "Very hard")


def band(score: float) -> str:
    return BANDS[max(0, min(len(BANDS) - 1, int(score / 100 * len(BANDS))))]
