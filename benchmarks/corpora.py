"""Times writing and reading the formats of other annotation tools at two sizes, beside CoNLL-U."""

import sys
import tempfile
import time
from pathlib import Path

import annotator
from annotator.core.items import Item, new_id
from annotator.core.sentences import ROOT, Sentence, Token
from annotator.jobs.garbage import collect_seldom

WORDS = (
    ("Ida", "PROPN", 1, "nsubj"),
    ("sold", "VERB", ROOT, "root"),
    ("the", "DET", 4, "det"),
    ("old", "ADJ", 4, "amod"),
    ("boat", "NOUN", 1, "obj"),
    ("to", "ADP", 8, "case"),
    ("her", "PRON", 8, "nmod:poss"),
    ("new", "ADJ", 8, "amod"),
    ("neighbour", "NOUN", 1, "obl"),
    (".", "PUNCT", 1, "punct"),
)
LINE = " ".join(word for word, *_ in WORDS) + "\n"


def story(number: int, length: int) -> annotator.Document:
    """Each sentence has a tree, two names and a relation between those."""
    sentences, items = [], []
    for at in range(0, length * len(LINE), len(LINE)):
        tokens = []
        for word, upos, head, rel in WORDS:
            tokens.append(Token(at, at + len(word), word, word.lower(), upos, head=head, rel=rel))
            at += len(word) + 1
        sentences.append(Sentence(tokens, "imported"))
        one, other = (
            Item(id=new_id(), fragments=sentences[-1].fragments(words), label="PER")
            for words in ([0], [6, 7, 8])
        )
        items += [one, other, Item(id=new_id(), label="knows", parent=one.id, target=other.id)]
    return annotator.Document(
        id=str(number), text=LINE * length, lang="en", layers={"people": items}, sentences=sentences
    )


def main() -> None:
    collect_seldom()  # As the commands and the window's workers do.
    sizes = [(10, 100), (1, 10_000)] + [(1000, 100)] * ("--large" in sys.argv)
    print("documents     tokens  format    write   read  (CPU seconds)")
    for count, length in sizes:
        documents = [story(number, length) for number in range(count)]
        for format, name in (("conllu", "out.conllu"), ("webanno", "out"), ("xmi", "out"), ("folia", "out")):
            with tempfile.TemporaryDirectory() as folder:
                start = time.process_time()
                annotator.write(documents, Path(folder, name), format)
                written = time.process_time()
                annotator.read(Path(folder, name))
                times = f"{written - start:6.2f} {time.process_time() - written:6.2f}"
                print(f"{count:9} {count * length * len(WORDS):10}  {format:8} {times}", flush=True)


if __name__ == "__main__":
    main()
