"""A text's 87 features, from its trees, its chains and its roles."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from math import exp, expm1, log
from statistics import fmean

from annotator.analysis.readability.catalogue import CONNECTIVES, FEATURES, GROUPS, WORD_CLASSES
from annotator.analysis.readability.counts import Counts
from annotator.analysis.readability.formulas import Measures, classical
from annotator.analysis.readability.frequencies import Reference, spelling
from annotator.analysis.readability.tallies import CLASSES, CONTENT, added, sentence_tally, words_of
from annotator.core.chains import clusters
from annotator.core.documents import Document, deal
from annotator.core.items import Item
from annotator.core.passages import find_passages
from annotator.core.sentences import Sentence

_REFERENCE_WORDS, _DOCUMENT_WORDS = 27_000_000, 500
"""Lists give only shares, so they stand for a corpus of the source's size, in documents of this length."""


class Profile:
    """A text, counted. Sentences without a word are left out."""

    def __init__(
        self, document: Document, sentences: Sequence[Sentence], layers: Mapping[str, list[Item]]
    ) -> None:
        self.lang = lang = document.lang
        worded = [(each, words) for each in sentences if (words := words_of(each.tokens, lang))]
        self.sentences, self.words = [each for each, _ in worded], [words for _, words in worded]
        starts = [each.start for each in self.sentences]
        self.tallies = [
            sentence_tally(each.tokens, words, roles, lang)
            for (each, words), roles in zip(worded, deal(starts, layers.get("roles", [])), strict=True)
        ]
        chains = [chain for chain in clusters(layers.get("coreference", ())) if len(chain) > 1 and starts]
        for mention in (mention for chain in chains for mention in chain[1:]):
            self.tallies[max(0, bisect_left(starts, mention[0][0] + 1) - 1)]["references"] += 1
        self.total = added(self.tallies)
        self.size = int(self.total["words"])
        self.paragraphs = len(find_passages(document.text))
        self.spellings = Counter(word.spelling for words in self.words for word in words)
        token_starts = [token.start for each in sentences for token in each.tokens]
        self._tokens = len(token_starts)
        self._spans, self._wordings = list[int](), list[list[str]]()
        for chain in chains:
            first, last = (bisect_left(token_starts, mention[-1][1]) for mention in (chain[0], chain[-1]))
            self._spans.append(abs(last - first))
            self._wordings.append(
                [spelling(Item(id="", fragments=each).quote(document.text)) for each in chain]
            )

    def features(self, reference: Reference) -> list[float]:
        """In the order of the catalogue. The text must have a word."""
        total, size, sentences = self.total, self.size, len(self.sentences)
        content = sum(total[upos] for upos in (*CONTENT, "PROPN")) / size
        found = {
            "word_length": total["letters"] / size,
            "sentence_length": size / sentences,
            "long_words": total["long_words"] / size,
            "polysyllables": 100 * total["polysyllables"] / size,
            "content_words": content,
            "function_words": 1 - content,
            **{name: total[name] / sentences for name in (*GROUPS["deepsynt"], *GROUPS["srl"])},
            "subordinators": total["SCONJ"] / sentences,
            **self._lexical(reference),
            **dict(self._word_classes()),
            **self._entities(),
            **self._chains(),
        }
        for kind in ("connectives", *CONNECTIVES):
            found[f"{kind}_per_word"], found[f"{kind}_per_sentence"] = (
                total[kind] / size,
                total[kind] / sentences,
            )
        return [found[name] for name in FEATURES]

    def formulas(self, reference: Reference) -> dict[str, float]:
        total, size, easy = self.total, self.size, reference.easy
        unfamiliar = sum(
            not (word.spelling in easy or word.lemma in easy or word.upos == "NUM")
            for words in self.words
            for word in words
        )
        counted = (total["letters"], total["polysyllables"], total["seven letters"], len(self.spellings))
        per_word = Measures(*(count / size for count in (*counted, self._frequent(reference), unfamiliar)))
        return classical(Counts(len(self.sentences), size, int(total["syllables"])), per_word, self.lang)

    def _frequent(self, reference: Reference) -> int:
        return sum(count for word, count in self.spellings.items() if word in reference.frequent)

    def _lexical(self, reference: Reference) -> dict[str, float]:
        size, surprise, tfidf, likelihood = self.size, 0.0, 0.0, 0.0
        for word, count in self.spellings.items():
            share = reference.share(word)
            surprise -= count * log(share)
            # The share of documents that hold a word, if it falls at random.
            tfidf -= count * log(-expm1(-share * _DOCUMENT_WORDS))
            elsewhere = share * _REFERENCE_WORDS
            pooled = (elsewhere + count) / (_REFERENCE_WORDS + size)
            likelihood += 2 * (elsewhere * log(share / pooled) + count * log(count / size / pooled))
        types, perplexity = len(self.spellings), exp(surprise / size)
        return {
            "frequent_words": 100 * self._frequent(reference) / size,
            "type_token_ratio": types / size,
            "perplexity": perplexity,
            "perplexity_per_word": perplexity / size,
            "tfidf": tfidf / types,
            "log_likelihood": likelihood / types,
        }

    def _word_classes(self) -> Iterator[tuple[str, float]]:
        distinct = {(CLASSES.get(word.upos), word.spelling) for words in self.words for word in words}
        types = Counter(name for name, _ in distinct)
        for name in WORD_CLASSES:
            yield f"{name}_share", self.total[name] / self.size
            yield f"{name}_types", types[name] / self.size
            yield f"{name}_type_share", types[name] / len(self.spellings)
            for mean in (f"{name}_sentence_share", f"{name}_sentence_types"):
                yield mean, self.total[mean] / len(self.sentences)

    def _entities(self) -> dict[str, float]:
        """A run of proper nouns is a name; every other noun is a regular entity."""
        names = [
            " ".join(spelling(token.form) for token in run)
            for sentence in self.sentences
            for upos, run in groupby(sentence.tokens, lambda token: token.upos)
            if upos == "PROPN"
        ]
        entities = names + [word.lemma for words in self.words for word in words if word.upos == "NOUN"]
        count, unique, sentences = len(entities), len(set(entities)), len(self.sentences)
        return {
            "entities": count,
            "unique_entities": unique,
            "entities_per_sentence": count / sentences,
            "unique_entities_per_sentence": unique / sentences,
            "names_per_sentence": len(names) / sentences,
            "named_entities": 100 * len(names) / max(count, 1),
            "regular_entities": 100 * (count - len(names)) / max(count, 1),
        }

    def _chains(self) -> dict[str, float]:
        return {
            "numchains": len(self._spans),
            "chainspan": fmean(self._spans or [0]),
            "largespan": sum(2 * span > self._tokens for span in self._spans),
            "corefs": fmean([len(each) for each in self._wordings] or [0]),
            "unicorefs": fmean([len(set(each)) for each in self._wordings] or [0]),
        }
