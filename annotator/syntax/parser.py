"""spaCy at the boundary: text in, sentences in Universal Dependencies out."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import tee

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from spacy.tokens import Span as SpacySpan

from annotator.core.errors import MissingPipelineError
from annotator.core.sentences import ROOT, Sentence, Token
from annotator.core.words import one_character_a_letter
from annotator.syntax.english import to_universal
from annotator.syntax.installer import pipeline_path
from annotator.syntax.shortcuts import load_quickened

_BATCH = 64
_MOST_WORDS = 400_000
"""A pipeline keeps every distinct word that it has seen, so after this many it is loaded afresh."""
_TERMINAL = re.compile(r"[.!?…]$")
_CLOSER = re.compile(r"[\"'”’»)\]]+")


@cache
def pipeline(lang: str) -> Language:
    path = pipeline_path(lang)
    try:
        return load_quickened(path)
    except (OSError, ValueError) as error:
        raise MissingPipelineError(
            f"The pipeline in {path} is damaged ({error}). Delete that folder and run `annotator setup`."
        ) from error


def tokenise(text: str, offset: int, lang: str) -> list[Token]:
    """Tokens without white space, which would only confuse the parser."""
    plain, starts = one_character_a_letter(text)
    spans = (
        (starts[word.idx], starts[word.idx + len(word)])
        for word in pipeline(lang).tokenizer(plain)
        if not word.is_space
    )
    return [Token(offset + start, offset + end, text[start:end]) for start, end in spans]


def parse(passages: Iterable[tuple[str, int]], lang: str) -> Iterator[list[Sentence]]:
    """The sentences of each passage, given as its text and its offset in the document."""
    return parse_tokens(((tokenise(text, offset, lang), False) for text, offset in passages), lang)


def parse_tokens(runs: Iterable[tuple[Sequence[Token], bool]], lang: str) -> Iterator[list[Sentence]]:
    """Parse runs of tokens, each with whether it is known to be one sentence."""
    if len(pipeline(lang).vocab) > _MOST_WORDS:
        pipeline.cache_clear()
    ours, theirs = tee(runs)
    docs = pipeline(lang).pipe((_as_doc(tokens, whole, lang) for tokens, whole in theirs), batch_size=_BATCH)
    for (tokens, _), doc in zip(ours, docs, strict=True):
        yield [_as_sentence(span, tokens, lang) for span in doc.sents] if tokens else []


def word_vectors(words: Sequence[str], lang: str) -> NDArray[np.float32]:
    """A row for each word; zeros for one that the pipeline does not know."""
    vocab = pipeline(lang).vocab
    row_of, key = vocab.vectors.key2row, vocab.strings.__getitem__
    rows = np.array([row_of.get(key(word), row_of.get(key(word.lower()), -1)) for word in words], dtype=int)
    return np.where((rows >= 0)[:, None], vocab.vectors.data[rows], np.float32(0))


def _as_trained(form: str) -> str:
    """The pipelines know composed accents and straight apostrophes; they take `’ve` for punctuation."""
    return unicodedata.normalize("NFC", form.replace("’", "'") if len(form) > 1 else form)


def _as_doc(tokens: Sequence[Token], whole: bool, lang: str) -> Doc:
    # Left to itself the parser also ends sentences at semicolons and commas, which are signs.
    starts: list[bool | int | None] = []
    may_start = False
    for token in tokens:
        starts.append(None if may_start and not whole and token.form not in ",;:" else False)
        may_start = bool(_TERMINAL.search(token.form) or (may_start and _CLOSER.fullmatch(token.form)))
    return Doc(
        pipeline(lang).vocab,
        words=[_as_trained(token.form) for token in tokens],
        spaces=[
            token.end < following.start
            for token, following in zip(tokens, [*tokens[1:], *tokens[-1:]], strict=True)
        ],
        sent_starts=[True, *starts[1:]] if tokens else None,
    )


def _as_sentence(span: SpacySpan, given: Sequence[Token], lang: str) -> Sentence:
    tokens = []
    for word in span:
        token, head = given[word.i], word.head.i
        is_root = head == word.i
        tokens.append(
            Token(
                token.start,
                token.end,
                token.form,
                token.lemma or word.lemma_,
                token.upos or word.pos_,
                token.xpos or word.tag_,
                token.feats or str(word.morph),
                ROOT if is_root else head - span.start,
                "root" if is_root else word.dep_,
                misc=token.misc,
            )
        )
    if lang == "en":
        to_universal(tokens)
    return Sentence(tokens)
