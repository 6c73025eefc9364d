"""Small wordnets, and polarities of their synsets."""

SENSES = """# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss
a\t00000001\t0\t0.75\tcool#1\tunfriendly
a\t00000002\t0.875\t0\tcool#2 stylish#1\tin fashion
a\t00000003\t0.5\t0\twarm#1\tfriendly
\t\t\t\t#\t
"""


def lmf(lang, synsets):
    """Each synset is its words, its gloss and its antonym; its number is its offset and index."""
    entries = "".join(
        f'<LexicalEntry id="w{at}{word}"><Lemma writtenForm="{word}" partOfSpeech="a"/>'
        f'<Sense id="s{at}{word}" synset="{lang}-{at:08}-a"/></LexicalEntry>\n'
        for at, (words, *_) in enumerate(synsets, 1)
        for word in words.split()
    )
    definitions = "".join(
        f'<Synset id="{lang}-{at:08}-a" ili="i{at}" partOfSpeech="a"><Definition>{gloss}</Definition>'
        + f'<SynsetRelation relType="antonym" target="{lang}-{antonym:08}-a"/>' * bool(antonym)
        + "</Synset>\n"
        for at, (_, gloss, antonym) in enumerate(synsets, 1)
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource><Lexicon id="{lang}" label="Small" language="{lang}" email="" license="" version="1">
{entries}{definitions}</Lexicon></LexicalResource>"""


ENGLISH = lmf(
    "en", [("cool", "of a welcome", 3), ("cool stylish", "of a jacket", 0), ("warm", "friendly", 0)]
)
DUTCH = lmf("nl", [("koel kil", "", 0), ("hip", "", 0), ("hartelijk aardig", "", 0)])


def written(path, text):
    path.write_text(text, "utf-8")
    return path
