"""Quotations, with who speaks them and to whom."""

import numpy as np

from annotator.layers.coreference.words import Words, plain

_OPENING, _CLOSING, _STRAIGHT = {"“", "„", "‘", "«", "``", ",,"}, {"”", "’", "»", "''"}, {'"', "'"}
QUOTATION_MARKS = _OPENING | _CLOSING | _STRAIGHT
_SINGLE = {"'", "‘", "’"}
_LONGEST = 400
"""A quotation that runs on for more words has lost its closing mark."""
_REACH = 10


class Voices:
    def __init__(self, words: Words) -> None:
        self._words = words
        self.quoted = np.zeros(len(words), bool)
        self.turn = np.zeros(len(words), np.int64)
        """How many turns have begun. A quotation that resumes after `she said` is the same turn."""
        self.speaker, self.addressee = np.full((2, len(words)), -1, np.int64)
        """For a quoted word, the word that names them, or -1."""
        quotations = self._quotations()
        for first, last in quotations:
            self.quoted[first : last + 1] = True
        verb, previous = -1, -1
        for first, last in quotations:
            between = words.plain[previous + 1 : first] if first - previous < 2 * _REACH else []
            resumes = (
                previous < verb < first
                and bool(between)
                and words.paragraph[previous] == words.paragraph[first]
                and not {".", "?", "!"}.intersection(between[:-1])
            )
            own = self._reporting_verb(first, last)
            if not resumes or (between[-1] == "." and own > last):
                self.turn[first], verb = 1, own
            if verb >= 0:
                self.speaker[first : last + 1] = self._subject(verb)
                self.addressee[first : last + 1] = self._dependent(verb, ("iobj", "obj", "obl"))
            previous = last
        self.turn = np.cumsum(self.turn)

    def _quotations(self) -> list[tuple[int, int]]:
        words, found = self._words, []
        opened, limit = -1, 0
        for word in [at for at, form in enumerate(words.plain) if form in QUOTATION_MARKS]:
            if opened >= 0 and word > limit:
                found.append((opened, limit))
                opened = -1
            single = words.plain[word] in _SINGLE
            if opened >= 0 and single != (words.plain[opened] in _SINGLE):
                continue
            if self._opens(word, opened >= 0):
                if opened >= 0:
                    found.append((opened, word - 1))
                opened = word
                ending = int(words.paragraph.searchsorted(words.paragraph[word], side="right")) - 1
                limit = min(ending, word + _LONGEST)
            elif opened >= 0:
                found.append((opened, word))
                opened = -1
        return found + [(opened, limit)] * (opened >= 0)

    def _opens(self, word: int, inside: bool) -> bool:
        tokens, form = self._words.tokens, self._words.plain[word]
        if word == len(tokens) - 1 or form in _CLOSING:
            return False
        if word == 0 or form in _OPENING:
            return True
        before, mark, after = tokens[word - 1 : word + 2]
        if (before.end == mark.start) != (mark.end == after.start):
            return mark.end == after.start
        # Text that was once tokenised has spaces on both sides.
        if form in _SINGLE or after.form == form:
            return False
        if before.form in (":", form):
            return True
        return not inside and not (before.form in "?!" and after.form.islower())

    def _reporting_verb(self, first: int, last: int) -> int:
        words = self._words
        after = range(last + 1, min(last + _REACH // 2 + 1, len(words)))
        before = range(first - 1, max(first - 2 * _REACH, -1), -1)
        introduced = first > 0 and words.plain[first - 1] in (":", ",")
        for side in (before, after) if introduced else (after, before):
            for word in side:
                if self.quoted[word] or words.plain[word] in (".", "?", "!"):
                    break
                token = words.tokens[word]
                inverted = word == last + 1 and token.upos == "VERB"
                if inverted or {plain(token.lemma), words.plain[word]} & words.lexicon.speech:
                    return word
        return -1

    def _subject(self, verb: int) -> int:
        words = self._words
        if (subject := self._dependent(verb, ("nsubj",))) >= 0:
            return subject
        if verb and self.quoted[verb - 1]:
            following = range(verb + 1, min(verb + 5, len(words)))
            return next((at for at in following if words.tokens[at].upos in ("PRON", "PROPN", "NOUN")), -1)
        return self._dependent(int(words.head[verb]), ("nsubj",))

    def _dependent(self, verb: int, rels: tuple[str, ...]) -> int:
        children = self._words.children.get(verb, ())
        return next((at for at in children if self._words.tokens[at].rel in rels and not self.quoted[at]), -1)
