"""Common given names that English uses for one sex only. Any other name is repeated."""

from annotator.analysis.simplification.lexicon import words

_MALE = words(
    """aaron abraham adam adolf ahmed alan albert alberto alexander alfred andrew anthony antonio arnold
    arthur barry ben benjamin bernard bill bob brian bruce carl carlos charles christopher colin craig
    daniel dave david dennis derek donald douglas edmund edward edwin eric ernest eugene felix fernando
    francesco francisco frank franz fred frederick friedrich gary geoffrey georg george gerald giovanni
    giuseppe gordon graham greg gregory hans harold harry heinrich henri henry herbert howard hugh ian isaac
    ivan jack jacob jacques james jason jeff jeffrey jeremy jim joe johann johannes john jonathan jorge josé
    joseph joshua juan karl keith ken kenneth kevin larry lawrence leonard louis ludwig luis manuel marco
    mario mark martin matt matthew michael miguel mike mohammed muhammad nathan neil nicholas nigel oliver
    oscar otto patrick paul pedro peter philip pierre ralph raymond richard robert roger ronald roy samuel
    scott sergei simon stephen steve steven stuart thomas tim timothy todd tom tony victor vincent vladimir
    walter wilhelm william wolfgang"""
)
_FEMALE = words(
    """agnes alice amanda amy angela ann anna barbara betty carol caroline catherine charlotte christina
    christine claire clara deborah diana diane dorothy edith eleanor elizabeth ellen emily emma eva frances
    hannah helen irene isabel isabella jane janet jennifer jessica joanna judith julia julie karen kate
    katherine kathleen laura linda lisa louise lucy margaret maria marie martha mary melissa michelle nancy
    natalie nicole olivia pamela patricia rachel rebecca ruth sandra sara sarah sharon sophia sophie
    stephanie susan teresa theresa"""
)
PRONOUNS = dict.fromkeys(_MALE, "he") | dict.fromkeys(_FEMALE, "she")
