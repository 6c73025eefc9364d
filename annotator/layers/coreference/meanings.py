"""What sort of thing a word names, from its vector, in terms that English and Dutch share."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from annotator.layers.coreference.words import Words
from annotator.syntax.parser import word_vectors

_CLUSTERS = {
    "person": ("man woman teacher friend", "man vrouw leraar vriend"),
    "first name": ("John Mary Peter Anna", "Jan Marie Peter Anna"),
    "surname": ("Smith Johnson Miller Wilson", "Jansen Bakker Visser Smit"),
    "organisation": ("company government committee party", "bedrijf regering commissie partij"),
    "brand": ("Microsoft Siemens Toyota Unilever", "Microsoft Siemens Toyota Unilever"),
    "location": ("city country region village", "stad land streek dorp"),
    "place name": ("France Berlin Canada Amsterdam", "Frankrijk Berlijn Canada Amsterdam"),
    "building": ("house room church station", "huis kamer kerk station"),
    "object": ("box knife bottle machine", "doos mes fles machine"),
    "vehicle": ("car ship train aircraft", "auto schip trein vliegtuig"),
    "animal": ("dog horse bird cow", "hond paard vogel koe"),
    "body": ("hand head eye leg", "hand hoofd oog been"),
    "food": ("bread wine meat soup", "brood wijn vlees soep"),
    "text": ("book letter report article", "boek brief rapport artikel"),
    "money": ("money price profit tax", "geld prijs winst belasting"),
    "time": ("day year evening week", "dag jaar avond week"),
    "event": ("meeting war accident journey", "vergadering oorlog ongeluk reis"),
    "idea": ("idea reason feeling problem", "idee reden gevoel probleem"),
}
"""English and Dutch words whose mean vectors are the centres of the noun clusters."""
BRAND = list(_CLUSTERS).index("brand") + 1
_MEN = ("John Peter David Thomas Mark Ahmed Carlos Paul", "Jan Peter Willem Thomas Mark Ahmed Bram Kees")
_WOMEN = ("Mary Anna Susan Laura Emma Fatima Maria Lisa", "Marie Anna Els Laura Emma Fatima Sanne Anneke")
_MEMBERSHIP = 0.3
_LEANINGS = (-0.1, -0.04, 0.04, 0.1)


@cache
def _centres(lang: str) -> NDArray[np.float32]:
    seeds = (word_vectors(words[lang == "nl"].split(), lang) for words in (*_CLUSTERS.values(), _MEN, _WOMEN))
    centres = np.array([vectors.sum(axis=0) for vectors in seeds])
    return np.asarray(centres / np.linalg.norm(centres, axis=1, keepdims=True))


class Meanings:
    """For each row of the words' vectors."""

    def __init__(self, words: Words) -> None:
        likeness = words.vectors @ _centres(words.lang).T
        clusters, men, women = likeness[:, :-2], likeness[:, -2], likeness[:, -1]
        self.cluster = (clusters.argmax(axis=1) + 1) * (clusters.max(axis=1) > _MEMBERSHIP)
        """Numbered from 1; 0 for none."""
        self.sex = (np.searchsorted(_LEANINGS, women - men) + 1) * (np.maximum(men, women) > 0.45)
        """Of a given name, from 1 (male) to 5 (female); 0 for other words."""
