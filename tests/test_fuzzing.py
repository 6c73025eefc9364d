"""Whatever happens to a file, its reader gives sound documents or a message for the user."""

import io
import os
import re
import warnings
import zipfile

import pytest
from document_samples import HTML, ROWS, RTF, TEXT, docx, save_odt, save_pdf, xlsx, zipped
from driver import mark, write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st

import annotator
from annotator.core.errors import AnnotatorError, InputWarning
from annotator.formats import FORMATS

EXAMPLES = int(os.environ.get("ANNOTATOR_FUZZ_EXAMPLES", 60))
STORY = "Ida rang Bo up, and she liked the stew.\n\nIt was hot."
WORK = {
    "id": "d1",
    "text": STORY,
    "meta": {"genre": "news"},
    "layers": {
        "signs": [mark(STORY, ", and", "CEV", note="odd")],
        "roles": [mark(STORY, "liked", "like.01", arguments=[mark(STORY, "she", "Arg0")])],
        "coreference": [{"mentions": [mark(STORY, "Ida", ""), mark(STORY, "she", "")]}],
        "aspects": [
            mark(STORY, "stew", "Food-Quality", polarity="positive")
            | {"opinions": [mark(STORY, "liked", "positive")]}
        ],
        "calls": [mark(STORY, "rang", "call", fragments=[[4, 8], [12, 14]], end=14)],
    },
}
MMAX2 = {
    "a.mmax": b"<mmax_project><words>words.xml</words></mmax_project>",
    "common_paths.xml": b'<common_paths><level name="np">$_np.xml</level></common_paths>',
    "words.xml": b'<words><word id="word_1">Els</word><word id="word_2">zelf</word></words>',
    "a_np.xml": b'<markables><markable id="m1" span="word_1..word_2"/>'
    b'<markable id="m2" span="word_2" ref="m1" type="ident"/></markables>',
}
ODD = [
    b"",
    b"0",
    b"-1",
    b"1",
    b"2",
    b"7",
    b"9" * 30,
    b"9" * 5000,
    b"1.5",
    b"1e999",
    b"null",
    b"[]",
    b"_",
    b"x",
]
ODD += [*(bytes([byte]) for byte in b"\0\t\n\r \"'<>&(){}[]|*#=,;:-.\\\xff"), "²".encode(), "😀".encode()]
PIECE = re.compile(rb"[A-Za-z]+|\d+|.", re.DOTALL)


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    """Parsed once for all formats."""
    folder = tmp_path_factory.mktemp("work")
    (document,) = annotator.read(write_jsonl(folder / "a.jsonl", WORK))
    annotator.write([document], folder / "a.conllu", "conllu")
    document.sentences = annotator.read(folder / "a.conllu")[0].sentences
    return document


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def sample(entry, work, folder):
    """By name, the sound files of a format."""
    path = folder / f"a{entry.suffixes[0]}"
    made = {"text": TEXT.encode(), "html": HTML.encode(), "rtf": RTF.encode(), "docx": docx()}
    made |= {"csv": b'id;text;lang\nr1;"It was ""hot"".";en\nr2;Koud.;nl\n', "xlsx": xlsx(a=ROWS)}
    if entry.name == "mmax2":
        return MMAX2
    if entry.name in made:
        return {path.name: made[entry.name]}
    if save := {"odt": save_odt, "pdf": save_pdf}.get(entry.name):
        save(path)
    else:
        annotator.write([work], path, entry.name)
    data = path.read_bytes()
    path.unlink()
    return members(data) if path.suffix == ".zip" else {path.name: data}


def mutated(data, random):
    if data.startswith(b"PK\3\4") and random.random() < 0.8:
        inside = members(data)
        name = random.choice([name for name in inside if "theme" not in name and "docProps" not in name])
        return zipped(inside | {name: mutated(inside[name], random)})
    for _ in range(random.randint(1, 3)):
        by_line = random.random() < 0.25
        pieces = (re.split(rb"(?<=\n)|(?<=>)", data) if by_line else PIECE.findall(data)) or [b""]
        numbers = [at for at, piece in enumerate(pieces) if piece.isdigit()]
        at = random.choice(numbers if numbers and random.random() < 0.4 else range(len(pieces)))
        odd, other, own = random.choice(ODD), random.choice(pieces), pieces[at]
        pieces[at] = random.choice([b"", own * 2, other] if by_line else [odd, odd, other, own + odd, b""])
        data = b"".join(pieces[:at] if random.random() < 0.03 else pieces)
    return data


@pytest.mark.parametrize("name", [name for name, entry in FORMATS.items() if entry.reader])
def test_a_damaged_file_gives_documents_or_a_message(name, work, tmp_path, qapp):
    files = sample(FORMATS[name], work, tmp_path)

    def read(changed):
        for each, data in (files | changed).items():
            (tmp_path / each).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / each).write_bytes(data)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", InputWarning)
            return annotator.read(tmp_path)

    assert read({})

    @settings(max_examples=EXAMPLES, report_multiple_bugs=True)
    @given(st.sampled_from(sorted(files)), st.randoms(use_true_random=True))
    def check(file, random):
        try:
            documents = read({file: mutated(files[file], random)})
        except AnnotatorError:
            return
        for document in documents:
            document.text.encode()
            spans = [span for items in document.layers.values() for item in items for span in item.fragments]
            spans += [(token.start, token.end) for each in document.sentences for token in each.tokens]
            assert all(0 <= start <= end <= len(document.text) for start, end in spans)

    check()
