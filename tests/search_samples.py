"""A small corpus with given trees, so that searching it needs no parser."""

from alpino_samples import document, item
from msgspec.structs import replace

import annotator
from annotator.core import spans

DUTCH = (
    "Het/lid/2/det kind/n/3/nsubj at=eten/pv/0/root een/lid/5/det appel/n/3/obj ./let/3/punct",
    "De/lid/2/det man/n/6/nsubj die/betr/4/nsubj zong=zingen/pv/2/acl:relcl ,/let/4/punct "
    "bleef=blijven/pv/0/root omdat/dat/9/mark het/pron/9/nsubj regende=regenen/pv/6/advcl",
    "De/lid/2/det deur/n/4/nsubj:pass werd=worden/pv/4/aux:pass geopend=openen/vd/0/root",
    "Jan/name/3/nsubj Smit/name/1/flat probeerde=proberen/pv/0/root te/vz/5/mark slapen/inf/3/xcomp",
    "Zij/pron/2/nsubj belde=bellen/pv/0/root hem/pron/2/obj op/fin/2/compound:prt en/en/7/cc "
    "hij/pron/7/nsubj kwam=komen/pv/2/conj",
    "Ik/pron/2/nsubj zag=zien/pv/0/root dat/dat/5/mark zij/pron/5/nsubj gelachen=lachen/vd/2/ccomp "
    "had=hebben/pv/5/aux",
)
FICTION = (
    "Piet/name/3/nsubj Paal/name/1/flat kookte=koken/pv/0/root en/en/5/cc bakte=bakken/pv/3/conj",
    "Kim/name/2/nsubj at=eten/pv/0/root soep/n/2/obj en/en/5/cc brood/n/3/conj",
)


def corpus():
    """News with a reviewed layer of signs and some roles, and fiction without any."""
    news = document(*DUTCH, id="news", meta={"genre": "news"})
    ate, called = item(news, "eat.01", " at "), item(news, "call.02", "belde", " op ")
    ate, called = (trimmed(news, each) for each in (ate, called))
    arguments = [("Arg0", "Het kind", ate), ("Arg1", "een appel", ate), ("Arg0", "Zij", called)]
    signs = [item(news, "SSEV", "die"), item(news, "SSEV", "omdat"), trimmed(news, item(news, "CEV", " en "))]
    news.layers = {
        "signs": signs,
        "roles": [ate, called, *(item(news, role, words, parent=verb) for role, words, verb in arguments)],
    }
    news.reviewed = {"signs": [(0, len(news.text))]}
    documents = [news, document(*FICTION, id="tale", meta={"genre": "fiction"})]
    for sentence in (each for whole in documents for each in whole.sentences):
        sentence.source = "imported"
    return documents


def trimmed(whole, given):
    return replace(given, fragments=tuple(spans.trimmed(whole.text, each) for each in given.fragments))


def found(project, field="match", **conditions):
    return [
        getattr(hit, field) for hit in annotator.search(project, annotator.Query(**conditions), parse=False)
    ]
