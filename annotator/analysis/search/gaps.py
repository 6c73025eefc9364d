"""What a search or an overview could not see, so that it is never incomplete without saying so."""

from annotator.analysis.search.blocks import Block
from annotator.analysis.search.index import Index
from annotator.core.schema import builtin_layers
from annotator.core.spans import covers
from annotator.core.wording import counted
from annotator.store import cache
from annotator.store.models import active_model


class Gaps:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.unparsed: dict[str, list[int]] = {}
        """By document, the passages."""
        self.unsuggested: dict[str, dict[str, list[int]]] = {}
        """By layer and document, the unreviewed passages whose suggestions are missing or out of date."""
        self.without_lemma = 0
        self.is_cut_short = False
        self._fresh: dict[tuple[str, str], tuple[str, ...]] = {}

    @property
    def can_be_filled(self) -> bool:
        return bool(self.unparsed or self.unsuggested)

    def note_parses(self, block: Block, *, needs_lemmas: bool = False) -> None:
        tokens = self._index.tokens(block)
        if tokens.unparsed:
            self.unparsed.setdefault(block.source.entry.uid, []).extend(tokens.unparsed)
        elif needs_lemmas and "" in tokens.lemmas.distinct:
            self.without_lemma += tokens.lemmas.values.count("")

    def fresh_stamps(self, layer: str, lang: str) -> tuple[str, ...]:
        """None at all for a layer without a model."""
        if (layer, lang) not in self._fresh:
            model = active_model(self._index.project, layer, lang)
            has_model = model or layer in builtin_layers()
            self._fresh[layer, lang] = (cache.stamp(lang, model), cache.IMPORTED) if has_model else ()
        return self._fresh[layer, lang]

    def note_suggestions(self, block: Block, layer: str, person: str | None) -> None:
        source = block.source
        if fresh := self.fresh_stamps(layer, source.entry.lang):
            stamps = zip(block.passages, self._index.stamps(block, layer), strict=True)
            if due := [index for index, stamp in stamps if stamp not in fresh]:
                reviewed = self._index.reviewed_by(source, layer, person)
                if due := [index for index in due if not covers(reviewed, source.passages[index])]:
                    self.unsuggested.setdefault(layer, {}).setdefault(source.entry.uid, []).extend(due)

    def messages(self) -> list[str]:
        said = ["The search stopped at a million hits. Narrow it."] if self.is_cut_short else []
        total = sum(len(source.passages) for source in self._index.sources.values())
        if unparsed := sum(map(len, self.unparsed.values())):
            said.append(f"Not parsed yet: {unparsed:,} of {counted(total, 'paragraph')}.")
        if self.unsuggested:
            due = {(uid, at) for each in self.unsuggested.values() for uid in each for at in each[uid]}
            said.append(
                f"Suggestions are missing or out of date in {len(due):,} of {counted(total, 'paragraph')} "
                f"({', '.join(self.unsuggested)})."
            )
        if self.without_lemma:
            said.append(f"Imported without a lemma: {counted(self.without_lemma, 'word')}.")
        return said
