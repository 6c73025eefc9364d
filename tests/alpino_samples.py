"""Sentences for the Alpino tests, in a short notation, and trees as brackets."""

from hypothesis import strategies as st

from annotator.core.documents import Document
from annotator.core.items import Item, new_id
from annotator.core.sentences import ROOT, Sentence, Token

TAGS = {
    "n": ("NOUN", "N|soort|ev|basis|zijd|stan"),
    "name": ("PROPN", "SPEC|deeleigen"),
    "lid": ("DET", "LID|bep|stan|rest"),
    "pron": ("PRON", "VNW|pers|pron|nomin|vol|3v|ev|fem"),
    "betr": ("PRON", "VNW|betr|pron|stan|vol|persoon|getal"),
    "waar": ("ADV", "VNW|vb|adv-pron|obl|vol|3o|getal"),
    "pv": ("VERB", "WW|pv|verl|ev"),
    "inf": ("VERB", "WW|inf|vrij|zonder"),
    "vd": ("VERB", "WW|vd|vrij|zonder"),
    "vz": ("ADP", "VZ|init"),
    "fin": ("ADP", "VZ|fin"),
    "adj": ("ADJ", "ADJ|vrij|basis|zonder"),
    "bw": ("ADV", "BW"),
    "en": ("CCONJ", "VG|neven"),
    "dat": ("SCONJ", "VG|onder"),
    "let": ("PUNCT", "LET"),
}


def document(*sentences, id="d", lang="nl", **fields):
    """Each word is form[=lemma]/tag/head/relation, with heads counted from 1."""
    made, text = [], ""
    for words in sentences:
        tokens = []
        for word in words.split():
            spelling, tag, head, rel = word.split("/")
            form, _, lemma = spelling.partition("=")
            upos, xpos = TAGS.get(tag, ("VERB" if tag.startswith("V") else "", tag))
            start = len(text)
            tokens.append(
                Token(start, start + len(form), form, lemma or form, upos, xpos, "", int(head) - 1, rel)
            )
            text += form + " "
        made.append(Sentence(tokens))
    return Document(id=id, text=text, lang=lang, sentences=made, **fields)


def item(doc, label, *phrases, parent=None, **fields):
    fragments = tuple((doc.text.index(phrase), doc.text.index(phrase) + len(phrase)) for phrase in phrases)
    return Item(id=new_id(), fragments=fragments, label=label, parent=parent.id if parent else "", **fields)


def brackets(node):
    name = node.get("rel") + (f"#{node.get('index')}" if node.get("index") else "")
    inner = " ".join(map(brackets, node.iterchildren("node")))
    if node.get("cat") == "top":
        return inner
    if node.get("cat"):
        return f"[{name}/{node.get('cat')} {inner}]"
    return f"{name}:{node.get('word')}" if node.get("word") else name


RELATIONS = (
    "nsubj nsubj:pass csubj obj iobj ccomp xcomp obl obl:arg advmod advcl acl acl:relcl amod nmod det appos "
    "aux aux:pass cop mark case conj conj conj cc flat fixed compound compound:prt parataxis orphan expl "
    "punct discourse root odd "
)
FORMS = st.sampled_from(["te", "om", "zijn", "wat", "dan", "er", "a b", "||", "<&>", "\x0b", "😀", ","])


@st.composite
def odd_documents(draw, most_sentences=1):
    """Any acyclic trees, over any words."""
    tags = st.sampled_from([*TAGS.values(), ("", ""), ("VERB", ""), ("AUX", "MD"), ("?", "N|x(")])
    text, sentences = draw(st.sampled_from(["", "\n "])), []
    for _ in range(draw(st.integers(1, most_sentences))):
        order = draw(st.permutations(range(draw(st.integers(1, 9)))))
        tokens = []
        for index in range(len(order)):
            head = draw(st.sampled_from([*order[: order.index(index)], ROOT]))
            form, rel = draw(FORMS), draw(st.sampled_from(RELATIONS.split(" ")))
            deps = draw(st.sampled_from(["", "", "1:obj|2:nsubj|3:amod|4:det", "2.1:nsubj|x"]))
            tokens.append(Token(len(text), len(text) + len(form), form, "", *draw(tags), "", head, rel, deps))
            text += form + draw(st.sampled_from([" ", "", "\r\n"]))
        sentences.append(Sentence(tokens))
    return Document(id="odd", text=text, lang=draw(st.sampled_from(["nl", "en"])), sentences=sentences)
