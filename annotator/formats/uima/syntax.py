"""DKPro's lemmas, tags and dependencies, which are annotations there and fields of tokens here."""

from collections.abc import Collection

from annotator.core.sentences import ROOT, Sentence, Token
from annotator.core.spans import Fragments
from annotator.formats.interchange.model import TOKEN, Annotated, Annotation, Value
from annotator.formats.interchange.trees import UPOS, plant, unrelated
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
    """A layer of a person's own tags or dependencies goes before what the tokens say."""
    present = {(each.type, each.fragments) for each in source.annotations if each.type in ON_TOKENS}
    made = []
    for token in (token for sentence in source.sentences for token in sentence.tokens):
        place = ((token.start, token.end),)
        for type, given in (
            (POS, {"PosValue": token.xpos or token.upos, "coarseValue": token.upos}),
            (LEMMA, {"value": token.lemma}),
            (MORPHOLOGY, {"value": token.feats}),
        ):
            features: dict[str, Value] = {name: value for name, value in given.items() if value}
            if features and (type, place) not in present:
                made.append(Annotation(type, place, features))
        if token.misc and not all(each.startswith("Space") for each in token.misc.split("|")):
            losses.add("The MISC column of CoNLL-U was left out.")
    for sentence in unrelated(
        source.sentences, [each for each in source.annotations if each.type == DEPENDENCY]
    ):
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
                made.append(
                    Annotation(DEPENDENCY, word.fragments, {_RELATION: rel, _FLAVOUR: flavour}, ends=ends)
                )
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
