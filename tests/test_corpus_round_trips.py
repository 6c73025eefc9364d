"""Every shape of layer through the formats of other annotation tools, and the public samples of those."""

import shutil
import tempfile
import warnings
from pathlib import Path

import pytest
from corpus_samples import corpora as any_corpus
from hypothesis import given, settings
from msgspec.structs import replace
from opinion_samples import outline

import annotator
from annotator.core.errors import InputError, InputWarning
from annotator.core.sentences import uncovered
from annotator.formats import FORMATS

pytestmark = pytest.mark.filterwarnings("error::annotator.core.errors.InputWarning")
TYPED = ["webanno", "xmi", "folia"]


def through(documents, format, *, with_records=True):
    with tempfile.TemporaryDirectory() as folder:
        losses = FORMATS[format].write(documents, Path(folder, "out"))
        for record in () if with_records else Path(folder).rglob("*.annotator.json"):
            record.unlink()
        return annotator.read(Path(folder, "out")), losses


def words(document):
    return [[(token.start, token.end, token.form) for token in each.tokens] for each in document.sentences]


@pytest.mark.parametrize("format", TYPED)
@settings(max_examples=25)
@given(before=any_corpus(extras=True))
def test_with_its_record_everything_comes_back(format, before):
    [after], losses = through([before], format)
    assert all(loss.startswith(("Only in the", "Labels of whole")) for loss in losses)
    for field in ("id", "text", "meta", "reviewed", "definitions"):
        assert getattr(after, field) == getattr(before, field)
    assert words(after) == words(before)
    for layer in before.layers:
        assert outline(after, layer) == outline(before, layer), layer


@pytest.mark.parametrize("format", TYPED)
@settings(max_examples=25)
@given(before=any_corpus())
def test_the_files_themselves_hold_every_layer(format, before):
    # Without the record, the links of a chain of one's own are a layer of relations.
    topics = [item for item in before.layers["topics"] if not item.target]
    before = replace(before, layers=before.layers | {"topics": topics})
    [after], _ = through([before], format, with_records=False)
    assert after.text.split() == before.text.split()
    for layer in before.layers:
        assert outline(after, layer, places=format != "folia") == outline(
            before, layer, places=format != "folia"
        )


@settings(max_examples=25)
@given(before=any_corpus(labels=["PER", "x|y[2]", "<b>😀"]))
def test_layers_of_ones_own_come_back_from_brat(before):
    own = {name: [replace(each, values={}) for each in before.layers[name]] for name in before.definitions}
    [after], _ = through([before := replace(before, layers=own)], "brat")
    assert after.definitions == before.definitions
    for layer in own:
        assert outline(after, layer) == outline(before, layer), layer


@pytest.fixture
def samples(corpora, tmp_path):
    def unpack(name):
        shutil.unpack_archive(corpora / "data/format-samples" / f"{name}.tar.xz", tmp_path / name)
        return tmp_path / name

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InputWarning)
        yield unpack


def all_layers(document, places=True):
    return sorted(each for layer in document.layers for each in outline(document, layer, places))


def test_each_public_tsv_file_says_what_its_xmi_twin_does(samples):
    twins = sorted(samples("webanno-tsv3").rglob("*.xmi"))
    differing = set()
    for twin in twins:
        [xmi], [tsv] = annotator.read(twin), annotator.read(twin.with_suffix(".tsv"))
        if (all_layers(xmi), [each.tokens for each in xmi.sentences]) != (
            all_layers(tsv),
            [each.tokens for each in tsv.sentences],
        ):
            differing.add(twin.parent.name)
    # These files differ themselves: TSV moves a span that lies between tokens, and a feature is renamed.
    causes = ("Whitespace", "IsMovedTo", "MultipleFeatureValues")
    assert all(any(cause in name for cause in causes) for name in differing), sorted(differing)
    assert (len(twins), len(differing)) == (73, 10)


@pytest.mark.parametrize(
    ("archive", "pattern", "format", "opened", "refused"),
    [
        ("webanno-tsv3", "**/*.tsv", "webanno", 77, 0),
        ("webanno-tsv3", "**/*.xmi", "xmi", 73, 0),
        ("uima-xmi", "**/*.xmi", "xmi", 14, 2),
        ("folia", "*.xml", "folia", 59, 1),
    ],
)
def test_public_samples_open_and_come_back(archive, pattern, format, opened, refused, samples):
    errors, count = list[InputError](), 0
    for path in sorted(samples(archive).glob(pattern)):
        documents = annotator.read(path, on_error=errors.append)
        count += bool(documents)
        for before in (each for each in documents if not uncovered(each.text, 0, each.sentences)):
            [after], losses = through([before], format)
            if not any("cover no word" in loss for loss in losses):
                assert (after.text, all_layers(after)) == (before.text, all_layers(before)), path
            assert after.sentences == before.sentences, path
    assert (count, len(errors)) == (opened, refused)
    assert all("holds no text" in str(error) for error in errors)


def test_invalid_folia_samples_get_their_cause(samples):
    causes = {
        **{"inconsistenttext": "inconsistent text", "invalid-wref": "DOES.NOT.EXIST", "offset": "offset 3"},
        **{"missingannotator": "not declared", "set_and": "not declared", "nodefault": "no default set"},
        "syntax_error": "stands directly in",
    }
    folder = samples("folia") / "erroneous"
    warnings.simplefilter("error", InputWarning)
    for start, cause in causes.items():
        for path in list(folder.glob(f"{start}*")) or [folder / start]:
            with pytest.raises((InputError, InputWarning), match=f"line .*{cause}"):
                annotator.read(path)
