"""Links of modern prose that the corpora hold too seldom to learn, as the least score that each gets."""

import numpy as np
from numpy.typing import NDArray

from annotator.layers.coreference.candidates import APPOSITION, SUBJECT
from annotator.layers.coreference.lexicon import NEUTER, Kind
from annotator.layers.coreference.meanings import BRAND
from annotator.layers.coreference.mentions import Mentions
from annotator.layers.coreference.pairs import Pairs
from annotator.layers.coreference.words import coded
from annotator.learning.codes import code

_FIRMS = coded(["bedrijf", "concern", "onderneming", "firma", "fabrikant", "multinational", "maatschappij"])
_ABBREVIATION, _SPEAKER, _FIRM, _PER_SENTENCE = 4, 2, 2, 0.5
_CAPITALISED = 1


def floors(mentions: Mentions, pairs: Pairs) -> NDArray[np.float32]:
    one, other = pairs.anaphor, pairs.antecedent
    apart = mentions["sentence"][one] - mentions["sentence"][other]
    initials, shape = mentions["acronym"], mentions["shape"]
    abbreviates = (initials[one] == initials[other]) & (initials[one] > 0) & (one != other)
    abbreviates &= mentions.words.form[mentions.head[one] - 1] != code("(")
    abbreviates &= mentions.role[one] != APPOSITION
    abbreviates &= (shape[one] > _CAPITALISED) & (shape[other] == _CAPITALISED)
    least = np.where(abbreviates, _ABBREVIATION, -np.inf)
    speaks = (mentions.kind[other] == Kind.I) & (mentions["speaker"][other] == mentions.head[one])
    least = np.where(speaks, _SPEAKER, least)
    if mentions.words.lang == "nl":
        firm = np.isin(mentions.key[one], _FIRMS) & (mentions.kind[one] == Kind.DEFINITE)
        firm &= (mentions.kind[other] == Kind.NAME) & (mentions.role[other] == SUBJECT)
        firm &= (mentions["cluster"][other] == BRAND) | (mentions["gender"][other] == NEUTER)
        firm &= (mentions["sex"][other] == 0) & (mentions["clause"][one] != mentions["clause"][other])
        least = np.where(firm, _FIRM - _PER_SENTENCE * apart, least)
    return least.astype(np.float32)
