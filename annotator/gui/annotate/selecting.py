"""Selecting and resizing by word, and by phrase along the tree."""

from bisect import bisect_left

from annotator.core.opinions import is_implicit
from annotator.core.sentences import ROOT, Sentence, Tree
from annotator.core.spans import Fragments, Span, bridged, gaps, touch
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.terms import expression, term
from annotator.syntax.phrases import phrase, trim


class Selector:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._seed = 0
        """The word from which a phrase was grown, and towards which it shrinks."""

    def word_at(self, position: int) -> Span | None:
        sheet = self._editor.sheet
        words = sheet.words(sheet.passage_at(position))
        return min(words, key=lambda word: max(word[0] - position, position - word[1] + 1), default=None)

    def click(self, position: int) -> None:
        """Focus what is marked there; with a predicate in focus, an unmarked word gives its whole phrase."""
        editor = self._editor
        if not (word := self.word_at(position)):
            return
        self._seed, predicate = word[0], editor.focus.predicate
        there = [
            item
            for item in editor.items_at(word[0])
            if item.status != "rejected"
            and touch(item.fragments, (word,))
            and not (is_implicit(item) or item.target)
        ]
        shown = [item for item in there if not item.parent or (predicate and item.parent == predicate.id)]
        if editor.has_opinions and not shown:
            editor.select(there[0].fragments if there else self._term_or_expression(word), reveal=False)
            # With a target in focus, another target's expression is selected, ready to be shared.
            if editor.focus.parent or not there:
                return
            shown = there
        if shown:
            editor.focus_item(
                min(shown, key=lambda item: sum(end - start for start, end in item.fragments)), reveal=False
            )
            return
        editor.select((word,), reveal=False)
        if editor.focus.parent:
            editor.select(self._whole_phrase() or (word,), reveal=False)
        elif editor.has_chains:
            editor.select(self.noun_phrase(word), reveal=False)

    def _term_or_expression(self, word: Span) -> Fragments:
        sentence = self._editor.sheet.sentence_at(word[0])
        if not sentence or not (indices := sentence.indices((word,))):
            return (word,)
        return term(sentence, indices[0]) or expression(sentence, indices[0])

    def noun_phrase(self, word: Span) -> Fragments:
        """That of a noun, or of the noun that an article or adjective goes with, without its preposition."""
        sentence = self._editor.sheet.sentence_at(word[0])
        if not sentence or not (indices := sentence.indices((word,))):
            return (word,)
        tokens, tree, head = sentence.tokens, Tree(sentence.tokens), indices[0]
        while tokens[head].rel in ("det", "amod", "compound", "flat", "nummod") and tokens[head].head != ROOT:
            head = tokens[head].head
        if tokens[head].upos not in ("NOUN", "PROPN", "PRON", "NUM"):
            return (word,)
        outside = {
            index
            for child in tree.dependents(head, "case", "cc", "conj", "mark")
            for index in tree.subtree(child)
        }
        members = [
            index for index in phrase(tree, head, tree.dependents(head, "cop")) if index not in outside
        ]
        return sentence.fragments(trim(tokens, members) or [head])

    def select_stretch(self, start: int, end: int) -> None:
        if span := self._editor.sheet.snap(start, end):
            self._seed = span[0]
            self._editor.select((span,), reveal=False)

    def toggle_word(self, position: int) -> None:
        """Add a word to the item or selection, however far off, or take it out."""
        editor, word = self._editor, self.word_at(position)
        fragments, sheet = editor.focus.fragments, editor.sheet
        if not word or not fragments or sheet.passage_at(word[0]) != sheet.passage_at(fragments[0][0]):
            self.click(position)
            return
        if touch(fragments, (word,)):
            parts = [
                part
                for fragment in fragments
                for rest in gaps(fragment, [word])
                if (part := sheet.snap(*rest))
            ]
        else:
            parts = bridged([*fragments, word], sheet.text)
        if parts:
            editor.reshape(tuple(parts))

    def step_word(self, direction: int) -> None:
        editor, sheet = self._editor, self._editor.sheet
        fragments = editor.focus.fragments or ((editor.origin, editor.origin),)
        index = sheet.passage_at(fragments[0][0])
        for passage in range(max(0, index - 1), min(index + 2, len(sheet.passages)))[::direction]:
            ahead = [
                word
                for word in sheet.words(passage)
                if (word[0] >= fragments[0][1] if direction > 0 else word[1] <= fragments[0][0])
            ]
            if ahead:
                self.land_on(ahead[0 if direction > 0 else -1])
                return

    def land_on(self, word: Span) -> None:
        """As the caret does: not on an argument or a mention around the word, which may hold others."""
        editor, self._seed = self._editor, word[0]
        editor.select((word,))
        if not (editor.focus.item or editor.focus.parent or editor.has_chains or editor.has_trees):
            for item in editor.items_at(word[0]):
                is_standing = not (item.parent or item.status == "rejected" or is_implicit(item))
                if is_standing and touch(item.fragments, (word,)):
                    editor.focus_item(item)

    def move_boundary(self, *, end: bool, direction: int) -> None:
        editor = self._editor
        if not (fragments := editor.focus.fragments):
            return
        first, last = fragments[-1 if end else 0]
        words = editor.sheet.words(editor.sheet.passage_at(first))
        edges = [word[1 if end else 0] for word in words]
        edge = last if end else first
        index = bisect_left(edges, edge + 1) if direction > 0 else bisect_left(edges, edge) - 1
        # A boundary steps over the place of another decision, which it would otherwise replace.
        item = editor.focus.item
        taken = {
            other.fragments
            for other in editor.items_at(first)
            if item and other.parent == item.parent and other.status != "suggested"
        } - {fragments}
        ahead = (
            self.with_boundary(end, edge)
            for edge in (edges[index:] if direction > 0 else edges[: index + 1][::-1])
        )
        editor.reshape(next((moved for moved in ahead if moved not in taken), fragments))

    def with_boundary(self, end: bool, edge: int) -> Fragments:
        """The fragments with their outer start or end at `edge`; as they are if nothing would be left."""
        fragments = self._editor.focus.fragments
        first, last = (fragments[0][0], edge) if end else (edge, fragments[-1][1])
        kept = [
            (max(start, first), min(stop, last)) for start, stop in fragments if start < last and stop > first
        ]
        if not kept:
            return fragments
        if end and edge > fragments[-1][1]:
            kept[-1] = (kept[-1][0], edge)
        if not end and edge < fragments[0][0]:
            kept[0] = (edge, kept[0][1])
        return tuple(kept)

    def _ladder(self) -> list[tuple[Fragments, bool]]:
        """Each phrase from one word up to the sentence, and whether the predicate could take it."""
        focus = self._editor.focus
        sentence = self._editor.sheet.sentence_at(focus.fragments[0][0]) if focus.fragments else None
        if not sentence or not (selected := sentence.indices(focus.fragments)):
            return []
        tree, seed = Tree(sentence.tokens), sentence.indices(((self._seed, self._seed + 1),))
        word = seed[0] if seed and seed[0] in selected else tree.head_of(selected)
        predicate = (
            sentence.indices(focus.parent.fragments) if focus.parent and self._editor.has_predicates else []
        )
        above = {index for part in predicate for index in (part, *tree.ancestors(part))}
        ladder = [(sentence.fragments([word]), True)]
        for head in (word, *tree.ancestors(word)):
            members = phrase(tree, head, predicate)
            if word in members and head not in predicate:
                ladder.append((sentence.fragments(members), head not in above or head == word))
        return ladder

    def _whole_phrase(self) -> Fragments | None:
        return next((fragments for fragments, is_argument in reversed(self._ladder()) if is_argument), None)

    def grow(self) -> None:
        size = _size(self._editor.focus.fragments)
        self._take([fragments for fragments, _ in self._ladder() if _size(fragments) > size][:1], "larger")

    def shrink(self) -> None:
        size = _size(self._editor.focus.fragments)
        self._take([fragments for fragments, _ in self._ladder() if _size(fragments) < size][-1:], "smaller")

    def _take(self, found: list[Fragments], comparison: str) -> None:
        if found:
            self._editor.reshape(found[0])
        else:
            self._editor.session.said.emit(f"The tree has no {comparison} phrase here.")

    def make_predicate(self) -> None:
        """Let go of the predicate in focus, so that the selected verb can take a roleset."""
        editor = self._editor
        if editor.has_predicates and (fragments := editor.focus.fragments):
            if (sentence := editor.sheet.sentence_at(fragments[0][0])) and (
                selected := sentence.indices(fragments)
            ):
                tree = Tree(sentence.tokens)
                verbs = [index for index in selected if sentence.tokens[index].upos in ("VERB", "AUX")]
                verb = tree.head_of(verbs or selected)
                fragments = sentence.fragments([verb, *tree.dependents(verb, "compound:prt")])
            editor.focus_place(((), fragments))


def _size(fragments: Fragments) -> int:
    return sum(end - start for start, end in fragments)


def predicate_lemma(sentence: Sentence, fragments: Fragments, lang: str) -> str:
    """As the verb list and the frame files spell it: `opbellen`, `give_up`."""
    indices = sentence.indices(fragments)
    if not indices:
        return ""
    head = Tree(sentence.tokens).head_of(indices)
    verb = (sentence.tokens[head].lemma or sentence.tokens[head].form).lower().replace("_", "")
    particles = [sentence.tokens[index].form.lower() for index in indices if index != head]
    if lang == "en":
        return "_".join([verb, *particles])
    return verb if verb.startswith(prefix := "".join(particles)) else prefix + verb
