"""From a sentence to a draft and back: quotation marks, stops, capitals and spaces."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotator.analysis.simplification.draft import ADDED, Draft
from annotator.core.sentences import ROOT, Sentence, Token

_QUOTE = re.compile(r"[\"“”„‘’'`«»]{1,2}|,,")
_STOP = re.compile(r"[.!]+")
_CLINGS = re.compile(r"[,;:.!?)\]%]+|['’]s?|n['’]t")
_FULL_STOP = Token(ADDED, ADDED, ".", upos="PUNCT")


class Placed(NamedTuple):
    """A token with its place in an output sentence."""

    start: int
    end: int
    token: Token


class _Quotation(NamedTuple):
    opener: Token
    closer: Token
    has_stop: bool
    """Whether punctuation goes inside the closing mark."""
    has_capital: bool


class Surface:
    """What is taken off a sentence before the rules see it, and put back on each result."""

    def __init__(self, text: str, sentence: Sentence, lang: str) -> None:
        self._text, self._lang, self._all = text, lang, sentence.tokens
        self._quotations: list[_Quotation] = []
        self._inside: dict[int, int] = {}
        self._lead: list[Token] = []
        self._tail: list[Token] = []
        self._stop, self._last = _FULL_STOP, ADDED
        self._first = next((token for token in self._all if token.form[:1].isalnum()), self._all[0])
        self.draft = self._undressed()
        """None for a question, and where quotation marks cannot be paired."""

    def _undressed(self) -> Draft | None:
        marks = self._pair_quotes()
        if marks is None:
            return None
        kept = [index for index in range(len(self._all)) if index not in marks]
        if kept and _STOP.fullmatch(self._all[kept[-1]].form):
            self._stop = self._all[kept.pop()]
        roots = [index for index, token in enumerate(self._all) if token.head == ROOT]
        forms = {self._all[index].form for index in kept}
        if len(roots) != 1 or roots[0] not in kept or "?" in forms or self._all[kept[-1]].form == ":":
            return None
        self._last = self._all[kept[-1]].start
        whole = Draft(list(self._all), self._lang, self._inside)
        lifted = {
            index: (next(up for up in whole.ancestors(index) if up in kept), self._all[index].rel)
            for index in kept
            if whole.head(index) in marks
        }
        return whole.rebuilt(kept, roots[0], lifted)

    def _pair_quotes(self) -> set[int] | None:
        tokens, opened, marks = self._all, None, set()
        for index, token in enumerate(tokens):
            if not _QUOTE.fullmatch(token.form):
                continue
            is_single = token.form in ("'", "’", "‘", "`")
            if opened is not None and is_single != (tokens[opened].form in ("'", "’", "‘", "`")):
                continue  # An apostrophe, or a quotation within this one.
            clings = index > 0 and tokens[index - 1].end == token.start and tokens[index - 1].form not in "(["
            if opened is not None:
                self._add_quotation(opened, index)
                opened = None
            elif index == len(tokens) - 1:
                self._tail.append(token)
            elif not clings:
                opened = index
            elif is_single and tokens[index - 1].form[-1:].isalnum():
                continue
            else:
                return None
            marks.add(index)
        if opened == 0:
            self._lead.append(tokens[0])
        return None if opened else marks

    def _add_quotation(self, first: int, last: int) -> None:
        tokens = self._all
        inside = tokens[first + 1 : last]
        self._inside |= {token.start: len(self._quotations) for token in inside}
        is_speech = first == 0 or tokens[first - 1].form in (",", ":")
        self._quotations.append(
            _Quotation(
                tokens[first],
                tokens[last],
                tokens[last - 1].form in (",", ".", "!"),
                is_speech and tokens[first + 1].form[:1].isupper(),
            )
        )

    def dressed(self, draft: Draft, is_first: bool, is_last: bool) -> tuple[str, list[Placed]]:
        """The draft as text, given whether it begins and whether it ends the whole output."""
        text, placed, previous = "", [], None
        wants_capital = True
        tokens = [
            *(self._lead if is_first else ()),
            *self._quoted(draft.tokens[: draft.size], self._stop if is_last else _FULL_STOP),
            # A quotation that began in an earlier sentence closes after the word that it closed after.
            *(self._tail if draft.tokens[draft.size - 1].start == self._last else ()),
        ]
        openers = {each.opener.start: each for each in self._quotations}
        closers = {each.closer.start for each in self._quotations} | {each.start for each in self._tail}
        for token in tokens:
            form = token.form
            if token.start in openers:
                wants_capital |= openers[token.start].has_capital
            elif any(character.isalnum() for character in form):
                if wants_capital:
                    form = self._capitalised(form)
                elif token.start == self._first.start and _is_common(token, self._lang):
                    form = form[0].lower() + form[1:]
                # In "'s Avonds" the capital moves on.
                wants_capital = wants_capital and form[0] in "'’"
            if previous and token.start not in closers and previous.start not in openers:
                text += "" if previous in self._lead else self._space(previous, token)
            placed.append(Placed(len(text), len(text) + len(form), token))
            text += form
            previous = token
        return text, placed

    def _quoted(self, tokens: Sequence[Token], stop: Token) -> Iterator[Token]:
        """An added word belongs to the quotation of the word after it."""
        current, following, memberships = None, None, []
        for token in reversed(tokens):
            following = following if token.start == ADDED else self._inside.get(token.start)
            memberships.append(following)
        for token, quotation in zip(tokens, reversed(memberships), strict=True):
            if token.start == ADDED and quotation is not None and not self._quotations[quotation].has_capital:
                quotation = quotation if quotation == current else None
            if quotation != current and current is not None:
                yield self._quotations[current].closer
            if quotation != current and quotation is not None:
                yield self._quotations[quotation].opener
            current = quotation
            yield token
        stops = [] if tokens[-1].form.endswith((".", "!", "…")) else [stop]
        if current is None:
            yield from stops
        elif (last := self._quotations[current]).has_stop:
            yield from (*stops, last.closer)
        else:
            yield from (last.closer, *stops)

    def _space(self, before: Token, after: Token) -> str:
        if before.start != ADDED and before.end == after.start:
            return ""
        if (
            before.start != ADDED
            and after.start > before.end
            and self._text[before.end : after.start].isspace()
        ):
            return " "
        is_clitic = self._lang == "nl" and after.form[0] in "'’"
        return "" if (_CLINGS.fullmatch(after.form) and not is_clitic) or before.form in "([" else " "

    def _capitalised(self, form: str) -> str:
        if not form.split("-")[0].islower():
            return form
        size = 2 if self._lang == "nl" and form.startswith("ij") else 1
        return form[:size].upper() + form[size:]


def _is_common(token: Token, lang: str) -> bool:
    """Whether the first word owes its capital to its place alone."""
    if token.upos in ("PROPN", "X", "SYM") or token.form == "I" or token.form[1:] != token.form[1:].lower():
        return False
    return not (token.upos in ("ADJ", "NOUN") and (token.lemma[:1].isupper() or _is_nationality(token, lang)))


def _is_nationality(token: Token, lang: str) -> bool:
    endings = ("an", "ish", "ese", "ch", "eek") if lang == "en" else ("se", "sche")
    return token.upos == "ADJ" and token.form.endswith(endings)
