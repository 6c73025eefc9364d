"""Verb forms: English tenses for participles, and the Dutch verb's way to second place."""

import re

from annotator.analysis.simplification.draft import Draft
from annotator.analysis.simplification.lexicon import words

_PAST = dict(
    pair.split(":")
    for pair in """bear:bore
    beat:beat become:became begin:began bind:bound blow:blew break:broke bring:brought
    build:built buy:bought catch:caught choose:chose come:came cost:cost cut:cut deal:dealt dig:dug do:did
    draw:drew drink:drank drive:drove eat:ate fall:fell feed:fed feel:felt fight:fought find:found flee:fled
    fly:flew forget:forgot get:got give:gave go:went grow:grew hang:hung have:had hear:heard hide:hid hit:hit
    hold:held hurt:hurt keep:kept know:knew lay:laid lead:led leave:left lend:lent let:let lose:lost make:made
    mean:meant meet:met overcome:overcame overtake:overtook pay:paid put:put read:read ride:rode ring:rang
    rise:rose run:ran say:said see:saw seek:sought sell:sold send:sent set:set shake:shook shed:shed
    shoot:shot shut:shut sing:sang sink:sank sit:sat sleep:slept slide:slid speak:spoke spend:spent spin:spun
    split:split spread:spread stand:stood steal:stole stick:stuck strike:struck sweep:swept swim:swam
    swing:swung take:took teach:taught tear:tore tell:told think:thought throw:threw undergo:underwent
    understand:understood undertake:undertook wake:woke wear:wore weep:wept win:won withdraw:withdrew
    write:wrote cast:cast quit:quit burst:burst cling:clung creep:crept fling:flung freeze:froze kneel:knelt
    light:lit shine:shone shrink:shrank spring:sprang swear:swore uphold:upheld oversee:oversaw bend:bent
    rebuild:rebuilt arise:arose upset:upset thrust:thrust wind:wound bite:bit bleed:bled spit:spat
    broadcast:broadcast forbid:forbade""".split()  # noqa: SIM905
)
_PARTICLES = sorted(
    words(
        """aan aaneen af bekend bij bijeen binnen buiten deel dicht gelijk goed heen in mee na neer op open
        overeen plaats rond samen schoon stil tegemoet tegen terecht terug thuis toe uit uiteen vast voorbij
        voorop voort vooruit vrij weg los klaar gevangen teweeg tekort stand huis kwijt waar wijs bloot
        door om onder over voor achter mis vol weer"""
    ),
    key=len,
    reverse=True,
)
_SOMETIMES = words("door om onder over voor achter mis vol weer waar huis stand")
"""These come off some verbs and not others, and the spelling does not show which."""
_STAYS_WHOLE = re.compile(
    r"omvat|omschr|omring|onderzo|onderst(?:eun|reep|rep)|ondern[ae]|onderte|ondersch|onderh[ao]|onderv[io]"
    r"|overl(?:ee[dfv]|ed|ev|ijd)|overtuig|overw[eoi]|overh(?:eers|andig)|overschr|voorz[ai]|voorsp|vold|volg|volt"
    r"|mis[lb]|mist|missen|weerspie|achtervolg|aanvaard|aanschouw|open(?:t|de|den|en)?$|nader|bijt|uit(?:te|ten|en)$"
    r"|mee[nt]|toe[rt]|waarsch|waarde|waarb|in(?:forme|teresse|spire|vest|troduce|cass|itie|d[eu])|opere|los(?:t|s)"
)
_COMES_APART = re.compile(
    r"voor(?:ste|d[oe]|ber|le|dr)|over(?:n[ae]|bl|sta[pk]|g[ia]|dr)|door(?:br[ea][nc]|ma|g[aie]|vo|we)|achter(?:bl|l[ai])|omk|omg[ai]"
)
_STEM = re.compile(
    r"(?:[bdfghjklmnprstvwz]|[bdfgkptvw]r|[bfgkpsv]l|[dktz]w|kn|s[mnpt]|s[pt]r|spl|schr?)?[aeiou]\w+"
)


def english_finite(draft: Draft, participle: int, is_past: bool, is_plural: bool) -> int | None:
    """The finite form of a verb in -ing."""
    form, lemma = draft.word(participle), draft.lemma(participle)
    if lemma == "be":
        made = draft.tokens[copula(draft, is_past, is_plural, participle)]
        return draft.respelt(participle, made.form, made.xpos)
    if not form.endswith("ing") or lemma == form or lemma == "lie" or not form.startswith(lemma[:-2]):
        return None
    has_y = bool(re.search("[^aeiou]y$", lemma))
    if is_past:
        return draft.respelt(
            participle,
            _PAST.get(lemma)
            or (lemma[:-1] + "ied" if has_y else lemma + "d" if lemma.endswith("e") else form[:-3] + "ed"),
            "VBD",
        )
    if is_plural:
        return draft.respelt(participle, lemma, "VBP")
    ending = "es" if lemma.endswith(("s", "sh", "ch", "x", "z", "o")) else "s"
    return draft.respelt(
        participle, "has" if lemma == "have" else lemma[:-1] + "ies" if has_y else lemma + ending, "VBZ"
    )


def may_be_past(draft: Draft, participle: int) -> bool:
    """Whether the past tense is spelt the same."""
    form = draft.word(participle)
    return form.endswith("ed") or _PAST.get(draft.lemma(participle)) == form


def copula(draft: Draft, is_past: bool, is_plural: bool, head: int, rel: str = "cop") -> int:
    forms = {
        "en": (("is", "VBZ"), ("are", "VBP"), ("was", "VBD"), ("were", "VBD")),
        "nl": (
            ("is", "WW|pv|tgw|ev"),
            ("zijn", "WW|pv|tgw|mv"),
            ("was", "WW|pv|verl|ev"),
            ("waren", "WW|pv|verl|mv"),
        ),
    }
    form, tag = forms[draft.lang][2 * is_past + is_plural]
    return draft.add(form, "AUX", tag, rel, head)


def verb_first(draft: Draft, clause: int, body: list[int]) -> list[int] | None:
    """A Dutch subordinate clause with its finite verb in front and any particle left behind."""
    verb = draft.finite(clause)
    if verb is None or verb not in body or sum(map(draft.is_finite, draft.verbs(clause))) > 1:
        return None
    if any(
        draft.subject(each) is None or draft.finite(each)
        for each in draft.dependents(clause, "conj")
        if each in body
    ):
        return None
    # A verb that the parser took for finite may be an infinitive behind the real one.
    if any(map(draft.is_finite, (verb - 1, verb + 1))) or draft.word(verb - 1) == "te":
        return None
    parts = _particle_and_verb(draft.word(verb))
    if parts is None:
        return None
    particle, stem = parts
    at = body.index(verb)
    if not particle:
        return [verb, *body[:at], *body[at + 1 :]]
    left_behind = draft.respelt(verb, particle, "VZ|fin")
    draft.tokens[left_behind].head, draft.tokens[left_behind].rel = clause, "compound:prt"
    return [draft.respelt(verb, stem), *body[:at], left_behind, *body[at + 1 :]]


def _particle_and_verb(form: str) -> tuple[str, str] | None:
    """None where the verb may or may not come apart."""
    if _STAYS_WHOLE.match(form) and not form.startswith(
        ("meen" + "a", "meeneem", "meenem", "toetr", "indien", "indeel")
    ):
        return "", form
    for particle in _PARTICLES:
        stem = form.removeprefix(particle)
        if stem != form and len(stem) > 2 and _STEM.fullmatch(stem) and stem not in ("den", "ten"):
            return None if particle in _SOMETIMES and not _COMES_APART.match(form) else (particle, stem)
    return "", form


def did_this(draft: Draft, verb: int) -> list[int]:
    """ "Did this", in the form of a finite English verb."""
    tag = draft.xpos(verb)
    form = {"VBD": "did", "VBZ": "does"}.get(tag, "do")
    return [draft.add(form, "VERB", tag), draft.add("this", "PRON", "DT", "obj")]
