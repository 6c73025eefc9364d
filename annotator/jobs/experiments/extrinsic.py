"""The extrinsic test of Evans (2020): does a layer's model do better on simplified text?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import chain, tee
from typing import NamedTuple

import msgspec
import numpy as np

from annotator.analysis.rewrites.pairs import Pair, project_options
from annotator.analysis.rewrites.provenance import NONE, Claim, Form, Twins, is_simplified
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, Place, with_status
from annotator.core.languages import LANGUAGES
from annotator.core.progress import Progress, stage
from annotator.core.schema import Layer
from annotator.core.spans import covers
from annotator.core.wording import counted
from annotator.jobs.experiments.runs import Contrast, Divergence, Side, Tallies
from annotator.jobs.predicting import analysed
from annotator.jobs.rewrites import ready_sheets, standing_pairs
from annotator.learning.experiments.plans import Outcome, Plan
from annotator.learning.experiments.significance import Estimate, f_measure
from annotator.store.project import Entry, Project
from annotator.store.reading import pooled_document

MOST_LISTED = 10_000
_ENOUGH_DOCUMENTS = 10
Claims = dict[Claim, Place]


class Tested(NamedTuple):
    lang: str
    sentences: int
    documents: int
    fingerprint: str
    outcomes: list[Outcome]
    contrast: Contrast
    notes: list[str]


def _claims(twins: Twins, form: Form, items: Sequence[Item], layer: Layer) -> Claims:
    by_id = {item.id: item for item in items}
    return {
        claim: twins.place(form, item, by_id.get(item.parent))
        for claim, item in twins.claims(form, items, layer).items()
        if claim.head in twins.changed or (claim.head == NONE and claim.parent in twins.changed)
    }


def _comparable(twins: Twins, original: Claims, simplified: Claims, gold: Claims) -> list[Claims]:
    """Without what rests on words that only one form has."""
    # A pronoun that stands for a repeated subject has no origin, so its role is left out on every side.
    untraced = {(claim.parent, claim.label) for claim in simplified if claim.head == NONE}
    # A copied predicate takes its argument in pieces: "said [A and B]" becomes "said [A]" and "said [B]".
    wholes: dict[tuple[int, str], list[Place]] = {}
    for claim, place in chain(original.items(), gold.items()):
        if claim.parent != NONE and claim in simplified:
            wholes.setdefault((claim.parent, claim.label), []).append(place)

    def counts(claim: Claim) -> bool:
        key = claim.parent, claim.label
        if claim.head not in twins.kept or (claim.parent != NONE and claim.parent not in twins.kept):
            return False
        if claim.parent != NONE and claim not in simplified:
            # No model could find an argument that now stands in another sentence than its predicate.
            homes = twins.simplified.homes
            if key in untraced or homes[claim.parent].isdisjoint(homes[claim.head]):
                return False
        word = twins.tokens[claim.head]
        is_piece = any(covers(place[1], (word.start, word.end)) for place in wholes.get(key, ()))
        return not is_piece or claim in original or claim in gold

    return [{claim: side[claim] for claim in filter(counts, side)} for side in (original, simplified, gold)]


def _labels(claims: set[Claim]) -> str:
    return " + ".join(sorted(claim.label for claim in claims))


class _Comparison:
    def __init__(self, project: Project, layer: Layer) -> None:
        self._project, self._layer = project, layer
        self.contrast = Contrast()
        self.sentences = self.documents = 0
        self.digest = sha256()
        self._counts: list[tuple[int, list[list[int]]]] = []
        """For each reviewed sentence: its document, and both forms' counts for F1."""

    def add(self, entry: Entry, twins: Twins, found: Sequence[Sequence[Item]]) -> None:
        layer, pooled = self._layer, pooled_document(self._project, entry, [self._layer.name])
        accepted = with_status(pooled.layers.get(layer.name, ()), "accepted")
        forms = twins.original, twins.simplified, twins.source
        raw = [_claims(twins, *each, layer) for each in zip(forms, (*found, accepted), strict=True)]
        sides = _comparable(twins, *raw)
        self.contrast.left_out += len(raw[0].keys() | raw[1].keys()) - len(sides[0].keys() | sides[1].keys())
        dealt: dict[Pair, list[Claims]] = {pair: [{}, {}, {}] for pair in twins.changed.values()}
        for number, side in enumerate(sides):
            for claim, place in side.items():
                dealt[twins.changed[claim.head]][number][claim] = place
        for pair, (original, simplified, gold) in dealt.items():
            is_reviewed = covers(pooled.reviewed.get(layer.name, ()), pair.span)
            self._compare(pair, twins, original, simplified, gold if is_reviewed else None)
            self.digest.update(
                msgspec.json.encode([pair.original, pair.wording, is_reviewed and sorted(gold)])
            )
            if is_reviewed:
                rights = [(len(side.keys() & gold.keys()), len(side)) for side in (original, simplified)]
                self._counts.append(
                    (self.documents, [[right, size, right, len(gold)] for right, size in rights])
                )
        self.sentences, self.documents = self.sentences + len(dealt), self.documents + 1

    def _compare(
        self, pair: Pair, twins: Twins, original: Claims, simplified: Claims, gold: Claims | None
    ) -> None:
        cases: dict[tuple[int, int], list[set[Claim]]] = {}
        for number, side in enumerate((original, simplified, gold or {})):
            for claim in side:
                cases.setdefault(claim[:2], [set(), set(), set()])[number].add(claim)
        for (parent, _), (before, after, wanted) in sorted(cases.items()):
            if not (before or after):
                continue
            tallies = self.contrast.by_label.setdefault(min(wanted or before or after).kind, Tallies())
            if before == after:
                tallies.same += 1
                continue
            right: Side = "unreviewed" if gold is None else "neither"
            if gold is not None and wanted in (before, after):
                right = "original" if wanted == before else "simplified"
            setattr(tallies, right, getattr(tallies, right) + 1)
            if len(self.contrast.cases) < MOST_LISTED:
                place = original[min(before)] if before else simplified[min(after)]
                self.contrast.cases.append(
                    Divergence(
                        document=pair.sheet.entry.uid,
                        name=pair.sheet.entry.name,
                        place=place,
                        words=Item(id="", fragments=place[1]).quote(pair.sheet.text),
                        of=twins.tokens[parent].form if parent != NONE else "",
                        original=_labels(before),
                        simplified=_labels(after),
                        reviewed=_labels(wanted),
                        right=right,
                        wording=" ".join(pair.wording),
                    )
                )

    def outcomes(self, seed: int) -> list[Outcome]:
        """F1 on the changed sentences that were reviewed."""
        if not self._counts:
            return []
        counts = np.array([both for _, both in self._counts], dtype=float)
        documents, groups = np.unique([document for document, _ in self._counts], return_inverse=True)
        groups = groups if len(documents) >= _ENOUGH_DOCUMENTS else np.arange(len(counts))
        before, after = (Estimate(counts[:, side : side + 1], groups, f_measure, seed) for side in (0, 1))
        return [
            Outcome(
                "starter", name, "", 0, len(counts), it.score, it.low, it.high, it.precision, it.recall, gap
            )
            for name, it, gap in (
                ("Original", before, None),
                ("Simplified", after, after.against(before, "Original")),
            )
        ]


def _language(project: Project, layer: Layer) -> str:
    sizes: Counter[tuple[str, bool]] = Counter()
    for entry in project.entries():
        is_worked_on = any(name == layer.name for name, _ in project.contributions(entry.uid))
        sizes[entry.lang, is_worked_on] += len(project.text(entry)[0])
    return max(LANGUAGES, key=lambda lang: (sizes[lang, True], sizes[lang, False]))


def extrinsic_test(project: Project, layer: Layer, plan: Plan, progress: Progress) -> Tested:
    lang, options = plan.lang or _language(project, layer), project_options(project)
    entries = [entry for entry in project.entries() if entry.lang == lang]
    numbers = {entry.uid: number for number, entry in enumerate(entries)}

    def twinned() -> Iterator[tuple[Entry, Twins]]:
        for sheet in ready_sheets(project, entries, "", stage(progress, 0, 0.3)):
            pairs = list(standing_pairs(sheet, options, pools=True))
            if any(map(is_simplified, pairs)):
                yield sheet.entry, Twins(pairs, with_context=layer.shape == "chain")

    def report(message: str = "", share: float = 0) -> None:
        progress("Predicting on both texts", 0.3 + 0.7 * done / len(entries))

    (ahead, behind), comparison, done = tee(twinned()), _Comparison(project, layer), 0
    forms = (form.document(lang) for _, twins in ahead for form in (twins.original, twins.simplified))
    results = (result.suggestions[layer.name] for _, result in analysed(forms, [layer.name], progress=report))
    for (entry, twins), original, simplified in zip(behind, results, results, strict=True):
        comparison.add(entry, twins, (original, simplified))
        done = numbers[entry.uid] + 1
    if not comparison.sentences:
        raise AnnotatorError(
            f"No {LANGUAGES[lang]} sentence in {project.path} is simplified, so there is nothing to compare. "
            "Add texts with longer sentences, or switch on more schemes in the Simplify workspace."
        )
    contrast, notes = comparison.contrast, []
    if contrast.left_out:
        notes.append(
            f"Left out: {counted(contrast.left_out, 'item')} that splitting dropped, added or parted."
        )
    if contrast.total().differing > MOST_LISTED:
        notes.append(f"The first {MOST_LISTED:,} differences are listed; all are counted.")
    fingerprint, outcomes = comparison.digest.hexdigest()[:16], comparison.outcomes(plan.seed)
    return Tested(lang, comparison.sentences, comparison.documents, fingerprint, outcomes, contrast, notes)
