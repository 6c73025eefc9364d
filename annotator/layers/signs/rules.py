"""A sign's class, read off a tree in Universal Dependencies.

On treebank trees this yields training data; on the parser's it is one of the model's features.
"""

from annotator.core.sentences import ROOT
from annotator.layers.signs.finder import CONJUNCTIONS, MARKS, SUBORDINATORS, Sign
from annotator.layers.signs.outline import NOTHING, Outline

_SPEECH = """
add admit announce answer ask beg begin call claim comment continue cry declare demand exclaim explain growl
inquire insist laugh murmur mutter observe plead recall remark repeat reply retort say scream shout sigh
snap state suggest tell think warn whisper write yell
aldus afvragen antwoorden betogen benadrukken beweren denken fluisteren klagen lachen melden menen mompelen
opmerken roepen schreeuwen schrijven stellen verklaren vertellen vervolgen vinden vragen waarschuwen zeggen
zuchten
"""
SPEECH_VERBS = frozenset(_SPEECH.split())
_CLAUSES = frozenset(("acl", "advcl", "ccomp", "csubj", "parataxis"))
_DETACHABLE = _CLAUSES | {"appos", "obl", "nmod", "advmod", "discourse", "vocative", "dislocated", "dep"}
_MODIFIERS = frozenset(("amod", "compound", "nummod", "nmod", "acl", "flat", "appos"))
_BARE = frozenset(("cc", "conj", "punct"))
_TAGS = frozenset(("nietwaar", "toch", "hè", "right"))
_CAUSAL = frozenset(("for", "want"))
_AND_SO_ON = frozenset(("etc", "etc.", "enz", "enz.", "enzovoort"))
_EXCLAMATIONS = frozenset(
    ("well", "why", "yes", "no", "goed", "nou", "ja", "nee", "kom", "kijk", "ach", "oh")
)
_BETWEEN = frozenset(("between", "tussen"))


def classify(outline: Outline, sign: Sign, lang: str) -> str:
    if sign.word in CONJUNCTIONS[lang]:
        return _conjunction(outline, sign)
    if sign.word and _subordinates(outline, sign.last, lang):
        return "SSEV"
    # A mark before a demonstrative still bounds something.
    return _mark(outline, sign.first, lang) if sign.mark else "SPECIAL"


def second_conjunct(outline: Outline, index: int) -> int:
    """The conjunct that the conjunction or mark at `index` introduces, if any."""
    head = outline.tokens[index].head
    if outline.rels[index] == "cc" and head > index and outline.rels[head] == "conj":
        return head
    for phrase in outline.starting_at(outline.word_after(index)):
        if outline.rels[phrase] == "conj" and outline.tokens[phrase].head < index:
            return phrase
    return NOTHING


def first_conjunct(outline: Outline, second: int) -> int:
    head = outline.tokens[second].head
    sisters = [child for child in outline.children[head] if child < second and outline.rels[child] == "conj"]
    return sisters[-1] if sisters else head


def _subordinates(outline: Outline, index: int, lang: str) -> bool:
    token, word, rel = outline.tokens[index], outline.words[index], outline.rels[index]
    if lang == "nl":
        if token.xpos.startswith(("VNW|betr", "VNW|vb", "VG|onder")) or rel == "mark":
            return True
        return word not in ("dat", "die", "toen") and not token.xpos.startswith(("VNW", "ADJ", "N|"))
    if word == "that":
        return token.xpos in ("IN", "WDT") or rel == "mark"
    return token.upos != "NOUN"


def _conjunction(outline: Outline, sign: Sign) -> str:
    token = outline.tokens[sign.last]
    if outline.word_before(sign.last) == NOTHING:
        return "CEV"
    second = second_conjunct(outline, sign.last)
    if outline.rels[sign.last] == "mark":
        return "SSEV"
    if outline.rels[sign.last] in ("fixed", "flat"):
        return "COMBINATORY"
    if token.upos != "CCONJ" and outline.rels[sign.last] != "cc":
        return "SPECIAL"
    if second != NOTHING:
        return _coordination(outline, second, sign.first)
    if token.head > sign.last:
        return {"EV": "CEV", "V": "CMV1", "Q": "CLQ"}.get(outline.category(token.head), "CMN1")
    return "CMX"


def _coordination(outline: Outline, second: int, at: int) -> str:
    tokens, first = outline.tokens, first_conjunct(outline, second)
    head = tokens[second].head
    one, other = outline.category(first), outline.category(second)
    rels = outline.child_rels(second) - _BARE
    if at and len(before := outline.words[at - 1]) > 1 and before[-1] == "-" != before[-2]:
        return "CPA"
    if "orphan" in rels:
        return "CMV2" if "case" in rels or not outline.has_subject(head) else "CXE"
    if other == "EV":
        return "CEV"
    if other == "V":
        if one == "A" and not rels:
            return "CLA"
        ahead = any(child < second and outline.rels[child] not in _BARE for child in outline.children[second])
        return "CLV" if first == at - 1 and not ahead and tokens[first].upos == "VERB" else "CMV1"
    if any(outline.words[child] in _BETWEEN for child in outline.children[head]):
        return "COMBINATORY"
    is_verb = tokens[first].upos == "VERB" and outline.is_finite(first)
    if (is_verb and other != "A") or (other == "P" and tokens[first].upos == "ADJ" and one != "P"):
        return "CMX"
    if other == "P":
        return "CLP" if tokens[second].upos in ("ADP", "SCONJ") or tokens[first].upos == "ADP" else "CMP"
    if other in ("A", "Adv") and "det" not in rels:
        is_modified = rels or any(
            outline.rels[child] in ("advmod", "obl") and child < at and outline.category(first) == other
            for child in outline.children[first]
        )
        return {"A": ("CLA", "CMA1"), "Adv": ("CLAdv", "CMAdv")}[other][bool(is_modified)]
    if other == "Q" and tokens[first].upos == "NUM" and "det" not in rels:
        return "CLQ"
    return _nominal_coordination(outline, first, second)


def _nominal_coordination(outline: Outline, first: int, second: int) -> str:
    one, other = outline.tokens[first], outline.tokens[second]
    rels = outline.child_rels(second)
    if "det" in rels and (one.upos, other.upos) in (("NOUN", "ADJ"), ("ADJ", "NOUN")):
        return "CMN2" if other.upos == "ADJ" else "CMN4" if "det" in outline.child_rels(first) else "CMN1"
    if other.upos != "NOUN" or "det" in rels or _is_determined(outline, second):
        return "CMN1"
    if _MODIFIERS.isdisjoint(rels):
        return "CLN" if outline.word_before(outline.left[second] - 1) <= first + 1 else "CMN1"
    is_shared = _is_determined(outline, other.head) and outline.tokens[other.head].upos == "NOUN"
    return "CIN" if is_shared and "amod" in rels & outline.child_rels(first) else "CMN1"


def _is_determined(outline: Outline, index: int) -> bool:
    return any(outline.tokens[child].rel in ("det", "nmod:poss") for child in outline.children[index])


def _mark(outline: Outline, index: int, lang: str) -> str:
    before, after, mark = outline.word_before(index), outline.word_after(index), outline.words[index]
    if before == NOTHING:
        return "SPECIAL"
    if quotation := _quotation(outline, index, before, after):
        return quotation
    if after == NOTHING:
        return {":": "SSCM", ";": "CEV"}.get(mark, "SPECIAL")
    if outline.words[before] in CONJUNCTIONS[lang]:
        inserted = [phrase for phrase in outline.starting_at(after) if outline.tokens[phrase].head > phrase]
        is_inserted = inserted and outline.rels[inserted[-1]] in _DETACHABLE
        return _boundary(outline, "SS", inserted[-1]) if is_inserted else "SSEV"
    if outline.words[after] in _AND_SO_ON:
        return "CLN"
    second = second_conjunct(outline, after if outline.rels[after] == "cc" else index)
    if second != NOTHING:
        return "SSEV" if outline.words[after] in _CAUSAL else _coordination(outline, second, index)
    return _between_phrases(outline, index, before, after, lang)


def _between_phrases(outline: Outline, index: int, before: int, after: int, lang: str) -> str:
    """Whether a mark closes what comes before it or opens what follows."""
    tokens, rels = outline.tokens, outline.rels
    ending = [
        phrase
        for phrase in outline.ending_at(before)
        if rels[phrase] in _DETACHABLE or (tokens[phrase].head > index and outline.category(phrase) == "EV")
    ]
    starting = outline.starting_at(after)
    opened = starting[-1] if starting and tokens[starting[-1]].head != ROOT else NOTHING
    if opened != NOTHING and _is_tag_question(outline, opened):
        return "STQ"
    for phrase in reversed(ending) if outline.words[index] == "," else ():
        head = tokens[phrase].head
        is_reported = rels[phrase] in ("ccomp", "parataxis") and outline.category(phrase) in ("EV", "V")
        if is_reported and head > index and tokens[head].lemma in SPEECH_VERBS:
            return "SSEV"
        if _is_set_off(outline, phrase, lang):
            return _boundary(outline, "ES", phrase)
    if opened != NOTHING and rels[opened] == "amod" == rels[before]:
        return "CLA"
    if opened != NOTHING and (tokens[opened].head < index or rels[opened] in _DETACHABLE):
        if rels[opened] == "parataxis" and outline.category(opened) == "EV":
            return "SSEV" if tokens[opened].head > index or _is_reporting(outline, opened) else "CEV"
        return _boundary(outline, "SS", opened)
    return _boundary(outline, "ES", ending[-1]) if ending else "SPECIAL"


def _quotation(outline: Outline, index: int, before: int, after: int) -> str:
    """The class of a mark between direct speech and the clause that reports it."""
    end = len(outline.tokens) if after == NOTHING else after
    quotes = [quote for quote in outline.quotes if before < quote < end]
    if not quotes:
        return ""
    if (
        after != NOTHING
        and quotes[-1] == after - 1
        and outline.tokens[after - 1].end == outline.tokens[after].start
    ):
        reports = outline.words[index] == ":" or any(
            token.lemma in SPEECH_VERBS for token in outline.tokens[max(0, index - 8) : index]
        )
        return "SSCM" if reports else ""
    following = outline.tokens[end : end + 6]
    if any(token.lemma in SPEECH_VERBS for token in following):
        return "ESCM"
    phrases = outline.ending_at(before)
    return "ESCM" if phrases and outline.category(phrases[-1]) == "EV" and following else ""


def _is_reporting(outline: Outline, clause: int) -> bool:
    if outline.words[outline.left[clause]] in ("zo", "aldus"):
        return True
    is_complete = outline.child_rels(clause) & {"ccomp", "xcomp", "obj"}
    return outline.tokens[clause].lemma in SPEECH_VERBS and not is_complete


def _is_tag_question(outline: Outline, phrase: int) -> bool:
    first, last = outline.left[phrase], outline.right[phrase]
    if outline.words[last + 1 : last + 2] != ["?"] or last - first > 2:
        return False
    kinds = [token.upos for token in outline.tokens[first : last + 1]]
    return (kinds[0] == "AUX" and "PRON" in kinds) or (first == last and outline.words[first] in _TAGS)


def _is_set_off(outline: Outline, phrase: int, lang: str) -> bool:
    """Whether a phrase stands at the front of its clause, or was opened by a sign and interrupts it."""
    first, head = outline.left[phrase], outline.tokens[phrase].head
    if head > phrase:
        return True
    is_marked = not MARKS.isdisjoint(outline.words[outline.word_before(first) + 1 : first])
    if not is_marked and outline.words[first] not in SUBORDINATORS[lang]:
        return False
    after = outline.word_after(outline.right[phrase])
    following = outline.starting_at(after)
    if following and outline.tokens[following[-1]].head < after:
        rel = outline.rels[following[-1]]
        if rel in ("parataxis", "advcl") or (rel in ("appos", "acl") and not is_marked):
            return False
    return True


def _boundary(outline: Outline, side: str, phrase: int) -> str:
    category, rel = outline.category(phrase), outline.rels[phrase]
    if rel in ("discourse", "vocative") or category == "I" or _is_exclamation(outline, phrase):
        return f"{side}MI"
    if category == "EV" or (category == "V" and outline.is_finite(phrase)):
        return f"{side}EV"
    if category == "Q":
        is_short = len(outline.words[phrase]) < 3 and outline.left[phrase] == outline.right[phrase]
        is_age = is_short and outline.tokens[outline.tokens[phrase].head].upos == "PROPN"
        return f"{side}MA" if is_age else f"{side}MN"
    if category == "A" and rel == "advmod":
        return f"{side}MAdv"
    return f"{side}M{category}"


def _is_exclamation(outline: Outline, phrase: int) -> bool:
    return outline.words[phrase] in _EXCLAMATIONS and outline.left[phrase] == outline.right[phrase]
