"""Words and phrases that say how two clauses are related."""

from collections.abc import Iterator, Sequence
from functools import cache

from annotator.core.sentences import Token

_LISTS = {
    "en": {
        "causal": "because, therefore, thus, hence, consequently, accordingly, thereby, so that, as a "
        "result, due to, owing to, in order to, for this reason, that is why, so/mark, since/mark",
        "temporal": "when, whenever, then, meanwhile, afterwards, afterward, subsequently, previously, "
        "finally, eventually, until, till, as soon as, at last, at first, before/mark, after/mark, "
        "while/mark, once/mark",
        "additive": "and, also, moreover, furthermore, besides, additionally, likewise, similarly, nor, in "
        "addition, as well as, for example, for instance",
        "contrastive": "but, however, whereas, instead, conversely, otherwise, unlike, rather than, in "
        "contrast, by contrast, on the contrary, on the other hand, yet/cc",
        "concessive": "although, though, nevertheless, nonetheless, despite, notwithstanding, albeit, "
        "admittedly, regardless, even though, even if, even so, in spite of",
    },
    "nl": {
        "causal": "omdat, want, doordat, daarom, daardoor, dus, zodat, aangezien, derhalve, immers, "
        "vanwege, waardoor, hierdoor, opdat, zodoende, dankzij, als gevolg van, ten gevolge van",
        "temporal": "toen, nadat, voordat, zodra, terwijl, totdat, wanneer, zolang, daarna, vervolgens, "
        "intussen, ondertussen, inmiddels, sindsdien, eerst, uiteindelijk, waarna, ten slotte",
        "additive": "en, ook, bovendien, daarnaast, tevens, eveneens, alsmede, evenals, noch, voorts, "
        "daarbij, bijvoorbeeld, zowel, ten eerste, ten tweede",
        "contrastive": "maar/cc, echter, daarentegen, integendeel, doch, anderzijds, enerzijds, in plaats "
        "van, in tegenstelling tot, aan de andere kant",
        "concessive": "hoewel, ofschoon, alhoewel, ondanks, desondanks, toch, niettemin, desalniettemin, "
        "weliswaar, nochtans, ongeacht, ook al, zelfs als",
    },
}
"""After a slash stands the relation in which alone the word is a connective."""


@cache
def _by_first_word(lang: str) -> dict[str, list[tuple[list[str], str, str]]]:
    """The longest first."""
    found: dict[str, list[tuple[list[str], str, str]]] = {}
    for kind, listed in _LISTS[lang].items():
        for entry in listed.split(", "):
            phrase, _, rel = entry.partition("/")
            found.setdefault(phrase.split()[0], []).append((phrase.split(), rel, kind))
    return {word: sorted(entries, key=lambda entry: -len(entry[0])) for word, entries in found.items()}


def connectives(tokens: Sequence[Token], lang: str) -> Iterator[str]:
    """The kind of each."""
    known, forms, free = _by_first_word(lang), [token.form.lower() for token in tokens], 0
    for at, form in enumerate(forms):
        for words, rel, kind in known.get(form, ()) if at >= free else ():
            if forms[at : at + len(words)] == words and rel in ("", tokens[at].rel):
                free = at + len(words)
                yield kind
                break
