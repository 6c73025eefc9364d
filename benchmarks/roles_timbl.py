"""Dutch roles against TiMBL, and against OpenBoek's human events: python benchmarks/roles_timbl.py CORPORA"""

import argparse
import json
import runpy
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from annotator.core.documents import Document, Example
from annotator.core.items import Item, new_id
from annotator.core.sentences import Sentence, Token, Tree
from annotator.formats.timbl import decode, write_vectors
from annotator.layers import load_predictor
from annotator.layers.base import Predictor
from annotator.layers.roles.marks import read_marks
from annotator.layers.roles.vectors import NO_ROLE, antecedent
from annotator.syntax.parser import parse, parse_tokens
from annotator.syntax.phrases import phrase

sys.path.append(str(Path(__file__).parent.parent / "recipes"))
import roles_data

MODALS = ("kunnen", "moeten", "mogen", "zullen", "hoeven")


def training_examples(corpora: Path) -> list[Example]:
    """The starter model's own training data, as items."""
    corpus = roles_data.dutch(corpora)
    examples = []
    for sentence, frames, *_ in roles_data.verbal(corpus, roles_data.reparse(corpus, "nl"), "nl"):
        tree, items = Tree(sentence.tokens), []
        for frame in frames:
            items.append(parent := item(sentence, [frame.word], frame.roleset))
            items += [
                item(sentence, phrase(tree, argument.head, [frame.word]), label, parent.id)
                for argument in frame.arguments or ()
                if (label := roles_data.dutch_role(argument.label))
            ]
        examples.append(Example(sentence, items))
    return examples


def item(sentence: Sentence, words: Sequence[int], label: str, parent: str = "") -> Item:
    return Item(id=new_id(), fragments=sentence.fragments(words), label=label, parent=parent)


def ask_timbl(predictor: Predictor, training: Path, examples: Sequence[Example]) -> list[list[Item]]:
    """TiMBL's roles for the examples' predicates, with modals and antecedents added by rule."""
    verbs = [Example(each.sentence, [item for item in each.items if not item.parent]) for each in examples]
    vectors = [list(predictor.vectors([example])) for example in verbs]
    test, answers = training.with_name("test"), training.with_name("answers")
    nowhere = Document(id="", text="")
    write_vectors(
        ((nowhere, each) for own in vectors for each in own), predictor.feature_names, test, "timbl"
    )
    subprocess.run(
        ["timbl", "-F", "Tabbed", "-f", training, "-t", test, "-o", answers], check=True, capture_output=True
    )
    lines = answers.read_text("utf-8").splitlines()
    if len(lines) != sum(map(len, vectors)):
        sys.exit("TiMBL skipped some instances.")
    labels = (decode(line.split()[-1]) for line in lines)
    found = []
    for example, own in zip(verbs, vectors, strict=True):
        sentence, items = example.sentence, list(example.items)
        tree, marks = Tree(sentence.tokens), {mark.item.fragments: mark for mark in read_marks([example])}
        for vector in own:
            mark, words = marks[vector.parent], sentence.indices(vector.fragments)
            if (noun := antecedent(tree, words, mark.word)) is not None:
                words = phrase(tree, noun, mark.words)
            if (label := next(labels)) != NO_ROLE:
                items.append(item(sentence, words, label, mark.item.id))
        for mark in marks.values():
            verb = sentence.tokens[mark.word]
            for word in tree.dependents(verb.head if verb.rel == "cop" else mark.word, "aux"):
                if sentence.tokens[word].lemma in MODALS:
                    items.append(item(sentence, [word], "ArgM-MOD", mark.item.id))
        found.append(items)
    return found


def as_json(items: Sequence[Item]) -> list[dict[str, object]]:
    def record(each: Item) -> dict[str, object]:
        return {"start": each.start, "end": each.end, "label": each.label, "fragments": each.fragments}

    return [
        record(each) | {"arguments": [record(part) for part in items if part.parent == each.id]}
        for each in items
        if not each.parent
    ]


def both(predictor: Predictor, training: Path, sentences: Sequence[Sentence]) -> dict[str, list[list[Item]]]:
    ours = predictor.suggest([Example(sentence, []) for sentence in sentences])
    examples = [Example(*pair) for pair in zip(sentences, ours, strict=True)]
    return {"starter": ours, "timbl": ask_timbl(predictor, training, examples)}


def development_set(corpora: Path, predictor: Predictor, training: Path) -> dict[str, float]:
    score = runpy.run_path(str(corpora / "score.py"))
    gold = score["read"](corpora / "benchmarks" / "roles-nl.jsonl")
    parses = list(parse(((document["text"], 0) for document in gold), "nl"))
    results = {}
    for system, found in both(predictor, training, [each for own in parses for each in own]).items():
        items = iter(found)
        predicted = [as_json([each for _ in own for each in next(items)]) for own in parses]
        triples = [
            (document, document["layers"]["roles"], ours)
            for document, ours in zip(gold, predicted, strict=True)
        ]
        results[system] = score["roles"](triples)["head_f1"]
    return results


def events(archive: Path) -> Iterator[list[list[str]]]:
    """The annotated sentences: for each word its number, form, label and events."""
    with tarfile.open(archive) as books:
        for member in books:
            if member.name.startswith("events/") and (stream := books.extractfile(member)):
                for block in stream.read().decode().strip().split("\n\n"):
                    rows = [line.split("\t") for line in block.splitlines() if not line.startswith("# ")]
                    if rows and rows[0][2] != "-":
                        yield rows


def openboek(archive: Path, predictor: Predictor, training: Path) -> dict[str, dict[str, float]]:
    """Of the human agents and patients, the share whose head lies in one of the roles that they answer to.

    OpenBoek's agent is any active subject, so an Arg1 is right for it if the verb has no Arg0.
    """
    tables = list(events(archive))
    runs = (
        ([Token(2 * place, 2 * place + 1, row[1]) for place, row in enumerate(rows)], True) for rows in tables
    )
    sentences = [sentence for [sentence] in parse_tokens(runs, "nl")]
    results = {}
    for system, found in both(predictor, training, sentences).items():
        counts: Counter[str] = Counter()
        for rows, sentence, items in zip(tables, sentences, found, strict=True):
            counts += _compare(rows, Example(sentence, items))
        results[system] = {
            name: round(100 * counts[name] / counts[name.split()[0]], 1)
            for name in sorted(counts)
            if " " in name
        }
    return results


def _compare(rows: list[list[str]], example: Example) -> Counter[str]:
    sentence, tree = example.sentence, Tree(example.sentence.tokens)
    marks = {str(mark.word): mark for mark in read_marks([example])}
    spans: dict[tuple[str, str], list[int]] = {}
    counts: Counter[str] = Counter()
    for place, (number, _, label, verbs) in enumerate(rows):
        if label.endswith("REALIS"):
            counts.update(["events", *["events found"] * (number in marks)])
        for verb in verbs.split(",") if label[2:] in ("AGENT", "PATIENT") else ():
            spans.setdefault((verb, label[2:].lower() + "s"), []).append(place)
    for (verb, kind), words in spans.items():
        if verb not in marks:
            continue
        heads = {tree.head_of(words), antecedent(tree, words, int(verb))}
        arguments = marks[verb].arguments
        label = next(
            (each.label for each in arguments if heads.intersection(sentence.indices(each.fragments))), ""
        )
        if kind == "agents" and label == "Arg1" and all(each.label != "Arg0" for each in arguments):
            label = "Arg1, with no Arg0"
        elif label and label not in ("Arg0", "Arg1"):
            label = "another role"
        counts.update([kind, f"{kind} as {label or 'nothing'}"])
    return counts


def main(corpora: Path) -> None:
    predictor = load_predictor("roles", "nl")
    with tempfile.TemporaryDirectory() as folder:
        training, nowhere = Path(folder) / "training", Document(id="", text="")
        vectors = predictor.vectors(training_examples(corpora))
        write_vectors(((nowhere, each) for each in vectors), predictor.feature_names, training, "timbl")
        results = {
            "roles-nl head F1": development_set(corpora, predictor, training),
            "OpenBoek": openboek(corpora / "data" / "openboek" / "openboek-dev.tar.xz", predictor, training),
        }
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    main(parser.parse_args().corpora)
