"""Corrections to a dependency tree that leave it a tree."""

from msgspec.structs import replace

from annotator.core.sentences import ROOT, Sentence, Tree

WORD_CLASSES = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
RELATIONS = """acl acl:relcl advcl advmod amod appos aux aux:pass case cc cc:preconj ccomp compound
compound:prt conj cop csubj csubj:pass dep det det:predet discourse dislocated expl expl:pv fixed flat
goeswith iobj list mark nmod nmod:poss nmod:unmarked nsubj nsubj:pass nummod obj obl obl:agent obl:arg
obl:unmarked orphan parataxis punct reparandum vocative xcomp""".split()  # noqa: SIM905


def with_head(sentence: Sentence, word: int, head: int) -> Sentence:
    """Attach a word elsewhere. If the new head lay under it, that takes the word's old place."""
    tokens = list(sentence.tokens)
    old = tokens[word]
    if head in (word, old.head):
        return sentence
    if head == ROOT:
        top = Tree(tokens).ancestors(word)[-1]
        tokens[top] = replace(tokens[top], head=word, rel=old.rel if old.head == top else "dep")
        tokens[word] = replace(old, head=ROOT, rel="root")
    elif word in Tree(tokens).ancestors(head):
        tokens[word] = replace(old, head=head, rel=tokens[head].rel)
        tokens[head] = replace(tokens[head], head=old.head, rel=old.rel)
    else:
        tokens[word] = replace(old, head=head, rel="dep" if old.head == ROOT else old.rel)
    return replace(sentence, tokens=tokens)


def with_field(sentence: Sentence, word: int, field: str, value: str) -> Sentence:
    """Change `rel`, `upos`, `xpos` or `lemma`. Finer tags that were derived from the old value go with it."""
    tokens = list(sentence.tokens)
    if getattr(tokens[word], field) == value:
        return sentence
    stale = {"upos": ("xpos", "feats"), "xpos": ("feats",)}.get(field, ())
    tokens[word] = replace(tokens[word], **dict.fromkeys(stale, "") | {field: value})
    return replace(sentence, tokens=tokens)
