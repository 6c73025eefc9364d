"""Rolesets from PropBank's XML frame files, in the schema of version 3.1 or 3.4."""

import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from http.client import HTTPException
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple
from urllib.request import urlopen

from lxml import etree

from annotator.core.errors import AnnotatorError, InputError
from annotator.core.progress import Progress, stage
from annotator.formats.files import read_bytes, warn

REPOSITORY = "https://github.com/propbank/propbank-frames"
ARCHIVE = f"{REPOSITORY}/archive/refs/heads/main.zip"
LARGEST_FRAME_FILE = 16 * 2**20
LARGEST_SET = 512 * 2**20
"""Unpacked. The published set is a tenth of that."""
_USUAL_DOWNLOAD = 12 * 2**20
_TIMEOUT = 30
_CURE = f"Use the archive (.zip, .tar.gz or .tar.xz) or the folder from {REPOSITORY}."
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError)
_UNSUPPORTED = (NotImplementedError, RuntimeError)  # What zipfile says of other methods and of passwords.


class Entry(NamedTuple):
    name: str
    meaning: str
    roles: dict[str, str]
    aliases: dict[str, str]
    """Each with its word class."""


def read_rolesets(source: Path | None, progress: Progress) -> Iterator[Entry]:
    where = str(source or os.environ.get("ANNOTATOR_FRAMES_URL") or ARCHIVE)
    if source is None:
        files = _in_archive(_download(where, stage(progress, 0, 0.5)), where)
        progress = stage(progress, 0.5, 1)
    else:
        files = _in_folder(source) if source.is_dir() else _in_archive(read_bytes(source), where)
    found = False
    for count, (name, data, share) in enumerate(files):
        if count % 100 == 0:
            progress("Reading the PropBank frames", share)
        for entry in _parse(data, f"{where}, {name}"):
            found = True
            yield entry
    if not found:
        raise InputError.at(where, None, f"holds no PropBank frame files. {_CURE}")
    progress("Reading the PropBank frames", 1)


def _download(url: str, progress: Progress) -> bytes:
    data = bytearray()
    try:
        with urlopen(url, timeout=_TIMEOUT) as response:
            size = int(response.headers.get("Content-Length") or _USUAL_DOWNLOAD)
            while chunk := response.read(2**16):
                data += chunk
                _check_size(len(data), LARGEST_SET, url)
                progress("Downloading the PropBank frames", min(1, len(data) / size))
    except (OSError, HTTPException, ValueError) as error:
        raise AnnotatorError(
            f"The PropBank frames could not be downloaded from {url} ({error}). "
            "Check the connection, or download the archive elsewhere and install from that file."
        ) from error
    return bytes(data)


def _check_size(size: int, limit: int, where: str) -> None:
    if size > limit:
        raise InputError.at(
            where, None, f"larger than {limit // 2**20} MB, too large for frame files. {_CURE}"
        )


def _is_xml(name: str) -> bool:
    return name.lower().endswith(".xml")


def _in_folder(folder: Path) -> Iterator[tuple[str, bytes, float]]:
    """Each XML file's name and content, and the share of the work that is done."""
    paths = sorted(path for path in folder.rglob("*") if _is_xml(path.name) and path.is_file())
    for index, path in enumerate(paths):
        _check_size(path.stat().st_size, LARGEST_FRAME_FILE, str(path))
        yield str(path.relative_to(folder)), read_bytes(path), index / len(paths)


def _in_archive(data: bytes, where: str) -> Iterator[tuple[str, bytes, float]]:
    """Nothing is unpacked to disk."""
    stream = BytesIO(data)
    total = 0
    try:
        for name, size, content in _members(stream):
            total += size
            _check_size(total, LARGEST_SET, where)
            if content and _is_xml(name):
                _check_size(size, LARGEST_FRAME_FILE, f"{where}, {name}")
                yield name, content.read(), stream.tell() / len(data)
    except (*_DAMAGE, *_UNSUPPORTED) as error:
        raise InputError.at(where, None, f"this is no archive, or a damaged one. {_CURE}") from error


def _members(stream: BytesIO) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    if zipfile.is_zipfile(stream):
        with zipfile.ZipFile(stream) as archive:
            for entry in archive.infolist():
                with archive.open(entry) as content:
                    yield entry.filename, entry.file_size, content
    else:
        stream.seek(0)
        with tarfile.open(fileobj=stream) as tar:
            for member in tar:
                yield member.name, member.size, tar.extractfile(member) if member.isfile() else None


def _parse(data: bytes, where: str) -> list[Entry]:
    # Two published files have slips in their examples, which leave the rolesets whole.
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        root = None
    entries = [] if root is None else [_entry(each) for each in root.iter("roleset") if each.get("id")]
    found = len(entries), sum(len(entry.roles) for entry in entries)
    expected = data.count(b"<roleset "), data.count(b"<role ")
    cut_short = b"<frameset" in data and b"</frameset>" not in data
    if parser.error_log and (found != expected or cut_short):
        fault = parser.error_log[0]
        problem = f"not well-formed ({fault.message}), so rolesets or roles may be missing."
        warn(InputError.at(where, fault.line, problem))
    return entries


def _entry(roleset: etree._Element) -> Entry:
    roles: dict[str, str] = {}
    for role in roleset.iterfind("roles/role"):
        label = f"Arg{role.get('n', '').strip().upper()}"
        if label == "ArgM" and (function := role.get("f", "").strip()):
            label += f"-{function.upper()}"
        # The files capitalise at random: "Thing Sold".
        meaning = re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), _plain(role.get("descr")))
        roles[label] = f"{roles[label]}; {meaning}" if label in roles else meaning
    verbs_last = sorted(roleset.iterfind("aliases/alias"), key=lambda alias: alias.get("pos") == "v")
    aliases = {_plain(alias.text): alias.get("pos", "") for alias in verbs_last}
    predicate = roleset.getparent()
    aliases.setdefault(_plain(None if predicate is None else predicate.get("lemma")), "")
    aliases.pop("", None)
    return Entry(_plain(roleset.get("id")), _plain(roleset.get("name")), roles, aliases)


def _plain(text: str | None) -> str:
    return " ".join((text or "").split())
