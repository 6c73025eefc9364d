"""Word polarities, and the lexicons that are installed. `formats/lexicons.py` reads and installs them."""

from pathlib import Path

from msgspec import Struct

from annotator.core.folders import data_folder
from annotator.core.installed import read_installed


class Lexicon(Struct):
    scores: dict[str, dict[str, float]]
    """From -1 to 1, by word in lower case and then by UD part of speech, with "" for any."""
    lang: str = ""
    published: bool = False
    """In the layout of a general-purpose lexicon, rather than a person's own table."""

    def score(self, word: str, upos: str | None = None) -> float | None:
        """Without a part of speech, the mean over those that the word has."""
        if not (senses := self.scores.get(word)):
            return None
        return sum(senses.values()) / len(senses) if upos is None else senses.get(upos, senses.get(""))


def lexicons_folder(lang: str) -> Path:
    return data_folder() / "lexicons" / lang


def installed_files(lang: str) -> list[tuple[Path, int]]:
    """Oldest first, each with the time of its installation, which tells when to read them again."""
    found = [(path, path.stat().st_mtime_ns) for path in lexicons_folder(lang).glob("*.json")]
    return sorted(found, key=lambda entry: entry[::-1])


def installed_lexicons(lang: str) -> list[Lexicon]:
    """Oldest first."""
    return [read_installed(path, Lexicon, "lexicon") for path, _ in installed_files(lang)]
