"""What the PropBank frame files teach: each lemma's rolesets, their roles, and labelled examples."""

import re
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from lxml import etree
from roles_data import Argument, Frame, Lesson, place, word_runs

from annotator.core.sentences import Sentence, Tree
from annotator.core.spans import Span
from annotator.formats.columns.propositions import canonical
from annotator.layers.roles.rolesets import NOMINAL, NUMBERED, Inventory
from annotator.layers.roles.words import Words
from annotator.learning.codes import code
from annotator.learning.model import Model
from annotator.syntax.parser import parse_tokens, tokenise

Roleset = etree._Element
_LONGEST_EXAMPLE = 40
_FROM_WEB_TREEBANK = re.compile(r"\b(?:EWT|ETW|google)\b", re.IGNORECASE)
_TRACE = re.compile(r"\[?\*[A-Za-z?]*\*?(?:-\d+)?\]?(?:-\d+)?|\[0\]|(?<!\S)0(?!\S)")
_MARKUP = re.compile(r"\]-\d+|[\[\]]")


def read_rolesets(corpora: Path) -> list[Roleset]:
    """Version 3.1, with which the Web Treebank was annotated."""
    parser = etree.XMLParser(resolve_entities=False)
    with tarfile.open(corpora / "data" / "propbank-frames" / "frames-3.1.tar.xz") as archive:
        streams = (archive.extractfile(member) for member in archive if member.name.endswith(".xml"))
        return [each for stream in streams if stream for each in etree.parse(stream, parser).iter("roleset")]


def definitions(rolesets: Sequence[Roleset]) -> Model:
    """The rolesets' names, and codes for their VerbNet classes and for what each numbered role is."""
    roles = np.zeros((len(rolesets) + 1, NUMBERED, 4), np.int32)
    classes = np.zeros(len(rolesets) + 1, np.int32)
    for row, roleset in enumerate(rolesets, 1):
        for role in roleset.iter("role"):
            if role.get("n", "").isdecimal() and (number := int(role.get("n", ""))) < NUMBERED:
                link, words = (
                    role.find("vnrole"),
                    re.findall(r"[a-z]+", role.get("descr", "").lower()) or [""],
                )
                roles[row, number] = [
                    code(role.get("f", "").lower()),
                    0 if link is None else code("theta " + link.get("vntheta", "").lower()),
                    code("described " + words[0]),
                    code("described " + words[-1]),
                ]
                if link is not None:
                    classes[row] = code(link.get("vncls", "").split("-")[0])
    names = [roleset.get("id", "") for roleset in rolesets]
    return Model(
        "", {"rolesets": names, "entries": {}}, {"rolesets.roles": roles, "rolesets.classes": classes}
    )


def listed_entries(rolesets: Iterable[Roleset]) -> dict[str, dict[str, int]]:
    entries: dict[str, dict[str, int]] = defaultdict(dict)
    for roleset in rolesets:
        for alias in roleset.iter("alias"):
            if alias.get("pos") != "l" and (
                lemma := re.split(r"[_ ]", (alias.text or "").strip().lower())[0]
            ):
                entries[lemma + NOMINAL * (alias.get("pos") != "v")][roleset.get("id", "")] = 0
    return dict(entries)


def counted_entries(model: Model, lessons: Iterable[Lesson], lang: str) -> dict[str, dict[str, int]]:
    """The model's entries with the lessons' rolesets counted in."""
    inventory = Inventory(model, lang)
    entries = defaultdict(Counter, {key: Counter(counts) for key, counts in inventory.entries.items()})
    for sentence, frames, *_ in lessons:
        predicates = np.array([frame.word for frame in frames])
        verbs = inventory.verbs(Words([sentence], lang, {}), predicates, [frame.nominal for frame in frames])
        for verb, frame in zip(verbs, frames, strict=True):
            entries[verb.entry or verb.lemma + NOMINAL * frame.nominal][frame.roleset] += 1
    return {key: dict(counts.most_common()) for key, counts in sorted(entries.items())}


def example_lessons(rolesets: Iterable[Roleset], treebank: Iterable[str]) -> Iterator[Lesson]:
    """The examples of verbs. Some quote the Web Treebank, whose held-out parts must stay unseen."""
    seen = {run for text in treebank for run in word_runs(text)}
    examples = [
        (roleset.get("id", ""), example, text)
        for roleset in rolesets
        if roleset.find("aliases/alias[@pos='v']") is not None
        and not any(_FROM_WEB_TREEBANK.search(note.text or "") for note in roleset.iter("note"))
        for example in roleset.iter("example")
        if 0 < len((text := _plain(example.findtext("text") or "")).split()) <= _LONGEST_EXAMPLE
        and not word_runs(text) & seen
    ]
    parses = parse_tokens(((tokenise(text, 0, "en"), True) for _, _, text in examples), "en")
    for (name, example, text), [sentence] in zip(examples, parses, strict=True):
        verb = _plain(example.findtext("rel") or "").split()[:1]
        words = [index for index, token in enumerate(sentence.tokens) if [token.form] == verb]
        if len(words) == 1 and sentence.tokens[words[0]].upos == "VERB":
            frame = Frame(words[0], name, False, _arguments(example, text, sentence, words[0]))
            yield Lesson(sentence, [frame], complete=False)


def _plain(text: str) -> str:
    """Without the treebank's traces and indices."""
    text = _MARKUP.sub("", _TRACE.sub(" ", text)).replace("``", '"').replace("''", '"')
    return " ".join(text.split())


def _arguments(example: Roleset, text: str, sentence: Sentence, verb: int) -> list[Argument] | None:
    """None unless every argument can be found in the text."""
    tree, found = Tree(sentence.tokens), []
    for argument in example.iter("arg"):
        number, quoted = argument.get("n", "").upper(), argument.text or ""
        if not _plain(quoted) and (index := re.search(r"-\d+", quoted)):
            antecedent = re.search(rf"\[([^\[\]*]+)\]{index[0]}\b", example.findtext("text") or "")
            quoted = antecedent[1] if antecedent else ""
        span = _nearest(_plain(quoted), text, sentence.tokens[verb].start)
        label = canonical(f"AM-{argument.get('f', '')}" if number == "M" else f"A{number}")
        placed = span and place(tree, label, sentence.indices((span,)), verb)
        if not placed or label in ("ArgM-RCL", "ArgM-SLC"):
            return None
        found.append(placed)
    heads = {argument.head for argument in found}
    # Many examples leave their modifiers unlabelled.
    return (
        found if heads.issuperset(tree.dependents(verb, "nsubj", "obj", "obl", "advmod", "advcl")) else None
    )


def _nearest(quoted: str, text: str, verb: int) -> Span | None:
    pattern = r"\s*".join(map(re.escape, quoted.strip(" .,").replace(" ", "")))
    spans = [match.span() for match in re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE)]
    return min(spans, key=lambda span: abs(span[0] - verb)) if spans and pattern else None
