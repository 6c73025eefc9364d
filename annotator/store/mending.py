"""Changes to a document's text, tokens and sentence breaks. Each is one command, and holds for everyone."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from annotator.core.errors import AnnotatorError
from annotator.core.items import Item
from annotator.core.mends import Mend, Revision, differences, in_whole_words, words_at
from annotator.core.recutting import bare, joined, only, recut, still_true
from annotator.core.sentences import Sentence, Token
from annotator.core.spans import Span, overlaps, trimmed
from annotator.core.wording import counted, quoted
from annotator.core.words import one_character_a_letter, rough_words
from annotator.store.filing import LONGEST_SENTENCE, Change
from annotator.store.history import Command
from annotator.store.revisions import mend_id, tree_id
from annotator.store.sheet import Sheet

LONGEST_MEND = 50_000


class NotParsedError(AnnotatorError):
    """Tokens and sentences cannot be changed before the parser has found them."""


class Mended(NamedTuple):
    title: str
    span: Span
    """Where the result lies, in the text as it now reads."""
    flagged: int = 0
    """Annotations in its passages whose words it changed."""
    hidden: int = 0
    """Those whose words it deleted."""
    astride: int = 0
    """Those that now begin or end within the token, or run across the sentence break."""

    def summary(self) -> str:
        counts = {"flagged": self.flagged, "hidden with the words": self.hidden, "out of step": self.astride}
        remarks = [f"{counted(count, 'annotation')} {what}" for what, count in counts.items() if count]
        return f"{self.title}{': ' if remarks else ''}{', '.join(remarks)}."


def described(mend: Mend) -> str:
    if not (mend.old + mend.new).strip():
        return "Change the spacing"
    if mend.old.strip() and mend.new.strip():
        return f"Change {quoted(mend.old)} to {quoted(mend.new)}"
    return f"Delete {quoted(mend.old)}" if mend.old.strip() else f"Insert {quoted(mend.new)}"


def _require_within(sheet: Sheet, start: int, end: int) -> None:
    if not 0 <= start <= end <= len(sheet.text):
        raise AnnotatorError(
            f"{start} to {end} is no stretch of “{sheet.entry.name}”, which has {len(sheet.text):,} "
            "characters. Offsets count code points from 0, end exclusive."
        )
    if sheet.project.editions.revision(sheet.entry.uid) != sheet.entry.revision:
        raise AnnotatorError(f"“{sheet.entry.name}” has just been mended elsewhere. Look again, and retry.")


def _annotations(sheet: Sheet, within: Span) -> dict[str, Item]:
    """Those of everyone whom this person may see."""
    project, uid = sheet.project, sheet.entry.uid
    return {
        item.id: item
        for layer in {layer for layer, _ in project.contributions(uid)}
        for item in project.items(uid, layer, sheet.annotator if sheet.is_blind else None, within)
        if item.status == "accepted" and item.fragments
    }


def _passages_around(sheet: Sheet, span: Span) -> Span:
    return sheet.reach(sheet.passage_at(span[0]))[0], sheet.reach(sheet.passage_at(span[1]))[1]


def change_text(sheet: Sheet, span: Span, words: str) -> Mended | None:
    """None if nothing differs. The sheet is out of date afterwards."""
    if span[1] - span[0] > LONGEST_MEND or len(words) > LONGEST_MEND:
        raise AnnotatorError(f"A mend can have {LONGEST_MEND:,} characters. Import a longer text instead.")
    if any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in words):
        raise AnnotatorError("The new words hold a character that no text can have. Type them again.")
    project, uid, text, (start, end) = sheet.project, sheet.entry.uid, sheet.text, span
    with project.db.transaction():
        _require_within(sheet, start, end)
        start, old, words = in_whole_words(text, span, words)
        end = start + len(old)
        if not (edits := differences(old, words, start)):
            return None
        if not words.strip() and text.strip() == old.strip():
            raise AnnotatorError("That would leave no text. Remove the document instead.")
        edition = project.editions.present(uid)
        near, original = edition.mends.back.near(start, end), project.editions.original(uid)[0]
        before = after = Revision(edition.mends.mends[near])
        for edit in reversed(edits):
            after = after.then(edit._replace(start=edit.start - edition.mends.growth[near.start]), original)
        done = Revision(edits)
        whole = Mend(edits[0].start, text[edits[0].start : edits[-1].end], "")
        whole = whole._replace(new=done.applied(whole.old, whole.start))
        return _commit(sheet, before, after, whole, described(whole))


def restore(sheet: Sheet, mend: Mend) -> Mended:
    """Bring back the original words in place of one of the document's mends, whoever made it."""
    with sheet.project.db.transaction():
        _require_within(sheet, 0, 0)
        mends = sheet.project.editions.present(sheet.entry.uid).mends
        if mend not in mends.mends:
            raise AnnotatorError(f"“{sheet.entry.name}” no longer has that mend. List its mends again.")
        back = mends.back.mends[mends.mends.index(mend)]
        title = f"Restore {quoted(mend.old)}" if mend.old.strip() else described(back)
        return _commit(sheet, Revision([mend]), Revision(), back, title)


def _commit(sheet: Sheet, before: Revision, after: Revision, edit: Mend, title: str) -> Mended:
    uid, span = sheet.entry.uid, (edit.start, edit.start + len(edit.new))
    around = _passages_around(sheet, (edit.start, edit.end))
    earlier = _annotations(sheet, around)
    changes = [
        Change(mend_id(uid, mend), "mend", uid, mend if mend in after.mends else None, "", mend.start)
        for mend in sorted(set(before.mends) ^ set(after.mends))
    ]
    place = words_at(Revision([edit]).applied(sheet.text), span)
    command = Command(title, uid, "", ((), (place,)), recuts="mend")
    sheet.project.history.commit(sheet.annotator, command, changes)
    later = _annotations(sheet, (around[0], around[1] + len(edit.new) - len(edit.old)))
    flagged = sum(item.mended and item.start <= span[1] and span[0] <= item.end for item in later.values())
    return Mended(title, place, flagged, len(earlier.keys() - later.keys()))


def _sentences(sheet: Sheet, span: Span) -> list[Sentence]:
    """Those that the stretch touches. The parser must have seen both its ends."""
    _require_within(sheet, *span)
    start, end = trimmed(sheet.text, span)
    if start == end:
        raise AnnotatorError(f"There is no word at {span[0]}. Give a place within one.")
    passages = range(sheet.passage_at(start), sheet.passage_at(end - 1) + 1)
    found = [each for index in passages for each in sheet.cut(index) if overlaps(each.span, (start, end))]
    edges = [start, *(edge for each in found for edge in each.span), end]
    if any(sheet.text[first:last].strip() for first, last in zip(edges[::2], edges[1::2], strict=True)):
        raise NotParsedError("This sentence has yet to be parsed. Try again in a moment.")
    return found


def _rewrite(
    sheet: Sheet,
    old: Sequence[Sentence],
    cut: Callable[[list[Token]], list[list[Token]]],
    title: str,
    span: Span,
) -> None:
    """What people made or brought of a tree stays. The parser's own is made again over the new tokens."""
    entry = sheet.entry
    given = {each.start: each for each in sheet.project.trees(entry.uid, (old[0].start, old[-1].end))}
    is_given = any(each.source in ("imported", "corrected") for each in old)
    if is_given and any(each.lacks_tree() for each in old):
        raise NotParsedError("This sentence has yet to be parsed. Try again in a moment.")
    if not is_given:
        old = [given.get(each.start) or Sentence(bare(each.tokens)) for each in old]
    original = still_true(old[0].original)
    new = [Sentence(tokens, "corrected" if is_given else "tokens", original) for tokens in cut(joined(old))]
    # Those that go come first, while they can still be found by where they start.
    trees: dict[int, Sentence | None] = dict.fromkeys(reversed(given)) | {each.start: each for each in new}
    changes = [
        Change(tree_id(entry.uid, start), "tree", entry.uid, tree, "", start, entry.revision)
        for start, tree in trees.items()
    ]
    sheet.project.history.commit(
        sheet.annotator, Command(title, entry.uid, "", ((), (span,)), recuts="tree"), changes
    )
    sheet.forget()


def _retokenise(sheet: Sheet, old: Sequence[Sentence], spans: Sequence[Span], title: str) -> Mended:
    whole = spans[0][0], spans[-1][1]

    def cut(tokens: list[Token]) -> list[list[Token]]:
        inside = [at for at, token in enumerate(tokens) if overlaps((token.start, token.end), whole)]
        return [recut(tokens, inside[0], inside[-1] + 1, spans, sheet.text)]

    items = _annotations(sheet, _passages_around(sheet, whole)).values()
    _rewrite(sheet, old, cut, title, spans[0])
    edges = [{edge for fragment in item.fragments for edge in fragment} for item in items]
    astride = sum(any(start < edge < end for edge in own for start, end in spans) for own in edges)
    return Mended(title, spans[0], astride=astride)


def tokens_in(sheet: Sheet, span: Span) -> list[Span]:
    spans = ((token.start, token.end) for each in _sentences(sheet, span) for token in each.tokens)
    return [token for token in dict.fromkeys(spans) if overlaps(token, span)]


def split_tokens(sheet: Sheet, span: Span, positions: Sequence[int]) -> Mended | None:
    """The tokens that `span` touches become those between these positions. None if they already are."""
    old, text = tokens_in(sheet, span), sheet.text
    start, end = old[0][0], old[-1][1]
    letters = set(one_character_a_letter(text[start:end])[1])
    if stray := [position for position in positions if position - start not in letters]:
        raise AnnotatorError(
            f"{quoted(text[start:end])} cannot be split at {stray[0]}: that is not between two letters."
        )
    pieces = (trimmed(text, piece) for piece in pairwise(sorted({start, *positions, end})))
    if (new := [(first, last) for first, last in pieces if first < last]) == old:
        return None
    words = " ".join(text[first:last] for first, last in new)
    title = f"Make {quoted(words)} {'one token' if len(new) == 1 else counted(len(new), 'token')}"
    return _retokenise(sheet, _sentences(sheet, (start, end)), new, title)


def merge_tokens(sheet: Sheet, span: Span) -> Mended | None:
    """If they lie in several sentences, those become one too."""
    return split_tokens(sheet, span, ())


def split_sentence(sheet: Sheet, position: int) -> Mended | None:
    """A sentence starts with the token at `position`. None if one does already."""
    (sentence,) = _sentences(sheet, (position, position + 1))
    at = next((at for at, token in enumerate(sentence.tokens) if token.end > position), 0)
    if not at:
        return None
    first = sentence.tokens[at]
    items = _annotations(sheet, _passages_around(sheet, sentence.span))
    title, span = f"Start a sentence at {quoted(first.form)}", (first.start, first.end)
    halves = range(at), range(at, len(sentence.tokens))
    _rewrite(sheet, [sentence], lambda tokens: [only(tokens, half) for half in halves], title, span)
    extents = (
        (min(item.start, holder.start), max(item.end, holder.end))
        for item in items.values()
        if (holder := items.get(item.parent, item))
    )
    astride = sum(sentence.start <= start < first.start < end <= sentence.end for start, end in extents)
    return Mended(title, span, astride=astride)


def join_sentences(sheet: Sheet, span: Span) -> Mended | None:
    """Those that `span` touches or, if that is one, it and the one before. None if it is the first."""
    old = _sentences(sheet, span)
    if len(old) == 1:
        end = old[0].start
        while end and not rough_words(sheet.text[end - 1], 0):
            end -= 1
        if not end:
            return None
        old = _sentences(sheet, (end - 1, old[0].end))
    if old[-1].end - old[0].start > LONGEST_SENTENCE:
        raise AnnotatorError(f"A sentence can have {LONGEST_SENTENCE:,} characters. Join fewer.")
    first = old[1].tokens[0]
    title, seam = f"Join the sentences at {quoted(first.form)}", (first.start, first.end)
    _rewrite(sheet, old, lambda tokens: [tokens], title, seam)
    return Mended(title, seam)
