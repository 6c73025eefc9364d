"""DKPro's lemmas, tags and dependencies, which are annotations there and fields of tokens here."""

from collections.abc import Collection, Iterator

from annotator.core.sentences import ROOT, Sentence, Token
from annotator.core.spans import Fragments
from annotator.formats.interchange.model import TOKEN, Annotated, Annotation
from annotator.formats.interchange.trees import UPOS, has_remarks, plant, unrelated
from annotator.formats.uima.types import DEPENDENCY, LEMMA, MORPHOLOGY, POS, standard

ON_TOKENS = (POS, LEMMA, MORPHOLOGY, DEPENDENCY)
_RELATION, _FLAVOUR, _ENHANCED = "DependencyType", "flavor", "enhanced"


def into_tokens(source: Annotated, also_layers: Collection[str] = ()) -> None:
    """What does not fit a token stays an annotation, as does all of the types in `also_layers`."""
    tokens: dict[Fragments, Token] = {
        ((token.start, token.end),): token for each in source.sentences for token in each.tokens
    }
    pointed_at = {slot.target for each in source.annotations for slot in each.slots}
    pointed_at |= {end for each in source.annotations if each.type != DEPENDENCY for end in each.ends or ()}
    taken = {
        each
        for each in source.annotations
        if each.type in (POS, LEMMA, MORPHOLOGY)
        and (token := tokens.get(each.fragments))
        and _describe(token, each)
    }
    arcs = [each for each in source.annotations if each.type == DEPENDENCY and each.ends]
    taken |= plant(source.sentences, [arc for arc in arcs if arc.text(_FLAVOUR) != _ENHANCED], _RELATION)
    taken |= _enhance(source.sentences, [arc for arc in arcs if arc.text(_FLAVOUR) == _ENHANCED])
    source.annotations = [
        each
        for each in source.annotations
        if each not in taken or each in pointed_at or each.type in also_layers
    ]


def _describe(token: Token, annotation: Annotation) -> bool:
    value = annotation.text("value")
    if annotation.type == LEMMA and not token.lemma:
        token.lemma = value
        return True
    if annotation.type == POS and not (token.upos or token.xpos):
        fine, coarse = annotation.text("PosValue"), annotation.text("coarseValue")
        # INCEpTION's own tag set puts the universal tag where the fine one belongs. SYM is Penn's too.
        is_universal = fine in UPOS and coarse in ("", fine) and (fine, coarse) != ("SYM", "SYM")
        token.upos, token.xpos = (fine, "") if is_universal else (coarse, fine)
        return True
    if annotation.type == MORPHOLOGY and "=" in value and not token.feats:
        token.feats = value
        return all(annotation.text(name).lower() in value.lower() for name in annotation.features)
    return False


def _enhance(sentences: list[Sentence], arcs: list[Annotation]) -> set[Annotation]:
    homes = {
        token.start: (at, number, token)
        for at, sentence in enumerate(sentences if arcs else ())
        if sentence.source == "imported"
        for number, token in enumerate(sentence.tokens, 1)
    }
    taken = set()
    for arc in arcs:
        head, dependent = (homes.get(end.span[0]) for end in arc.ends or ())
        if head and dependent and head[0] == dependent[0]:
            token, entry = dependent[2], f"{0 if head is dependent else head[1]}:{arc.text(_RELATION)}"
            token.deps = f"{token.deps}|{entry}" if token.deps else entry
            taken.add(arc)
    return taken


def out_of_tokens(source: Annotated, losses: set[str]) -> None:
    """A layer of a person's own tags or dependencies goes before the tokens', and keeps the parser's out."""
    own = [each for each in source.annotations if each.type in ON_TOKENS]
    present, layers = {(each.type, each.fragments) for each in own}, {each.type for each in own}
    made: list[Annotation] = []
    for sentence in source.sentences:
        is_given = sentence.source in ("imported", "corrected")
        made += [
            each
            for token in sentence.tokens
            for each in _tags(token)
            if (each.type, each.fragments) not in present and (is_given or each.type not in layers)
        ]
        if any(has_remarks(token) for token in sentence.tokens):
            losses.add("The MISC column of CoNLL-U was left out.")
    for sentence in unrelated(source.sentences, [each for each in own if each.type == DEPENDENCY]):
        made += _arcs(sentence, losses)
    source.annotations += made
    used = {each.type for each in made}
    for each in (
        standard(POS, "span", "PosValue", "coarseValue"),
        standard(LEMMA, "span", "value"),
        standard(MORPHOLOGY, "span", "value"),
        standard(DEPENDENCY, "relation", _RELATION, _FLAVOUR, base=TOKEN),
    ):
        if each.name in used:
            known = source.types.setdefault(each.name, each)
            known.features = each.features | known.features


def _tags(token: Token) -> Iterator[Annotation]:
    place = ((token.start, token.end),)
    if token.upos or token.xpos:
        coarse = {"coarseValue": token.upos} if token.upos else {}
        yield Annotation(POS, place, {"PosValue": token.xpos or token.upos, **coarse})
    if token.lemma:
        yield Annotation(LEMMA, place, {"value": token.lemma})
    if token.feats:
        yield Annotation(MORPHOLOGY, place, {"value": token.feats})


def _arcs(sentence: Sentence, losses: set[str]) -> Iterator[Annotation]:
    """A root depends on itself."""
    words = [Annotation(TOKEN, ((token.start, token.end),)) for token in sentence.tokens]
    for word, token in zip(words, sentence.tokens, strict=True):
        arcs = [(token.head, token.rel, "basic")]
        for head, _, rel in (each.partition(":") for each in token.deps.split("|") if each):
            if head.isdecimal() and int(head) <= len(words):
                arcs.append((int(head) - 1, rel, _ENHANCED))
            else:
                losses.add("Empty nodes of enhanced dependencies were left out.")
        for index, rel, flavour in arcs:
            ends = word if index == ROOT else words[index], word
            yield Annotation(DEPENDENCY, word.fragments, {_RELATION: rel, _FLAVOUR: flavour}, ends=ends)
