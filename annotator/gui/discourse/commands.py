"""The commands that work on the tree of the sentence in focus."""

from collections.abc import Callable
from functools import partial

from annotator.core import tree_edits
from annotator.core.discourse import Node
from annotator.core.spans import Span
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.selecting import Selector
from annotator.gui.workspaces import Handlers
from annotator.store.tree_decisions import Pruning

_ALONE = "This sentence is one segment. Select a word and start a segment there."


class TreeCommands:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor

    def _focused(self) -> tuple[Pruning, Span] | None:
        editor = self._editor
        if not (fragments := editor.focus.fragments):
            editor.session.said.emit("First choose a sentence.")
            return None
        return Pruning(editor.sheet, editor.layer, fragments[0][0]), (fragments[0][0], fragments[-1][1])

    def _apply(self, verb: str, span: Span, edit: Callable[[Node], Node], focus: Span) -> None:
        """The tree is read anew, since a note that was being typed is saved first."""
        editor = self._editor
        editor.decide(lambda: Pruning(editor.sheet, editor.layer, span[0]).change(verb, span, edit, focus))

    def _change(self, verb: str, edit: Callable[[Node, Span], Node], refusal: str) -> None:
        """Apply an edit to the node that holds the focus."""
        if focused := self._focused():
            tree, span = focused[0].tree, focused[0].node_at(focused[1]).span
            if tree_edits.bare(edit(tree, span)) == tree_edits.bare(tree):
                self._editor.session.said.emit(refusal if tree.children else _ALONE)
            else:
                self._apply(verb, span, lambda tree: edit(tree, span), span)

    def split(self, start: int | None = None) -> None:
        """Before the word at `start`, or the first that is selected."""
        if focused := self._focused():
            pruning, at = focused[0], focused[1][0] if start is None else start
            gap, segment = pruning.gap_before(at), pruning.node_at((at, at + 1))
            if gap and segment.start < at:
                self._apply("Split", segment.span, partial(tree_edits.split, gap=gap), (at, segment.end))
            else:
                self._editor.session.said.emit("First go to a word within a segment, with Left or Right.")

    def join(self, direction: int) -> None:
        refusal = f"No segment comes {'after' if direction > 0 else 'before'} it in this sentence."
        self._change("Join", partial(tree_edits.join, direction=direction), refusal)

    def swap(self) -> None:
        self._change("Swap", tree_edits.swap, "Choose one part of the sentence.")

    def reattach(self, direction: int) -> None:
        self._change("Attach", partial(tree_edits.reattach, direction=direction), "It has no other place.")

    def attach(self, host: Span) -> None:
        self._change("Attach", partial(tree_edits.attach, host=host), "It is attached there already.")

    def climb(self, *, up: bool) -> None:
        """To the node around the focus, or to a node's first nucleus."""
        if focused := self._focused():
            pruning, span = focused
            node = pruning.node_at(span)
            if up and node.span == span:
                node = tree_edits.lineage(pruning.tree, span)[-2:][0]
            elif not up:
                node = next((child for child in node.children if child.role == "N"), node)
            self._editor.focus_place(((), (node.span,)))


def tree_handlers(editor: Editor, selector: Selector) -> Handlers:
    commands = TreeCommands(editor)

    def step_word(direction: int) -> None:
        """From a node, the caret goes in among its words, since that is where it would be split."""
        if item := editor.focus.item:
            edge = item.start if direction > 0 else item.end - 1
            if (word := editor.sheet.snap(edge, edge + 1)) and word != item.span:
                editor.select((word,))
                return
        selector.step_word(direction)

    return {
        "accept": lambda: editor.accept() if editor.focus.item else editor.confirm_sentence(),
        "split_segment": commands.split,
        "join_previous": partial(commands.join, -1),
        "join_next": partial(commands.join, 1),
        "swap_nuclearity": commands.swap,
        "attach_back": partial(commands.reattach, -1),
        "attach_on": partial(commands.reattach, 1),
        "grow": partial(commands.climb, up=True),
        "shrink": partial(commands.climb, up=False),
        "next_word": partial(step_word, 1),
        "previous_word": partial(step_word, -1),
    }
