"""The types of the clauses layer, and which of its spans belongs to a sign."""

from collections.abc import Sequence

from annotator.core.items import Item

COMPOUND = "compound"
COMPLEX_NP = "complex-NP"
RESTRICTIVE = "restrictive"
VERBAL = "verbal"
ADVERBIAL = "adverbial"
WH_CLAUSE = "wh-clause"
REPORTING = "reporting"
CLEFT = "cleft"
INDEPENDENT = "independent"
INTENSIFYING = "intensifying"
ADJECTIVAL = "adjectival"
NON_NOMINAL = "non-nominal"
TYPES = (
    *(COMPOUND, COMPLEX_NP, RESTRICTIVE, VERBAL, ADVERBIAL, WH_CLAUSE, REPORTING),
    *(CLEFT, INDEPENDENT, INTENSIFYING, ADJECTIVAL, NON_NOMINAL),
)

HEADLESS = frozenset((ADVERBIAL, WH_CLAUSE, REPORTING, INDEPENDENT))
"""These span the clause alone, so a bare mark that opens one lies just outside it."""

_GAP = 2
"""Room for a quotation mark and a space between a mark and its clause."""


def clause_around(sign: Item, clauses: Sequence[Item]) -> Item | None:
    """The smallest span that holds the sign and is not rejected.

    For a coordinator it is a compound clause, and for any other sign a complex constituent.
    """
    fitting = [
        clause
        for clause in clauses
        if clause.status != "rejected"
        and not (clause.suggestion and clause.suggestion.prompted)
        and _holds(clause, sign)
    ]
    return min(
        fitting, key=lambda clause: (clause.end - clause.start, clause.status != "accepted"), default=None
    )


def _holds(clause: Item, sign: Item) -> bool:
    if (clause.label == COMPOUND) != sign.label.startswith("C"):
        return False
    if clause.label == COMPOUND:
        return clause.start < sign.start and sign.end < clause.end
    if sign.end - sign.start > 1:
        # A person may leave the comma of ", when" outside the span.
        return clause.start < sign.end <= clause.end
    opens = clause.label in HEADLESS and 0 <= clause.start - sign.end <= _GAP
    closes = sign.label.startswith("ES") and 0 <= sign.start - clause.end <= _GAP
    return opens or closes or clause.start <= sign.start < clause.end
