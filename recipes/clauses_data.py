"""Triggers with their spans from the public corpora, on this project's own parse."""

import lzma
import re
import tarfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from signs_data import _detokenise, _members, _trees

from annotator.core import clauses
from annotator.core.sentences import Sentence, Token
from annotator.core.spans import Span
from annotator.layers.clauses.features import Trigger
from annotator.layers.clauses.rules import guess
from annotator.layers.clauses.triggers import contexts, plausibility
from annotator.layers.signs.finder import Sign, find_signs
from annotator.layers.signs.outline import Outline
from annotator.layers.signs.rules import classify
from annotator.syntax.parser import parse_tokens, tokenise

UNKNOWN = "unknown"
_TYPES = {
    "COMPOUND": clauses.COMPOUND,
    "COMPLEX_NP": clauses.COMPLEX_NP,
    "RESTRICTIVE_CLAUSE_GENERIC_HEAD": clauses.RESTRICTIVE,
    "COGNITIVE_COMMUNICATIVE_VP": clauses.VERBAL,
    "ADVERBIAL": clauses.ADVERBIAL,
    "WH_PHRASE": clauses.WH_CLAUSE,
    "REPORTING_CLAUSE": clauses.REPORTING,
    "CLEFT_CLAUSE": clauses.CLEFT,
    "FREE_RELATIVE_CLAUSE": clauses.INDEPENDENT,
    "INTENSIFYING_CLAUSE": clauses.INTENSIFYING,
    "ADJECTIVAL": clauses.ADJECTIVAL,
    "COMPLEX_PHRASE": clauses.NON_NOMINAL,
    "NOT_CLAUSE_COORDINATOR": "",
    "ERROR": "",
}


class Judged(NamedTuple):
    """A sequence of Evans's corpus: one sentence with one trigger."""

    register: str
    coordinates: bool
    text: str
    rows: list[Span]
    tags: list[str]
    trigger: Span | None
    label: str
    span: Span | None

    def tagged(self, label: str, span: Span) -> list[str]:
        """The source's tag for each row, if the answer were this."""
        if not label or not self.trigger:
            return ["NOT_CLAUSE_COORDINATOR" if self.coordinates else "ERROR"] * len(self.rows)
        name, at = next(theirs for theirs, ours in _TYPES.items() if ours == label), self.trigger[0]
        inside = [f"IN_{name}_BEFORESIGN", f"IN_{name}", f"IN_{name}_AFTERSIGN"]
        return [
            f"BEFORE_{name}"
            if end <= span[0]
            else f"AFTER_{name}"
            if start >= span[1]
            else inside[(start >= at) + (start > at)]
            for start, end in self.rows
        ]


class Lesson(NamedTuple):
    trigger: Trigger
    label: str
    first: int
    last: int


def evans(folder: Path, split: str) -> list[Judged]:
    return [
        _judged(path.name, [line.split("\t") for line in block.strip().splitlines()])
        for path in sorted(folder.glob(f"*.{split}.tsv.xz"))
        for block in lzma.decompress(path.read_bytes()).decode().strip().split("\n\n")
        if block.strip()
    ]


def _judged(name: str, rows: list[list[str]]) -> Judged:
    forms, tags = [re.sub(r"^\[(.+)\]$", r"\1", row[1]) for row in rows], [row[4] for row in rows]
    # Any known class makes it note where a token ends.
    text, ends = _detokenise(forms, ["CEV"] * len(forms))
    spans = [(end - len(form), end) for form, end in zip(forms, ends, strict=True)]
    trigger = next((span for span, form, row in zip(spans, forms, rows, strict=True) if form != row[1]), None)
    inside = [span for span, tag in zip(spans, tags, strict=True) if tag.startswith("IN_")]
    [(kind, _)] = Counter(
        re.sub("^(BEFORE|IN|AFTER)_|_(BEFORE|AFTER)SIGN$", "", tag) for tag in tags
    ).most_common(1)
    span = (inside[0][0], inside[-1][1]) if inside else None
    label = _TYPES.get(kind, UNKNOWN)
    return Judged(
        name.split(".")[0],
        "compound" in name,
        text,
        spans,
        tags,
        trigger,
        UNKNOWN if label and not span else label,
        span,
    )


def parse_whole(texts: Iterable[str]) -> dict[str, Sentence]:
    distinct = list(dict.fromkeys(texts))
    parses = parse_tokens(((tokenise(text, 0, "en"), True) for text in distinct), "en")
    return {text: sentences[0] for text, sentences in zip(distinct, parses, strict=True)}


def given(sequences: Sequence[Judged], parses: dict[str, Sentence]) -> list[Lesson]:
    """A lesson for each sequence, with the corpus's trigger, though that be a bracket and no sign."""
    found, wanted = [], []
    for each in sequences:
        sentence = parses[each.text]
        marked = sentence.indices((each.trigger or each.rows[0],)) or [0]
        signs = find_signs(sentence.tokens, "en")
        own = next((sign for sign in signs if sign.first <= marked[-1] <= sign.last), None)
        if not own:
            form = sentence.tokens[marked[-1]].form.lower()
            own = Sign(marked[-1], marked[-1], *(("", form) if form.isalpha() else (form, "")))
            signs = sorted([*signs, own])
        found.append((sentence.tokens, signs))
        inside = sentence.indices((each.span,)) if each.span else []
        label = each.label if each.trigger and (inside or not each.label) else UNKNOWN
        # A span that ends before its trigger is not around it: the sign closes something.
        label = "" if inside and inside[-1] <= own.last else label
        wanted.append((signs.index(own), label, *((inside[0], inside[-1]) if inside else (0, 0))))
    return [
        Lesson(Trigger(context, position, each.coordinates), *answer)
        for each, context, (position, *answer) in zip(sequences, contexts(found, "en"), wanted, strict=True)
    ]


def trees(path: Path, lang: str) -> list[list[Token]]:
    """Those of a CoNLL-U file, or of an archive of them, that hold a trigger."""
    if path.name.endswith(".tar.xz"):
        with tarfile.open(path) as archive:
            data = "\n".join(_members(archive, r"dep/.*conllu"))
    else:
        data = lzma.decompress(path.read_bytes()).decode()
    # English learns wrong triggers from people. Dutch has to learn them here, as in direct questions.
    return [
        tokens
        for tokens in _trees(data)
        if any(label or lang == "nl" for label, _, _ in _answers(tokens, lang).values())
    ]


def _answers(tokens: Sequence[Token], lang: str) -> dict[tuple[int, bool], tuple[str, int, int]]:
    """By the sign's last token and whether it coordinates."""
    outline, found = Outline(tokens), {}
    for sign in find_signs(tokens, lang):
        if (name := classify(outline, sign, lang)) in ("CEV", "SSEV"):
            found[sign.last, name == "CEV"] = guess(outline, sign, name == "CEV")[:3]
    return found


def reparsed(gold: Sequence[Sequence[Token]], lang: str) -> list[Sentence]:
    bare = (([Token(token.start, token.end, token.form) for token in tokens], True) for tokens in gold)
    return [sentences[0] for sentences in parse_tokens(bare, lang)]


def derived(gold: Sequence[Sequence[Token]], parses: Sequence[Sentence], lang: str) -> list[Lesson]:
    """The rules give the answers on the human trees. The triggers are those that the signs model proposes."""
    pairs = [
        (_answers(tokens, lang), (parse.tokens, signs))
        for tokens, parse in zip(gold, parses, strict=True)
        if len(parse.tokens) == len(tokens) and (signs := find_signs(parse.tokens, lang))
    ]
    return [
        Lesson(trigger, *answers.get((sign.last, coordinates), ("", 0, 0)))
        for (answers, _), context in zip(pairs, contexts([found for _, found in pairs], lang), strict=True)
        for position, sign in enumerate(context.signs)
        for coordinates in (False, True)
        if plausibility(trigger := Trigger(context, position, coordinates), lang) > 0.3
        or (sign.last, coordinates) in answers
    ]
