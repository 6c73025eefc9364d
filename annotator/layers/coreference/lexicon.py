"""The closed classes of English and Dutch that bear on reference."""

from enum import IntEnum
from typing import NamedTuple

Kind = IntEnum(
    "Kind",
    "I WE YOU HE SHE IT THEY SHE_OR_THEY SELF THIS THESE RELATIVE ONE NAME DEFINITE DEMONSTRATIVE "
    "POSSESSED INDEFINITE BARE QUANTIFIED COORDINATION OTHER",
    start=0,
)
"""Pronouns come before NAME."""
UNKNOWN, SINGULAR, PLURAL = range(3)
MALE, FEMALE, NEUTER, COMMON = range(1, 5)


class Lexicon(NamedTuple):
    pronouns: dict[str, Kind]
    determiners: dict[str, Kind]
    genders: dict[str, int]
    """Of titles and nouns for people."""
    titles: frozenset[str]
    reflexives: frozenset[str]
    speech: frozenset[str]
    """Lemmas of verbs that report speech."""


def _kinds(**words: str) -> dict[str, Kind]:
    return {word: Kind[kind] for kind, listed in words.items() for word in listed.split()}


def _genders(male: str, female: str) -> dict[str, int]:
    return dict.fromkeys(male.split(), MALE) | dict.fromkeys(female.split(), FEMALE)


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _with_prepositions(*stems: str) -> str:
    prepositions = "aan achter bij binnen door in mee mede naar onder op over tegen uit van voor"
    return " ".join(stem + preposition for stem in stems for preposition in prepositions.split())


_ENGLISH = Lexicon(
    _kinds(
        I="i me my mine myself",
        WE="we us our ours ourselves",
        YOU="you your yours yourself yourselves thou thee thy thine thyself ye ya y'all",
        HE="he him his himself",
        SHE="she her hers herself",
        IT="it its itself",
        THEY="they them their theirs themselves 'em",
        THIS="this that",
        THESE="these those both",
        RELATIVE="who whom whose which",
        ONE="oneself someone somebody anyone anybody everyone everybody nobody",
    ),
    _kinds(
        DEFINITE="the",
        DEMONSTRATIVE="this that these those",
        INDEFINITE="a an another",
        QUANTIFIED="no some any each every all many few several most such what which",
    ),
    _genders(
        "mr sir lord king prince duke man boy father dad son brother husband uncle nephew grandfather "
        "gentleman guy lad master monsieur emperor pope chairman spokesman boyfriend papa",
        "mrs ms miss madam madame lady queen princess duchess woman girl mother mom mum daughter sister "
        "wife aunt niece grandmother mistress widow maid actress spokeswoman girlfriend mamma",
    ),
    _set("mr mrs ms miss dr sir lady lord madame monsieur prof professor captain president uncle aunt"),
    _set("myself ourselves yourself yourselves himself herself itself themselves oneself thyself"),
    _set(
        "say ask reply answer cry tell add continue exclaim whisper shout murmur remark write explain "
        "state note repeat mutter think observe declare comment respond call return insist argue tweet"
    ),
)
_DUTCH = Lexicon(
    _kinds(
        I="ik 'k me mij mijn m'n mijne mijner mijnen mijns mezelf mijzelf ikzelf",
        WE="we wij ons onze onzen onzer onszelf",
        YOU="je jij jou jouw jullie u uw uwe uwer uwen ge gij jezelf uzelf",
        HE="hij ie -ie hem 'm zijn z'n zijne zijner zijnen zijns hijzelf hemzelf diens",
        SHE="haar d'r hare harer haren haarzelf",
        IT="het 't",
        THEY="hen hun hunne hunner hunnen",
        SHE_OR_THEY="ze zij zijzelf",
        SELF="zich zichzelf zichzelven elkaar elkander mekaar",
        THIS="dit dat " + _with_prepositions("daar", "hier", "er"),
        THESE="deze die dezen dien beiden",
        RELATIVE="wie wiens wier welke welks hetwelk hetgeen wat waar " + _with_prepositions("waar"),
        ONE="men iemand niemand iedereen",
    ),
    _kinds(
        DEFINITE="de het 't den der des",
        DEMONSTRATIVE="deze die dit dat dezen dien dezer dier",
        INDEFINITE="een 'n eene eenen eener zo'n zoo'n",
        QUANTIFIED="geen elk elke ieder iedere alle sommige enkele veel vele welk welke",
    ),
    _genders(
        "heer meneer mijnheer dhr mr sir lord koning prins graaf vorst man jongen vader zoon broer broeder "
        "oom neef opa grootvader echtgenoot kerel vent vriend paus keizer woordvoerder knecht",
        "mevrouw mevr mw juffrouw mejuffrouw miss mrs dame koningin prinses gravin vorstin vrouw meisje "
        "moeder dochter zus zuster tante nicht oma grootmoeder echtgenote vriendin weduwe woordvoerster meid",
    ),
    _set("heer meneer mijnheer dhr mr mrs miss sir mevrouw mevr mw juffrouw dr prof professor oom tante"),
    _set("zich zichzelf zichzelven mezelf mijzelf jezelf uzelf onszelf elkaar elkander mekaar"),
    _set(
        "zeggen zeide zeiden vragen antwoorden roepen hernemen hernam spreken vervolgen fluisteren "
        "mompelen denken schrijven vertellen verklaren herhalen stellen opmerken uitroepen zuchten "
        "schreeuwen melden benadrukken aldus"
    ),
)
LEXICONS = {"en": _ENGLISH, "nl": _DUTCH}
