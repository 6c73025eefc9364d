"""Wordnets in WN-LMF, and polarities of English synsets: reading them, and keeping them for all projects."""

import lzma
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from annotator.core.errors import InputError
from annotator.core.languages import LANGUAGES, language_code
from annotator.core.wording import counted
from annotator.core.wordnets import CLASSES, SenseScores, Synset, Wordnet, sense_scores_file, wordnet_file
from annotator.formats.files import LARGEST_FILE, head, read_text, unreadable, writing
from annotator.formats.lexicons import unpacked_text, word_key
from annotator.formats.markup import parse_xml_text

_KEY = re.compile(r"(?<!\d)(\d{8})-([nvasr])$")
_DOCTYPE = '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-{}.dtd">'
_BACK = {"hypernym": "hyponym", "hyponym": "hypernym", "antonym": "antonym", "similar": "similar"}
"""The relations that are kept, beside holonyms, each with its reverse, which a file may leave unsaid."""
_CURE = "Give a wordnet in WN-LMF, SentiWordNet 3.0 or Pattern's English lexicon."


def _key(offset: str, kind: str) -> str:
    return f"{offset}-{'a' if kind == 's' else kind}"


def _wordnet(lexicon: Any, lang: str) -> Wordnet:
    given = [each for each in lexicon.get("synsets", ()) if not each.get("external")]
    places = {each["id"]: at for at, each in enumerate(given)}
    synsets = [
        Synset(
            CLASSES.get(each.get("partOfSpeech", ""), ""),
            [],
            _key(*found.groups()) if (found := _KEY.search(each["id"])) else "",
            "" if each["ili"] == "in" else each["ili"],
            " ".join(definition["text"] for definition in each.get("definitions", ())),
        )
        for each in given
    ]
    senses: dict[str, list[int]] = {}
    relations = [(at, each.get("relations", ())) for at, each in enumerate(given)]
    for entry in lexicon.get("entries", ()):
        word = word_key(entry["lemma"]["writtenForm"])
        for sense in entry.get("senses", ()):
            at = places[sense["id"]] = places[sense["synset"]]
            synsets[at].upos = synsets[at].upos or CLASSES.get(entry["lemma"]["partOfSpeech"], "")
            if word not in synsets[at].words:
                synsets[at].words.append(word)
                senses.setdefault(word, []).append(at)
            relations.append((at, sense.get("relations", ())))
    links: dict[tuple[int, str, int], None] = {}
    for at, relation in ((at, each) for at, own in relations for each in own if each["target"] in places):
        kind, target = relation["relType"], places[relation["target"]]
        if kind in _BACK:
            links[at, kind, target] = links[target, _BACK[kind], at] = None
        elif kind.startswith("holo"):
            links[at, "holonym", target] = None
    for at, kind, target in links:
        synsets[at].links.setdefault(kind, []).append(target)
    return Wordnet(lexicon["label"], lang, synsets, senses)


def _resources(path: Path) -> Iterator[Path]:
    """`wn` insists on two exact first lines, which an editor or an export does not always leave."""
    from wn.project import iterpackages

    if "<LexicalResource" not in head(path):
        yield from (each.resource_file() for each in iterpackages(path) if each.type == "wordnet")
        return
    text = read_text(path)
    prologue, root, rest = text.partition("<LexicalResource")
    version = found[1] if (found := re.search(r"WN-LMF-(?:relaxed-)?(1\.\d)", prologue)) else "1.1"
    lines = '<?xml version="1.0" encoding="UTF-8"?>', _DOCTYPE.format(version)
    with TemporaryDirectory() as folder:
        padding = "\n" * max(1, prologue.count("\n") - 1)
        (plain := Path(folder, "wordnet.xml")).write_bytes(
            ("\n".join(lines) + padding + root + rest).encode()
        )
        yield plain


def read_wordnets(path: Path) -> list[Wordnet]:
    """The English and Dutch ones in a WN-LMF file, perhaps compressed, or in a folder or archive."""
    from wn import Error, lmf

    found = []
    try:
        for resource in _resources(path):
            if resource.stat().st_size > LARGEST_FILE:
                raise InputError.at(
                    path, None, f"it unpacks to more than {LARGEST_FILE // 2**20} MB. {_CURE}"
                )
            if any(map(language_code, _languages(resource))):
                lexicons = lmf.load(resource, progress_handler=None)["lexicons"]
                found += [
                    _wordnet(each, lang)
                    for each in lexicons
                    if (lang := language_code(each["language"])) and not each.get("extends")
                ]
    except (Error, AssertionError, KeyError, ValueError, EOFError, tarfile.TarError) as error:
        line = getattr(error.__cause__, "lineno", None)
        detail = f"something refers to {error}, which it lacks" if isinstance(error, KeyError) else str(error)
        raise InputError.at(
            path, line, f"this is no sound wordnet ({detail or 'a part is missing'}). {_CURE}"
        ) from error
    except OSError as error:
        raise unreadable(path, error) from error
    if not (found := [each for each in found if each.senses]):
        raise InputError.at(path, None, f"it holds no English or Dutch words. {_CURE}")
    return found


def _languages(resource: Path) -> list[str]:
    """Far quicker than loading, which matters in a collection of thirty languages."""
    found = re.findall(rb"<Lexicon\s[^>]*?\blanguage=[\"']([^\"']+)", resource.read_bytes())
    return [each.decode("ascii", "ignore") for each in found]


def _sentiwordnet(text: str, path: Path) -> Iterator[tuple[str, list[str], float]]:
    for number, line in enumerate(text.splitlines(), 1):
        if (line := line.replace('"', "").strip()) and line[0] != "#" and not line.startswith("POS\t"):
            try:
                kind, offset, positive, negative, terms, *_ = line.split("\t")
                key, score = _key(f"{int(offset):08}", kind), float(positive) - float(negative)
                if kind not in CLASSES or not terms or not -1 <= score <= 1:
                    raise ValueError(line)
            except ValueError as error:
                problem = (
                    "expected a class, an offset, two scores from 0 to 1 and terms, between tabs. Mend it."
                )
                raise InputError.at(path, number, problem) from error
            yield key, [word_key(term.partition("#")[0]) for term in terms.split()], score


def _pattern(text: str, path: Path) -> Iterator[tuple[str, list[str], float]]:
    for word in parse_xml_text(path, text).iter("word"):
        synset, polarity = word.get("wordnet_id", ""), word.get("polarity", "")
        if (found := re.fullmatch(r"([nvasr])-(\d+)", synset)) and re.fullmatch(r"-?[01](\.\d+)?", polarity):
            yield _key(found[2].zfill(8), found[1]), [word_key(word.get("form", ""))], float(polarity)


def read_sense_scores(path: Path) -> SenseScores | None:
    """SentiWordNet 3.0, or Pattern's XML. None for a file of any other kind."""
    if path.suffix.lower() in (".gz", ".tgz") or ".tar" in path.suffixes or path.is_dir() or _is_lmf(path):
        return None
    text = unpacked_text(path)
    if re.search(r"<sentiment\b", text[:10_000]):
        entries = (
            list(_pattern(text, path)) if re.search(r"<sentiment[^>]*language=.en", text[:10_000]) else []
        )
    else:
        entries = list(_sentiwordnet(text, path)) if re.search(r'[nvar]"?\t"?\d+"?\t', text[:100_000]) else []
    if not entries:
        raise InputError.at(path, None, f"it gives no scores to English synsets. {_CURE}")
    scores: dict[str, list[float]] = {}
    words: dict[str, list[str]] = {}
    for key, terms, score in entries:
        scores.setdefault(key, []).append(score)
        words.setdefault(key, []).extend(terms)
    return SenseScores({key: round(fmean(own), 3) for key, own in scores.items()}, words)


def _is_lmf(path: Path) -> bool:
    try:
        with lzma.open(path) as packed:
            return b"<LexicalResource" in packed.read(4096)
    except (OSError, EOFError, lzma.LZMAError):
        return "<LexicalResource" in head(path)


def install_wordnet(path: Path | str) -> str:
    """Keep a wordnet, or polarities of synsets, in place of any earlier. Returns what was installed."""
    path = Path(path)
    kept: dict[Path, tuple[object, str]]
    if scores := read_sense_scores(path):
        kept = {sense_scores_file(): (scores, f"the polarities of {counted(len(scores.scores), 'synset')}")}
    else:
        kept = {
            wordnet_file(each.lang): (
                each,
                f"{each.name}, with {counted(len(each.senses), f'{LANGUAGES[each.lang]} word')}",
            )
            for each in sorted(read_wordnets(path), key=lambda each: len(each.senses))
        }
    for file, (content, _) in kept.items():
        with writing(file) as stream:
            stream.write(msgspec.json.encode(content))
    return f"Installed {' and '.join(said for _, said in kept.values())}."
