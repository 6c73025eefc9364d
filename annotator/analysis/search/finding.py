"""The conditions on text, each a function from a block to the sorted places where it holds."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate, zip_longest

from annotator.analysis.search.blocks import Block
from annotator.analysis.search.composing import Composed
from annotator.analysis.search.index import Index
from annotator.analysis.search.query import Names, Query, Tags, alternatives, as_regex, lowered
from annotator.core.errors import AnnotatorError
from annotator.core.spans import Fragments
from annotator.core.words import LETTER

Finder = Callable[[Block], list[Fragments]]
PATIENCE = 5
"""The seconds that a regular expression may take over one passage."""
_IN_WORD = re.compile(f"(?<={LETTER}){LETTER}")
_BETWEEN_WORDS = rf"(?:\s+|(?<!{LETTER})|(?!{LETTER}))"


def word_finder(index: Index, query: Query) -> Finder:
    """It reads the text itself, so it needs no parse, and `don't` is found as well as `n't`."""
    typed = unicodedata.normalize("NFC", query.word)

    def plain(text: str) -> str:
        return text.replace("’", "'") if query.match_case else lowered(text)

    words = [
        "|".join(as_regex(option, f"{LETTER}{'*' if any(option) else '+'}") for option in alternatives(word))
        for word in plain(typed).split()
    ]
    pattern = re.compile(_BETWEEN_WORDS.join(f"(?:{word})" for word in words))
    whole = re.compile(f"{pattern.pattern}(?:(?!{LETTER})|(?<!{LETTER}))")
    if typed.startswith("*"):  # Spares it a try at every letter.
        whole = re.compile(f"(?<!{LETTER}){whole.pattern}")

    def find(block: Block) -> list[Fragments]:
        text, composed = plain(block.composed.text) if query.match_case else block.lowered, block.composed
        if not (first := pattern.search(text)):
            return []
        spans, position = set(), first.start()
        while match := whole.search(text, position):
            start, end = composed.in_document(match.start()), composed.in_document(match.end())
            if _IN_WORD.match(text, match.start()) or (words[1:] and not block.in_one_passage(start, end)):
                position = match.start() + 1
            else:
                spans.add((start, end))
                position = match.end()
        tokens = index.tokens(block)
        spans = set(filter(tokens.uncut.isdisjoint, spans))
        for token, places in tokens.inner.items():
            spans.update(places if pattern.fullmatch(plain(token)) else ())
        # With wildcards, the word and a token in it can both fit. That is one hit.
        ordered = sorted(spans, key=lambda span: (span[0], -span[1]))
        reaches = accumulate((end for _, end in ordered), max, initial=0)
        return [(span,) for span, reach in zip(ordered, reaches, strict=False) if span[1] > reach]

    return find


def token_finder(index: Index, query: Query) -> Finder:
    """Lemmas and tags describe a run of tokens within a sentence, position by position."""
    slots = [
        (None if lemma == "*" else Names(lemma), None if tag == "*" else Tags(tag))
        for lemma, tag in zip_longest(query.lemma.split(), query.tag.split(), fillvalue="*")
    ]
    last = len(slots) - 1

    def find(block: Block) -> list[Fragments]:
        tokens = index.tokens(block)
        tests = []
        for shift, (lemmas, tags) in enumerate(slots):
            if lemmas is not None:
                tests.append((shift, tokens.lemmas.values, lemmas.among_folded(tokens.lemmas.distinct)))
            if tags is not None:
                tests.append((shift, tokens.tags.values, tags.among(tokens.tags.distinct)))
        if not all(wanted for _, _, wanted in tests):
            return []
        firsts: Sequence[int] = range(len(tokens.starts) - last)
        for shift, values, wanted in tests:
            firsts = [first for first in firsts if values[first + shift] in wanted]
        places = (
            ((tokens.starts[first], tokens.ends[first + last]),)
            for first in firsts
            if not last or tokens.in_one_sentence(first, first + last)
        )
        return list(dict.fromkeys(places))  # The parts of a contraction can share one place.

    return find


def regex_finder(query: Query) -> Finder:
    import regex

    try:
        pattern = regex.compile(unicodedata.normalize("NFC", query.regex))
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise AnnotatorError(
            f"The regular expression is not valid: {error}. Put a backslash before a plain ( [ * + or ?."
        ) from error

    def find(block: Block) -> list[Fragments]:
        source, places = block.source, list[Fragments]()
        for index in block.passages:
            start, end = source.passages[index]
            passage = Composed(source.text[start:end], start)
            try:
                places += [
                    ((passage.in_document(match.start()), passage.in_document(match.end())),)
                    for match in pattern.finditer(passage.text, timeout=PATIENCE)
                    if match.end() > match.start()
                ]
            except TimeoutError as error:
                raise AnnotatorError(
                    f"The regular expression was stopped after {PATIENCE} seconds on one paragraph of "
                    f"“{source.entry.name}”. Avoid a repeat inside a repeat, as in (\\w+\\s?)+."
                ) from error
        return sorted(places)

    return find


class Places:
    """Answers quickly whether something touches any of them."""

    def __init__(self, places: Sequence[Fragments]) -> None:
        spans = sorted(span for place in places for span in place)
        self._starts = [start for start, _ in spans]
        self._reaches = list(accumulate((end for _, end in spans), max, initial=-1))

    def touch(self, fragments: Fragments) -> bool:
        return any(self._reaches[bisect_left(self._starts, end)] > start for start, end in fragments)
