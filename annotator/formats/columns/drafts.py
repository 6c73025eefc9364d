"""A document that grows as its sentences are read."""

from annotator.core.documents import Document
from annotator.core.sentences import Sentence
from annotator.core.spans import Span, intersection, union
from annotator.formats.columns.blocks import Block
from annotator.formats.columns.comments import Notes


class Draft:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._pieces: list[str] = []
        self.length = 0
        self._covered: dict[str, list[int]] = {}
        self._to_check: list[tuple[Block, Notes]] = []

    def add_text(self, text: str) -> None:
        self._pieces.append(text)
        self.length += len(text)

    def add_sentence(self, sentence: Sentence, gap: str, text: str) -> None:
        """The tokens' offsets count from the start of `text`, and are moved to the document's."""
        self.add_text(gap)
        for token in sentence.tokens:
            token.start += self.length
            token.end += self.length
        self.add_text(text)
        self.document.sentences.append(sentence)

    def add_words(self, sentence: Sentence) -> None:
        """For formats that know no spacing: a space after every word."""
        position = 0
        for token in sentence.tokens:
            token.start, token.end = position, position + len(token.form)
            position = token.end + 1
        self.add_sentence(sentence, " " * bool(self.length), " ".join(each.form for each in sentence.tokens))

    def cover(self, layer: str, index: int = -1) -> None:
        """A sentence, by default the last, was gone through on this layer, whether or not it has items."""
        self._covered.setdefault(layer, []).append(index % len(self.document.sentences))

    def cover_all(self, layer: str) -> None:
        self.document.reviewed[layer] = [(0, self.length)]

    def add_notes(self, notes: Notes, block: Block) -> None:
        """They are checked once the whole document is known."""
        for name, items in notes.layers.items():
            self.document.layers.setdefault(name, []).extend(items)
        for name, spans in (notes.reviewed or {}).items():
            self.document.reviewed.setdefault(name, []).extend(spans)
        if notes.layers:
            self._to_check.append((block, notes))

    def finish(self) -> Document:
        document = self.document
        document.text = "".join(self._pieces)
        shares = territories(document)
        for name, indices in self._covered.items():
            document.reviewed.setdefault(name, []).extend(shares[index] for index in indices)
        for name in [*document.layers, *document.reviewed]:
            document.layers.setdefault(name, [])
            document.reviewed[name] = intersection(union(document.reviewed.get(name, [])), [(0, self.length)])
        self._check()
        return document

    def _check(self) -> None:
        ids = {name: {item.id for item in items} for name, items in self.document.layers.items()}
        seen = set()
        for block, notes in self._to_check:
            for name, item in ((name, item) for name, items in notes.layers.items() for item in items):
                if any(start < 0 or end > self.length for start, end in item.fragments):
                    problem = "lies outside the text"
                elif item.parent and item.parent not in ids[name]:
                    problem = "is part of one that the document lacks"
                elif (name, item.id) in seen:
                    problem = "has the id of an earlier one"
                else:
                    seen.add((name, item.id))
                    continue
                cure = "Mend or delete its comment, or export the file again."
                raise block.error(0, f"an item of this sentence ({name}, {item.label!r}) {problem}. {cure}")


def territories(document: Document) -> list[Span]:
    """The whole text, shared out: each sentence with the space that follows it."""
    starts = [0, *(sentence.start for sentence in document.sentences[1:])]
    return list(zip(starts, [*starts[1:], len(document.text)], strict=True))
