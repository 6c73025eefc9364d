"""CGN tags: read from XPOS, or made from Penn tags or UD's, and split into Alpino's attributes."""

import re
from functools import lru_cache

from annotator.core.sentences import Token

_VALUES = {
    name: frozenset(values.split())
    for name, values in {
        "buiging": "zonder met-e met-s",
        "conjtype": "neven onder",
        "dial": "dial",
        "genus": "genus zijd masc fem onz",
        "getal": "getal ev mv",
        "getal-n": "zonder-n mv-n",
        "graad": "basis comp sup dim",
        "lwtype": "bep onbep",
        "naamval": "stan nomin obl bijz gen dat",
        "npagr": "agr evon rest evz mv agr3 evmo rest3 evf",
        "ntype": "soort eigen",
        "numtype": "hoofd rang",
        "pdtype": "pron adv-pron det grad",
        "persoon": "persoon 1 2 2v 2b 3 3p 3m 3v 3o",
        "positie": "prenom nom postnom vrij",
        "pvagr": "ev mv met-t",
        "pvtijd": "tgw verl conj",
        "spectype": "afgebr onverst vreemd deeleigen meta comment achter afk symb enof",
        "status": "vol red nadr",
        "vwtype": "pr pers refl recip bez vb vrag betr excl aanw onbep",
        "vztype": "init versm fin",
        "wvorm": "pv inf od vd",
    }.items()
}
# A value such as "mv" fits several attributes; its place in the tag tells which.
_ORDER = {
    "n": "ntype getal graad genus naamval",
    "adj": "positie graad buiging getal-n naamval",
    "ww": "wvorm pvtijd pvagr positie buiging getal-n",
    "tw": "numtype positie getal-n graad naamval",
    "vnw": "vwtype pdtype naamval status persoon getal genus positie buiging getal-n npagr graad",
    "lid": "lwtype naamval npagr",
    "vz": "vztype",
    "vg": "conjtype",
    "spec": "spectype",
    "bw": "",
    "tsw": "",
    "let": "",
}
PARTS = {pt: (*names.split(), "dial") for pt, names in _ORDER.items()}
_BY_UPOS = {
    "ADJ": "ADJ(vrij,basis,zonder)",
    "ADP": "VZ(init)",
    "ADV": "BW()",
    "CCONJ": "VG(neven)",
    "DET": "VNW(onbep,det)",
    "INTJ": "TSW()",
    "NUM": "TW(hoofd,vrij)",
    "PART": "BW()",
    "PRON": "VNW(onbep,pron)",
    "PUNCT": "LET()",
    "SCONJ": "VG(onder)",
    "SYM": "SPEC(symb)",
}
_BY_PENN = {
    "CC": "VG(neven)",
    "CD": "TW(hoofd,vrij)",
    "EX": "VNW(aanw,adv-pron)",
    "FW": "SPEC(vreemd)",
    "JJ": "ADJ(vrij,basis,zonder)",
    "JJR": "ADJ(vrij,comp,zonder)",
    "JJS": "ADJ(vrij,sup,zonder)",
    "MD": "WW(pv,tgw,ev)",
    "NN": "N(soort,ev,basis)",
    "NNS": "N(soort,mv,basis)",
    "NNP": "N(eigen,ev,basis)",
    "NNPS": "N(eigen,mv,basis)",
    "POS": "VZ(fin)",
    "PRP": "VNW(pers,pron)",
    "PRP$": "VNW(bez,det)",
    "RB": "BW()",
    "RP": "VZ(fin)",
    "TO": "VZ(init)",
    "UH": "TSW()",
    "VB": "WW(inf,vrij,zonder)",
    "VBD": "WW(pv,verl,ev)",
    "VBG": "WW(od,vrij,zonder)",
    "VBN": "WW(vd,vrij,zonder)",
    "VBP": "WW(pv,tgw,mv)",
    "VBZ": "WW(pv,tgw,met-t)",
    "WDT": "VNW(vb,det)",
    "WP": "VNW(vb,pron)",
    "WP$": "VNW(vb,det)",
    "WRB": "VNW(vb,adv-pron)",
}
_PRONOUNS = {"Prs": "pers", "Dem": "aanw", "Rel": "betr", "Int": "vb", "Rcp": "recip"}
_ARTICLES = {"the": "bep", "de": "bep", "het": "bep", "a": "onbep", "an": "onbep", "een": "onbep"}
_POS = {
    "n": "noun",
    "ww": "verb",
    "adj": "adj",
    "bw": "adv",
    "lid": "det",
    "tw": "num",
    "vz": "prep",
    "vg": "vg",
    "tsw": "tag",
    "let": "punct",
}
_SEPARATORS = re.compile(r"[|(),]")


@lru_cache(maxsize=2048)
def split_tag(tag: str) -> dict[str, str]:
    """`pt`, `postag` and the parts of `WW|pv|tgw|ev` or `WW(pv,tgw,ev)`; nothing for another tag set."""
    pt, *parts = [part for part in _SEPARATORS.split(tag.lower()) if part] or [""]
    if pt not in _ORDER:
        return {}
    names, found = PARTS[pt], {}
    for part in parts:
        place = next((place for place, name in enumerate(names) if part in _VALUES[name]), None)
        if place is not None:
            found[names[place]] = part
            names = names[place + 1 :]
    return {"pt": pt, "postag": f"{pt.upper()}({','.join(found.values())})", **found}


def tag_of(token: Token) -> dict[str, str]:
    """The result is shared between words: leave it as it is."""
    # ADJ alone is as likely to be a copy of the UPOS, which the features can refine.
    return (split_tag(token.xpos) if token.xpos != "ADJ" else {}) or split_tag(_made_tag(token))


def _made_tag(token: Token) -> str:
    feats = dict(feature.partition("=")[::2] for feature in token.feats.split("|"))
    word = token.form.lower()
    if token.upos == "DET" and word in _ARTICLES:
        return f"LID({_ARTICLES[word]})"
    if token.xpos == "PRP" and word.endswith(("self", "selves")):
        return "VNW(refl,pron)"
    tag = _BY_PENN.get(token.xpos) or _from_universal(token.upos, feats)
    if token.xpos == "VB" and feats.get("Mood") == "Imp":
        return "WW(pv,tgw,ev)"
    return tag.replace("vrij", "prenom") if token.rel in ("amod", "nummod") else tag


def _from_universal(upos: str, feats: dict[str, str]) -> str:
    number = "mv" if feats.get("Number") == "Plur" else "ev"
    if upos in ("NOUN", "PROPN"):
        return f"N({'soort' if upos == 'NOUN' else 'eigen'},{number},basis)"
    if upos in ("VERB", "AUX"):
        form, tense = feats.get("VerbForm", "Fin"), feats.get("Tense")
        if form == "Fin":
            return f"WW(pv,{'verl' if tense == 'Past' else 'tgw'},{number})"
        participle = "od" if form == "Ger" or tense == "Pres" else "vd"
        return f"WW({'inf' if form == 'Inf' else participle},vrij,zonder)"
    if upos in ("PRON", "DET"):
        kind = "refl" if "Reflex" in feats else _PRONOUNS.get(feats.get("PronType", "")[:3], "onbep")
        return "VNW(bez,det)" if "Poss" in feats else f"VNW({kind},{upos.lower()})"
    if upos == "ADJ" and feats.get("Degree") in ("Cmp", "Sup"):
        return f"ADJ(vrij,{'comp' if feats['Degree'] == 'Cmp' else 'sup'},zonder)"
    return _BY_UPOS.get(upos, "SPEC(vreemd)")


def alpino_pos(tag: dict[str, str], lemma: str, rel: str) -> str:
    """Alpino's own word class, which goes by a word's function more than CGN's does."""
    pt = tag["pt"]
    if pt == "let":
        return "punct"
    if rel in ("cmp", "dlink"):
        return "comparative" if lemma in ("dan", "than") else "comp"
    if rel == "svp" and pt != "ww":
        return "part"
    if pt == "ww" and tag.get("positie") in ("prenom", "nom"):
        return "noun" if tag.get("wvorm") == "inf" else "adj"
    if pt == "bw" and re.match(r"(?:er|daar|hier|waar)(?!om$|s)..", lemma) and lemma != "erg":
        return "pp"
    if pt == "vnw":
        kind = tag.get("pdtype")
        return "det" if rel == "det" else "adv" if kind == "adv-pron" else "adj" if kind == "grad" else "noun"
    if tag.get("spectype") == "deeleigen" or tag.get("ntype") == "eigen":
        return "name"
    return _POS.get(pt, "noun")


_STEMS = {"zijn": "ben", "komen": "kom", "zullen": "zal", "kunnen": "kan", "mogen": "mag"}
_SHORT_VERBS = re.compile(r"(?:gaa|staa|slaa|doe|zie)n$")
_WEAK_ENDING = re.compile(r"[aeiouy].*[^aeiou](?:el|en|em|ig)$")
_WEAK_ER = re.compile(
    r"(?:[aeiou].*(?:[nlr]d|[^aeiou]{2}(?<!st)(?<![nrcp]t)(?<!ll))|uist|lev|eig|nad|ov|oev|bet|zek|inn)er$"
)
_PREFIX = re.compile(r"^(?:be|ge|ver|ont|her|er|over|onder)(?=.*[aeiou])")


_SEPARABLE = re.compile(
    r"(aan|af|bij|in|mee|mede|na|neer|op|plaats|samen|tegen|terug|toe|uit|vast|voort|vooruit|weg|deel|teleur|"
    r"binnen|goed|vrij|bekend|thuis|los|rond|dicht)"
    r"(?!vaarden|\w{4,}eren$)((?:[bcfgp][lr]?|[dtw]r?|[dtkz]w|k[lnr]?|s[lmnpt]?|s(?:ch|[pt]|ch)r|sch|spl|v[lr]?|[hjlmnrz])[aeiou]\w*n)"
)
_SOMETIMES_SEPARABLE = re.compile(r"(achter|door|om|onder|over|voor)(\w{3,}n)")


def split_particle(lemma: str, form: str) -> str:
    """`op_bellen` for *opbellen*. A prefix like *door* counts only if the form shows it: *doorgelopen*."""
    if match := _SEPARABLE.fullmatch(lemma):
        return f"{match[1]}_{match[2]}" if len(match[2]) > 3 else lemma
    match = _SOMETIMES_SEPARABLE.fullmatch(lemma)
    if match and form.startswith(f"{match[1]}ge") and not match[2].startswith("ge"):
        return f"{match[1]}_{match[2]}"
    return lemma


def dutch_root(lemma: str, pt: str) -> str:
    """Alpino's `root`: for a verb, its stem by the rules of spelling and then its particle (`bel_op`)."""
    if pt != "ww":
        return lemma
    *particles, verb = lemma.split("_")
    return "_".join([_stem(verb), *particles])


def _stem(verb: str) -> str:
    if verb in _STEMS or verb.endswith("komen"):
        return _STEMS.get(verb, verb[:-2])
    if _SHORT_VERBS.search(verb):
        return verb[: -2 if verb.endswith("aan") else -1]
    stem = verb.removesuffix("en") or verb
    bare = _PREFIX.sub("", stem)
    if re.search(r"([^aeiou])\1$", stem):
        return stem[:-1]
    if not (_WEAK_ENDING.search(bare) or _WEAK_ER.search(bare)):
        stem = re.sub(r"(?<![aeiou])([aeou])([^aeiouwx])$", r"\1\1\2", stem)
    return stem[:-1] + {"v": "f", "z": "s"}.get(stem[-1:], stem[-1:])
