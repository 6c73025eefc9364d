"""UD's word classes and features for the words of an Alpino tree."""

from annotator.syntax.alpino.nodes import Element
from annotator.syntax.alpino.tags import PARTS, split_tag

_BY_POS = {
    "noun": "N(soort)",
    "name": "N(eigen)",
    "verb": "WW()",
    "adj": "ADJ()",
    "adv": "BW()",
    "pp": "BW()",
    "det": "LID()",
    "pron": "VNW()",
    "num": "TW(hoofd)",
    "prep": "VZ(init)",
    "part": "VZ(fin)",
    "vg": "VG(neven)",
    "comp": "VG(onder)",
    "comparative": "VG(onder)",
    "tag": "TSW()",
    "punct": "LET()",
}
_UPOS = {
    **{"n": "NOUN", "ww": "VERB", "adj": "ADJ", "bw": "ADV", "lid": "DET", "tw": "NUM", "vz": "ADP"},
    **{"vg": "SCONJ", "tsw": "INTJ", "let": "PUNCT", "vnw": "PRON", "spec": "X"},
}
_UPOS_BY_PART = {"eigen": "PROPN", "deeleigen": "PROPN", "symb": "SYM", "neven": "CCONJ", "rang": "ADJ"}
_DEGREES = {"basis": "Degree=Pos", "comp": "Degree=Cmp", "sup": "Degree=Sup"}
_NOUN = {
    **{"ev": "Number=Sing", "mv": "Number=Plur"},
    **{"zijd": "Gender=Com", "onz": "Gender=Neut", "genus": "Gender=Com,Neut"},
}
_PRONOUN = {
    **dict.fromkeys(("pers", "pr"), "PronType=Prs"),
    **{"bez": "Poss=Yes|PronType=Prs", "refl": "PronType=Prs|Reflex=Yes", "recip": "PronType=Rcp"},
    **{"aanw": "PronType=Dem", "betr": "PronType=Rel", "vb": "PronType=Int", "onbep": "PronType=Ind"},
    **{"nomin": "Case=Nom", "obl": "Case=Acc", "excl": "PronType=Exc"},
    **{person: f"Person={person[0]}" for person in ("1", "2", "2v", "2b", "3", "3p", "3m", "3v", "3o")},
}
_VERB = {
    **{"pv": "Mood=Ind|VerbForm=Fin", "inf": "VerbForm=Inf", "vd": "VerbForm=Part", "od": "VerbForm=Part"},
    **{"tgw": "Tense=Pres", "verl": "Tense=Past", "conj": "Mood=Sub"},
    **{"ev": "Number=Sing", "met-t": "Number=Sing", "mv": "Number=Plur"},
}
_FEATURES = {
    "n": _NOUN,
    "adj": _DEGREES,
    "ww": _VERB,
    "vnw": _PRONOUN,
    "lid": {"bep": "Definite=Def|PronType=Art", "onbep": "Definite=Ind|PronType=Art"},
    "spec": {"afk": "Abbr=Yes", "vreemd": "Foreign=Yes"},
}
_QUANTIFIERS = {"geen": "Neg", **dict.fromkeys(("al", "alle", "elk", "ieder", "beide"), "Tot")}


def leaf_tag(leaf: Element) -> dict[str, str]:
    """From `postag`, or else from `pt` and the parts, or else from `pos`, as in older treebanks."""
    pt = leaf.get("pt", "")
    return (
        split_tag(leaf.get("postag", ""))
        or split_tag("|".join([pt, *(leaf.get(name, "") for name in PARTS.get(pt, ()))]) if pt else "")
        or split_tag(_BY_POS.get(leaf.get("pos", ""), "SPEC(vreemd)"))
    )


def tag_parts(tag: dict[str, str]) -> list[str]:
    return list(tag.values())[2:]


def universal_class(tag: dict[str, str], alpino_rel: str, rel: str) -> str:
    if rel.startswith(("aux", "cop")):
        return "AUX"
    if tag["pt"] == "let" and rel != "punct":
        return "SYM"
    if tag["pt"] == "adj" and rel == "det":
        return "DET"
    if tag["pt"] == "vnw":
        if (alpino_rel == "det" or rel == "det") and tag.get("vwtype") != "bez":
            return "DET"
        if tag.get("pdtype") == "adv-pron" and rel != "expl":
            return "ADV"
        if tag.get("pdtype") == "grad" and rel in ("advmod", "amod"):
            return "ADV"
    return next((_UPOS_BY_PART[part] for part in tag_parts(tag) if part in _UPOS_BY_PART), _UPOS[tag["pt"]])


def universal_features(tag: dict[str, str], upos: str, lemma: str) -> str:
    table = _FEATURES.get(tag["pt"], {}) if upos != "ADV" else {}
    listed = (feature for part in tag_parts(tag) if part in table for feature in table[part].split("|"))
    features = dict(feature.split("=") for feature in listed)
    if upos == "DET" and lemma in _QUANTIFIERS:
        features["PronType"] = _QUANTIFIERS[lemma]
    return "|".join(f"{name}={value}" for name, value in sorted(features.items()))
