"""The English pipeline's ClearNLP dependencies, converted to Universal Dependencies.

ClearNLP makes prepositions and copulas heads and chains conjuncts; UD makes content words heads.
"""

from annotator.core.sentences import ROOT, Token


def _words(listing: str) -> set[str]:
    return set(listing.split())


_RENAMED = {
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "dobj": "obj",
    "dative": "iobj",
    "poss": "nmod:poss",
    "predet": "det:predet",
    "preconj": "cc:preconj",
    "prt": "compound:prt",
    "relcl": "acl:relcl",
    "neg": "advmod",
    "quantmod": "advmod",
    "intj": "discourse",
    "meta": "dep",
    "oprd": "xcomp",
    "acomp": "xcomp",
    "attr": "xcomp",
    "nmod": "compound",
    "pobj": "obl",
    "pcomp": "advcl",
    "agent": "obl",
    "prep": "obl",
    "npadvmod": "obl:unmarked",
}
_NOMINAL = {"NOUN", "PROPN", "PRON", "NUM", "SYM", "DET"}
_OBJECTS = ("pobj", "pcomp")
_FIXED = {
    ("according", "to"),
    ("as", "of"),
    ("as", "well"),
    ("because", "of"),
    ("due", "to"),
    ("instead", "of"),
    ("less", "than"),
    ("more", "than"),
    ("prior", "to"),
    ("rather", "than"),
    ("so", "that"),
    ("such", "as"),
}
_ADDRESSING = _words("""
    advise allow ask assure convince inform notify persuade remind teach tell urge warn
""")
_REPORTING = _words("""
    add admit agree announce answer argue ask assume believe call claim comment complain conclude
    continue cry declare exclaim explain fear feel find guess hear hope insist know laugh mean murmur
    mutter note observe promise read recall reckon remark repeat reply report reveal say seem shout show
    sigh state suggest suppose tell think warn whisper wonder write
""")
_TITLES = _words("""
    dr general judge miss mr mrs ms president prof professor senator sir
""")
_INSTITUTIONS = _words("""
    agency airlines america association avenue bank center city club co college committee company corp
    corporation council county court day department energy group hotel house inc institute island ltd
    office park party river road school service state street times university
""")


def to_universal(tokens: list[Token]) -> None:
    """Rewrite heads and relations in place."""
    tree = _Editor(tokens)
    tree.flatten_coordination()
    for index in reversed(range(len(tokens))):
        tree.demote_preposition(index)
    for index, token in enumerate(tokens):
        if token.lemma == "be":
            tree.demote_copula(index)
    for index, token in enumerate(tokens):
        token.rel = tree.universal_relation(index)
    for index in range(len(tokens)):
        tree.raise_object(index)
        tree.mark_extraposition(index)
        tree.join_fixed(index)
        tree.flatten_name(index)
    tree.order_run_ons()
    tree.attach_separators()


class _Editor:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.children: list[list[int]] = [[] for _ in tokens]
        self.prepositional: set[int] = set()
        self.run_ons: list[int] = []
        for index, token in enumerate(tokens):
            if token.head != ROOT:
                self.children[token.head].append(index)

    def dependents(self, index: int, *rels: str) -> list[int]:
        return sorted(child for child in self.children[index] if self.tokens[child].rel in rels)

    def attach(self, index: int, head: int, rel: str = "") -> None:
        token = self.tokens[index]
        if token.head != ROOT:
            self.children[token.head].remove(index)
        if head != ROOT:
            self.children[head].append(index)
        token.head, token.rel = head, rel or token.rel

    def promote(self, dependent: int, head: int, demoted_as: str) -> None:
        """Let `dependent` take the place and the other dependents of its head."""
        self.attach(dependent, self.tokens[head].head, self.tokens[head].rel)
        for child in list(self.children[head]):
            self.attach(child, dependent)
        self.attach(head, dependent, demoted_as)

    def flatten_coordination(self) -> None:
        for index, token in enumerate(self.tokens):
            if token.rel == "cc":
                later = [child for child in self.dependents(token.head, "conj") if child > index]
                if later:
                    self.attach(index, later[0])
        for index, token in enumerate(self.tokens):
            if token.rel == "conj" and self.tokens[token.head].rel == "conj":
                self.attach(index, self.tokens[token.head].head)

    def demote_preposition(self, index: int) -> None:
        token = self.tokens[index]
        objects = self.dependents(index, *_OBJECTS)
        if not objects and token.rel in ("prep", "agent") and token.upos in ("ADP", "SCONJ", "VERB"):
            objects = self.dependents(index, "prep", "amod")[:1]
        if not objects:
            return
        # In "because of rain" the object is the noun; the pcomp is part of the preposition.
        main = (self.dependents(index, "pobj") or objects)[0]
        is_clause = self.tokens[main].rel == "pcomp" and self.tokens[main].upos in ("VERB", "AUX")
        fixed = [other for other in objects if other != main and self.tokens[other].upos == "ADP"]
        self.promote(main, index, "mark" if is_clause else "case")
        for part in fixed:
            self.attach(part, index, "fixed")
        self.prepositional.add(main)

    def demote_copula(self, index: int) -> None:
        token = self.tokens[index]
        if token.rel in ("aux", "auxpass"):
            return
        complements = self.dependents(index, "acomp", "attr")
        if self.dependents(index, "expl"):
            token.upos = "VERB"
            for complement in complements[:1]:
                self.tokens[complement].rel = "nsubj"
            return
        if not complements and not self.dependents(index, "ccomp", "xcomp"):
            complements = [child for child in self.dependents(index, "prep") if child > index] or [
                child
                for child in self.dependents(index, "advmod")[::-1]
                if child > index or self.tokens[child].xpos == "WRB"
            ]
        if complements:
            main = next((child for child in complements if child > index), complements[0])
            self.promote(main, index, "cop")
            self.prepositional.discard(main)
            if index in self.prepositional:
                self.prepositional.add(main)
            token.upos = "AUX"

    def universal_relation(self, index: int) -> str:
        token = self.tokens[index]
        if token.head == ROOT:
            return "root"
        head = self.tokens[token.head]
        clause_of_head = any(child < index for child in self.dependents(token.head, "cop"))
        in_nominal = head.upos in _NOMINAL and token.head < index
        if index in self.prepositional and token.rel in ("prep", "agent", "dative", "pobj", "pcomp"):
            if self.dependents(index, "mark"):
                return "acl" if in_nominal else "advcl"
            return "obl:agent" if token.rel == "agent" else "nmod" if in_nominal else "obl"
        if token.rel == "aux" and token.xpos == "TO":
            return "mark"
        if token.rel == "npadvmod" and in_nominal and not clause_of_head:
            return "nmod:unmarked"
        if token.rel == "ccomp" and index < token.head and self._is_run_on(index, token.head):
            self.run_ons.append(index)
            return "parataxis"
        if token.rel == "dobj" and self._is_addressee(index):
            return "iobj"
        if token.rel in ("compound", "nmod") and token.upos == "ADJ":
            return "amod"
        return _RENAMED.get(token.rel, token.rel)

    def _is_addressee(self, index: int) -> bool:
        verb = self.tokens[index].head
        return self.tokens[verb].lemma in _ADDRESSING and (
            self.tokens[index].xpos == "PRP" or bool(self.dependents(verb, "ccomp", "xcomp"))
        )

    def raise_object(self, index: int) -> None:
        """In "let it dry" the pronoun is the object of the first verb."""
        token = self.tokens[index]
        if token.rel != "ccomp" or index < token.head or self.tokens[token.head].upos != "VERB":
            return
        subjects = self.dependents(index, "nsubj", "nsubj:pass")
        verbs = [index, *self.dependents(index, "aux", "aux:pass", "cop")]
        if (
            subjects
            and not any(self.tokens[verb].xpos in ("VBD", "VBP", "VBZ", "MD") for verb in verbs)
            and all(self.tokens[mark].xpos == "TO" for mark in self.dependents(index, "mark"))
        ):
            self.attach(subjects[0], token.head, "obj")
            token.rel = "xcomp"

    def mark_extraposition(self, index: int) -> None:
        """In "it is hard to say" the clause is the subject."""
        token = self.tokens[index]
        if token.rel == "nsubj" and token.form.lower() == "it" and self.dependents(token.head, "cop"):
            clauses = [child for child in self.dependents(token.head, "xcomp", "ccomp") if child > token.head]
            if clauses:
                token.rel, self.tokens[clauses[0]].rel = "expl", "csubj"

    def join_fixed(self, index: int) -> None:
        if not index or (self.tokens[index - 1].form.lower(), self.tokens[index].form.lower()) not in _FIXED:
            return
        first, second = self.tokens[index - 1], self.tokens[index]
        if second.rel not in ("case", "mark", "advmod", "cc"):
            return
        if first.head == index:
            self.promote(index - 1, index, "fixed")
        elif first.head == second.head and not self.children[index]:
            self.attach(index - 1, first.head, second.rel)
            self.attach(index, index - 1, "fixed")

    def flatten_name(self, last: int) -> None:
        """A person's name hangs from its first word. One with an article or a common noun is a compound."""
        token = self.tokens[last]
        if token.xpos != "NNP" or token.form.lower().rstrip(".") in _INSTITUTIONS:
            return
        if token.rel == "compound" and self.tokens[token.head].upos == "PROPN":
            return
        first = last
        while (
            first
            and (before := self.tokens[first - 1]).rel == "compound"
            and before.xpos == "NNP"
            and first <= before.head <= last
            and before.form.lower().rstrip(".") not in _TITLES
        ):
            first -= 1
        if not 0 < last - first < 3 or self.dependents(last, "det"):
            return
        self.promote(first, last, "flat")
        for part in range(first + 1, last):
            self.attach(part, first, "flat")

    def _is_run_on(self, first: int, second: int) -> bool:
        """ClearNLP files the first of two clauses in a row as a complement of the second."""
        later = [self.tokens[child] for child in self.children[second] if child > first]
        if any(token.form in (";", ":") or token.rel == "ccomp" for token in later):
            return True
        quoted = any(token.xpos == "''" for token in self.tokens[first:second])
        return not quoted and self.tokens[second].lemma.lower() not in _REPORTING

    def order_run_ons(self) -> None:
        for index in reversed(self.run_ons):
            second = self.tokens[index].head
            if index < second:
                self.attach(index, self.tokens[second].head, self.tokens[second].rel)
                self.attach(second, index, "parataxis")

    def attach_separators(self) -> None:
        """A comma before a conjunct belongs to it."""
        for index, token in enumerate(self.tokens):
            if token.rel != "conj":
                continue
            first = index
            while self.children[first] and min(self.children[first]) < first:
                first = min(self.children[first])
            before = first - 1
            if before >= 0 and self.tokens[before].form in (",", ";") and not self.children[before]:
                self.attach(before, index)
