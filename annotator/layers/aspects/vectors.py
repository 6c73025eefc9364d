"""De Clercq's (2015) features for a target's category, as instances for TiMBL.

Cornetto and DBpedia cannot ship, so nearness of word vectors stands in for their links.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from annotator.core.documents import Example
from annotator.core.sentences import Sentence
from annotator.core.vectors import Vector
from annotator.layers.aspects.context import PREDICATE, contexts
from annotator.layers.aspects.features import Batch
from annotator.layers.aspects.marks import Marks
from annotator.layers.aspects.vocabulary import Vocabulary
from annotator.learning.codes import code
from annotator.learning.linear import Scores

_MAIN = {
    "AMBIENCE": ("atmosphere interior decor music", "sfeer interieur inrichting muziek"),
    "DRINKS": ("drinks wine beer coffee", "drankjes wijn bier koffie"),
    "FOOD": ("food dish meat dessert", "eten gerecht vlees dessert"),
    "LOCATION": ("location view neighbourhood surroundings", "ligging uitzicht buurt omgeving"),
    "RESTAURANT": ("restaurant bistro cafe place", "restaurant bistro café zaak"),
    "SERVICE": ("service staff waiter waitress", "bediening personeel ober serveerster"),
}
_CLASSES = {
    "Alcoholische_drank": ("wine beer whisky", "wijn bier whisky"),
    "Brood_en_banket": ("bread cake pastry", "brood taart gebak"),
    "Broodbeleg": ("cheese jam ham", "kaas jam ham"),
    "Eetbare_plant": ("vegetables tomato lettuce", "groente tomaat sla"),
    "Gastronomie": ("gastronomy chef cuisine", "gastronomie kok keuken"),
    "Gerecht": ("soup stew salad", "soep stoofpot salade"),
    "Horeca": ("restaurant hotel bar", "restaurant hotel bar"),
    "Keuken_naar_land": ("sushi pizza curry", "sushi pizza curry"),
    "Kruiden_en_specerijen": ("pepper herbs spices", "peper kruiden specerijen"),
    "Meubilair": ("table chair furniture", "tafel stoel meubels"),
    "Niet-alcoholische_drank": ("coffee tea juice", "koffie thee sap"),
    "Pluimvee": ("chicken duck poultry", "kip eend gevogelte"),
    "Snoep": ("sweets chocolate candy", "snoep chocolade bonbons"),
    "Vee": ("beef pork lamb", "rundvlees varkensvlees lamsvlees"),
    "Vis": ("fish salmon cod", "vis zalm kabeljauw"),
    "Voeding": ("nutrition diet calories", "voeding dieet calorieën"),
    "Voedsel": ("food rice eggs", "voedsel rijst eieren"),
    "Voedselterminologie": ("menu meal portion", "menu maaltijd portie"),
}
"""English and Dutch words that stand for each of the source's DBpedia categories."""
_MODIFIERS = ("ADV", "CAU", "DIR", "DIS", "EXT", "LOC", "MNR", "MOD", "NEG", "PNC", "PRD", "REC", "TMP")
_ROLES = (PREDICATE, *(f"Arg{number}" for number in range(5)), *(f"ArgM-{name}" for name in _MODIFIERS))
_BINS, _MEMBERSHIP = 256, 0.5
_BAG = [f"bow_{number}" for number in range(_BINS)]
NAMES = (
    "head",
    *(f"Cor_{name}" for name in _MAIN),
    *_CLASSES,
    *_ROLES,
    "predicate",
    *_BAG,
)


def _unit(vectors: Scores) -> Scores:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6))


def words_in_bag(sentences: Sequence[Sentence]) -> dict[str, list[str]]:
    """For every feature of the bag of words, the words that set it."""
    found: dict[str, list[str]] = {name: [] for name in _BAG}
    for word in dict.fromkeys(token.form.lower() for sentence in sentences for token in sentence.tokens):
        found[_BAG[code(word) % _BINS]].append(word)
    return found


def category_vectors(examples: Sequence[Example], lang: str, words: Vocabulary) -> Iterator[Vector]:
    """One for each category of each target. An anaphor takes its meaning from its antecedent."""
    batch = Batch([example.sentence for example in examples], lang, words)
    marks = Marks(examples, batch)
    if not marks.aspects:
        return

    def meaning(forms: Sequence[str]) -> Scores:
        return _unit(words.vectors(np.array([words.row(form) for form in forms])).sum(axis=0))

    centres = np.array(
        [meaning(seeds[lang == "nl"].split()) for seeds in (*_MAIN.values(), *_CLASSES.values())]
    )
    targets = marks.targets()
    found = contexts(examples, batch, targets, np.arange(len(targets.head)))
    bags = np.zeros((len(examples), _BINS), np.int64)
    bags[batch.sentence, batch.form % _BINS] = 1
    for row, category, *_ in marks.aspects:
        (role, predicate, antecedent), home = found[row], batch.sentence[targets.head[row]]
        name = antecedent if targets.implicit[row] else batch.tokens[targets.head[row]]
        main, classes = np.split(centres @ meaning([name.form]) if name else 0 * centres[:, 0], [len(_MAIN)])
        role = role.removeprefix("C-").removeprefix("R-").replace("PRP", "PNC")
        flags = [*(classes > _MEMBERSHIP), *(role == each for each in _ROLES)]
        values = [
            (name.lemma or name.form).lower() if name else "NULL",
            *(str(int(5 * max(0, each))) for each in main),
            *(str(int(each)) for each in flags),
            predicate or "-",
            *map(str, bags[home].tolist()),
        ]
        place = batch.fragments(range(targets.first[row], targets.last[row] + 1))
        yield Vector(values, category or "none", examples[home].sentence, place)
