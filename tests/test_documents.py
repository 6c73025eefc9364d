"""Texts from word processors, web pages, PDFs, folders and zips."""

import subprocess
import sys

import pypdfium2
import pytest
from document_samples import HTML, PARAGRAPHS, RTF, TEXT, docx, run, save_odt, save_pdf, xlsx, zipped

import annotator
from annotator.core.errors import InputError, InputWarning
from annotator.formats import bundles


@pytest.fixture
def text_of(tmp_path):
    def read(name, data=None):
        if data is not None:
            (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        (document,) = annotator.read(tmp_path / name)
        return document.text

    return read


def test_every_kind_of_document_gives_the_same_text(text_of, tmp_path, qapp):
    save_odt(tmp_path / "a.odt")
    save_pdf(tmp_path / "a.pdf")
    assert text_of("a.odt") == TEXT
    assert text_of("a.pdf") == TEXT
    assert text_of("a.DOCX", docx()) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends_change_nothing(text_of, encoding):
    for name, source in (("a.html", HTML), ("a.rtf", RTF)):
        assert text_of(name, source.replace("\n", "\r\n").encode(encoding)) == TEXT


def test_word_is_read_with_changes_accepted_and_asides_last(text_of):
    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    body = (
        f"<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{run('Ann ')}<w:ins>{run('sold')}</w:ins>"
        "<w:del><w:r><w:delText>bought</w:delText><w:br/></w:r></w:del>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r><w:r><w:instrText>PAGE</w:instrText></w:r>"
        f"<w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>{run(' ')}"
        f"<w:hyperlink>{run('it')}</w:hyperlink><w:r><w:br/></w:r>{run('today.')}</w:p>"
        f"<w:tbl><w:tr><w:tc><w:p>{run('Cell')}</w:p></w:tc></w:tr></w:tbl>"
    )
    note = f"<w:footnote><w:p>{run(' A note.')}</w:p></w:footnote>"
    assert text_of("a.docx", docx(body, note)) == "Ann sold it\ntoday.\n\nCell\n\nBoxed.\n\nA note."


def test_a_page_is_read_as_a_browser_shows_it(text_of):
    page = "<nav>Home</nav><script>x<y</script>One<br>two<div hidden>no</div><pre>a\nb</pre><td>c<td>d&shy;e"
    assert text_of("a.htm", page) == "One\ntwo\n\na\nb\n\nc\n\nde"


def test_rich_text_joins_an_emoji_and_says_what_it_drops(text_of):
    with pytest.warns(InputWarning, match="footnotes were left out"):
        text = text_of("a.rtf", r"{\rtf1 Hi \u-10179?\u-8704?{\footnote No.}\par a\line z\cell b\cell\row}")
    assert text == "Hi 😀\n\na\nz\n\nb"


def test_what_an_office_program_does_not_show_stays_out(text_of):
    """Spelt as LibreOffice saves it."""
    rich = (
        r"{\rtf1 {\listtext\pard\plain  \u61589\'3f\tab}{Ann }{\deleted\revauthdel1 \loch bought }{sold}"
        r"{\loch\v\loch hidden}{\v\v0  it.}{\shp{\*\shpinst{\shptxt Boxed.\par}}}}"
    )
    with pytest.warns(InputWarning, match="text boxes were left out"):
        assert text_of("a.rtf", rich) == "Ann sold it."
    content = (
        '<content xmlns:s="style" xmlns:t="text"><automatic-styles><s:style s:name="T2">'
        '<s:text-properties t:display="none"/></s:style></automatic-styles><body><text>'
        '<t:p>\uf095 Ann <t:span t:style-name="T2">never </t:span>sold it.</t:p></text></body></content>'
    )
    assert text_of("a.odt", zipped({"content.xml": content})) == "Ann sold it."


def test_paragraphs_of_a_pdf_run_on_over_pages(text_of, tmp_path, shared_window):
    """In the window's font, Qt draws lines beyond the page and numbers close under the text."""
    paragraphs = [" ".join([PARAGRAPHS[1].replace("<b> &", "Bo and")] * (2 + n % 5)) for n in range(24)]
    save_pdf(tmp_path / "a.pdf", "".join(f"<p>{each}</p>" for each in paragraphs))
    assert len(pypdfium2.PdfDocument(tmp_path / "a.pdf")) > 2
    assert text_of("a.pdf").split("\n\n") == paragraphs


def test_a_scan_and_an_encrypted_pdf_are_named_as_such(text_of, tmp_path):
    pdf = pypdfium2.PdfDocument.new()
    pdf.new_page(200, 200)
    pdf.save(tmp_path / "scan.pdf")
    with pytest.raises(InputError, match=r"may be a scan.*OCR"):
        text_of("scan.pdf")
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>/Root" % (b"o" * 32, b"u" * 32)
    with pytest.raises(InputError, match="encrypted"):
        text_of("locked.pdf", (tmp_path / "scan.pdf").read_bytes().replace(b"/Root", lock))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0", "save it as .docx"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.docx", docx()[:-30], "damaged"),
        ("a.docx", docx("<w:p/>"), "no text"),
        ("a.xlsx", docx(), "no workbook"),
        ("a.xls", b"x", "Save it as .xlsx"),
        ("a.odt", zipped({"META-INF/manifest.xml": "<encryption-data/>"}), "password"),
        ("a.pdf", b"Just text.", "no PDF"),
        ("a.rtf", RTF[:-20], "end is missing"),
        ("a.html", "<div>" * 300 + "deep", "nest more than 250"),
        ("a.png", b"\x89PNG", "picture"),
        ("a.zip", zipped({"a.png": "x"}), "no file to read"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_gets_its_cause(text_of, name, data, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        text_of(name, data)


def test_bad_files_in_a_zip_are_reported_and_the_rest_come_in(command, tmp_path):
    inner = zipped({"deep.txt": "Deep down.", "bad.pdf": "no"})
    files = {"c/10.txt": "Ten.", "c/2.docx": docx(), "c/old.doc": "x", "c/news/in.zip": inner}
    (tmp_path / "c.zip").write_bytes(zipped(files | {"__MACOSX/c/._2.docx": "x", "c/photo.jpg": "x"}))
    said = command("import", "work.annotator", "c.zip", fails=True)
    assert "c.zip/c/old.doc: this is Word's old" in said and "c.zip/c/news/in.zip/bad.pdf: cannot" in said
    assert "2 files could not be read" in said and "annotator-" not in said
    with annotator.Project(tmp_path / "work.annotator") as project:
        assert [entry.id for entry in project.entries()] == ["2", "10", "news/in/deep"]


def test_members_stay_inside_the_folder_that_they_are_unpacked_to(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"../up.txt": "Up.", f"{tmp_path}/out.txt": "Out."}))
    with bundles.unpacked(tmp_path / "a.zip") as folder:
        assert sorted(path.name for path in folder.rglob("*.txt")) == ["out.txt", "up.txt"]
    assert not folder.exists() and not (tmp_path / "out.txt").exists()


def test_zips_in_zips_share_one_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(bundles, "LARGEST_EXPANSION", 25_000)
    inner = zipped({"a.txt": "Word. " * 2000})
    (tmp_path / "a.zip").write_bytes(zipped({f"{number}.zip": inner for number in range(3)}))
    errors = []
    assert len(annotator.read(tmp_path / "a.zip", on_error=errors.append)) == 2
    assert ["a.zip/2.zip: holds more than" in str(error) for error in errors] == [True]


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory and time with setrlimit")
def test_limits_are_refused_in_little_memory_and_time(tmp_path):
    nested = b"Deep."
    for name in ("a.txt", *["a.zip"] * 4):
        nested = zipped({name: nested})
    far = [["text"], *[[]] * 5000, [None] * 16_000 + ["stray"]]
    files = {
        "nested.zip": (nested, "nest more than 3"),
        "bomb.zip": (zipped({"a.txt": b" " * 65 * 2**20}), "more than 64 MB"),
        "folders.zip": (zipped({"a/" * 1500 + "a.txt": "Deep."}), "nest more than 50"),
        "many.docx": (docx("<w:p/>" * 4_100_000), "4,000,000 elements"),
        "deep.docx": (docx("<w:p>" * 9000 + "</w:p>" * 9000), "nest more than 250"),
        "far.xlsx": (xlsx(a=far), "stray cells"),
        "wide.csv": (b"text" + b",a" * 100_000, "1,000 columns"),
    }
    for name, (data, _) in files.items():
        (tmp_path / name).write_bytes(data)
    capped = (
        "from resource import *; setrlimit(RLIMIT_AS, (2**29,) * 2); setrlimit(RLIMIT_CPU, (10, 10));"
        "import annotator, sys; annotator.read(sys.argv[1], on_error=print)"
    )
    said = subprocess.run(
        [sys.executable, "-c", capped, tmp_path], capture_output=True, text=True, check=True
    )
    for name, (_, message) in files.items():
        assert any(name in line and message in line for line in said.stdout.splitlines()), name
