"""The words that signal discourse structure, in English. A Dutch one is read as its English counterpart."""

from annotator.core.sentences import Token

_DUTCH = """
    according: volgens aldus; after: na nadat; also: ook bovendien tevens; although: hoewel alhoewel ofschoon;
    and: en alsmede; as: zoals naarmate alsof evenals; because: omdat doordat want vanwege dankzij wegens;
    before: voordat alvorens eer; but: maar doch; by: door middels; despite: ondanks; even: zelfs;
    for: voor; however: echter toch desondanks daarentegen; how: hoe; if: als indien mits;
    in: in; including: waaronder inclusief; instead: plaats; not: niet geen; of: van; once: zodra;
    only: alleen slechts; or: of ofwel; since: aangezien sinds sedert; so: zodat opdat dus waardoor;
    than: dan; that: dat; then: daarna vervolgens; therefore: daarom daardoor derhalve; to: om te teneinde;
    unless: tenzij; until: totdat tot; what: wat; when: toen wanneer; where: waar; whether: hetzij;
    which: die welke hetgeen; while: terwijl zolang; who: wie wiens; why: waarom; with: met; without: zonder;
    be: zijn worden; have: hebben; will: zullen; can: kunnen; must: moeten; it: het; there: er;
    say: zeggen stellen beweren verklaren benadrukken roepen; tell: vertellen verzekeren; ask: vragen;
    think: denken vinden menen; believe: geloven vermoeden vrezen; know: weten beseffen begrijpen;
    report: melden berichten meedelen; write: schrijven; show: tonen aantonen blijken; hope: hopen verwachten;
    note: opmerken toevoegen antwoorden erkennen toegeven; announce: aankondigen bekendmaken beloven;
    explain: uitleggen concluderen; see: zien horen merken; seem: lijken schijnen; want: willen;
    try: proberen trachten; begin: beginnen; use: gebruiken
"""
_ENGLISH_FOR = {
    word: english.strip()
    for english, words in (entry.split(":") for entry in _DUTCH.split(";"))
    for word in words.split()
}
_AS_CONJUNCTION = {"of": "whether", "al": "although", "nu": "since", "daar": "since"}
_KNOWN = frozenset(_ENGLISH_FOR.values())
_MARKS = {
    mark: same[0] for same in ("\"“”„‘’'«»`", "([", ")]", "-–—", ".!…", ",", ";", ":", "?") for mark in same
}


def plain_word(token: Token, lang: str) -> str:
    """A signalling word or a mark; for any other word, its class."""
    if token.upos == "PUNCT":
        return _MARKS.get(token.form[0], "PUNCT")
    word = token.lemma.lower().replace("_", "") if token.upos in ("VERB", "AUX") else token.form.lower()
    if lang == "en":
        word = "according" if token.form.lower() == "according" else word
        return word if word in _KNOWN else token.upos
    if token.upos == "SCONJ" and word in _AS_CONJUNCTION:
        return _AS_CONJUNCTION[word]
    if token.upos == "DET" and word in ("het", "dat", "die"):
        return token.upos
    return _ENGLISH_FOR.get(word) or (
        "which" if word.startswith("waar") and token.upos == "ADV" else token.upos
    )
