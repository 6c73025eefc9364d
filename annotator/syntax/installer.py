"""Finding and installing the spaCy pipelines, without importing spaCy."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from annotator.core.errors import AnnotatorError, MissingPipelineError
from annotator.core.folders import data_folder, installed_places
from annotator.core.languages import LANGUAGES
from annotator.core.progress import Progress, silent

PIPELINES = {"en": "en_core_web_md", "nl": "nl_core_news_md"}
VERSION = "3.8.0"


def pipeline_id(lang: str) -> str:
    return f"{PIPELINES[lang]}-{VERSION}"


def _candidates(lang: str) -> Iterable[Path]:
    yield from installed_places("pipelines", pipeline_id(lang))
    if (package := find_spec(PIPELINES[lang])) and package.origin:
        yield Path(package.origin).with_name(pipeline_id(lang))


def _installed(lang: str) -> Path | None:
    return next((path for path in _candidates(lang) if (path / "config.cfg").is_file()), None)


def missing_pipelines() -> list[str]:
    return [lang for lang in PIPELINES if not _installed(lang)]


def pipeline_path(lang: str) -> Path:
    if path := _installed(lang):
        return path
    raise MissingPipelineError(
        f"The {LANGUAGES[lang]} pipeline ({PIPELINES[lang]}) is not installed. "
        "Run `annotator setup`, or `annotator setup --from FOLDER` on a machine without a network."
    )


def install_pipelines(source: Path | None = None, progress: Progress = silent) -> list[str]:
    """Install what is missing, from conda-forge or from a folder, and return those languages.

    The download library can crash as its process exits, so fronts call this in a worker.
    """
    home = data_folder() / "pipelines"
    missing = missing_pipelines()
    for lang in missing:
        try:
            home.mkdir(parents=True, exist_ok=True)
            # Built beside its place and then renamed, so that no half-installed pipeline is ever found.
            with tempfile.TemporaryDirectory(dir=home, prefix=".installing-") as scratch:
                found = (
                    _find(lang, source, Path(scratch)) if source else _fetch(lang, Path(scratch), progress)
                )
                shutil.rmtree(home / found.name, ignore_errors=True)
                found.rename(home / found.name)
        except OSError as error:
            raise AnnotatorError(
                f"The {LANGUAGES[lang]} pipeline could not be put in {home}: {error}"
            ) from error
    return missing


def _unpacked(lang: str, folder: Path) -> Path | None:
    return next((path.parent for path in folder.rglob(f"{pipeline_id(lang)}/config.cfg")), None)


def _find(lang: str, source: Path, scratch: Path) -> Path:
    if source.name == pipeline_id(lang) and (source / "config.cfg").is_file():
        source = source.parent
    if folder := _unpacked(lang, source):
        return shutil.copytree(folder, scratch / folder.name)
    for archive in sorted(source.glob(f"*{pipeline_id(lang)}*")):
        if archive.suffix in (".conda", ".whl"):
            return _extract(lang, archive, scratch)
    raise AnnotatorError(
        f"{source} does not hold {pipeline_id(lang)}. Put its folder, .conda file or .whl file there."
    )


def _extract(lang: str, archive: Path, scratch: Path) -> Path:
    from rattler.package_streaming import extract

    try:
        if archive.suffix == ".whl":
            shutil.unpack_archive(archive, scratch / "unpacked", "zip")
        else:
            extract(archive, scratch / "unpacked")
    except Exception as error:  # The library's errors share no narrower base.
        raise AnnotatorError(f"{archive} is damaged ({error}). Copy it again.") from error
    if folder := _unpacked(lang, scratch / "unpacked"):
        return folder
    raise AnnotatorError(f"{archive} does not hold {pipeline_id(lang)}.")


class _Download:
    def __init__(self, lang: str, size: int, progress: Progress) -> None:
        self.message = f"Downloading the {LANGUAGES[lang]} pipeline"
        self.size, self.progress = size, progress
        self.data = bytearray()

    def write(self, chunk: bytes) -> None:
        self.data += chunk
        self.progress(self.message, min(1.0, len(self.data) / self.size))


def _fetch(lang: str, scratch: Path, progress: Progress) -> Path:
    import asyncio

    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_writer

    async def download() -> tuple[bytearray, bytes | None]:
        spec = f"spacy-model-{PIPELINES[lang]} =={VERSION}"
        channel = os.environ.get("ANNOTATOR_CHANNEL", "conda-forge")
        found = await Gateway(scratch / "index").query([channel], ["noarch"], [spec], recursive=False)
        record = next(
            record for records in found for record in records if record.file_name.endswith(".conda")
        )
        writer = _Download(lang, record.size or 1, progress)
        await download_to_writer(Client(), record.url, writer)
        return writer.data, record.sha256

    progress(f"Downloading the {LANGUAGES[lang]} pipeline", 0)
    try:
        data, checksum = asyncio.run(download())
    except Exception as error:  # The library's errors share no narrower base.
        raise AnnotatorError(
            f"The {LANGUAGES[lang]} pipeline could not be downloaded ({str(error).strip()}). "
            "Check the network and try again, or install it from a folder: `annotator setup --from FOLDER`."
        ) from error
    if hashlib.sha256(data).digest() != checksum:
        raise AnnotatorError(f"The {LANGUAGES[lang]} pipeline arrived damaged. Try again.")
    (scratch / "pipeline.conda").write_bytes(data)
    return _extract(lang, scratch / "pipeline.conda", scratch)
