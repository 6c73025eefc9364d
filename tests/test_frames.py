import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from annotator.core.errors import AnnotatorError
from annotator.formats import frame_files
from annotator.formats.frames import Roleset, frames_path, install_frames, open_frames

OLD_SCHEMA = """<!DOCTYPE frameset SYSTEM "frameset.dtd">
<frameset>
 <predicate lemma="lend"><roleset id="lend.01" name="give for a while">
  <aliases>
   <alias pos="v" verbnet="">lend</alias><alias pos="n">loan</alias><alias pos="l">make_loan</alias>
  </aliases>
  <roles><role descr="Lender" f="pag" n="0"><vnrole/></role><role descr="how long" f="tmp" n="m"/></roles>
 </roleset></predicate>
 <predicate lemma="lend_out"><roleset id="lend_out.02" name="hand round"><roles/></roleset></predicate>
</frameset>"""
NEW_SCHEMA = """<?xml version="1.0" encoding="utf-8"?>
<frameset><predicate lemma="give">
 <roleset id="give.01" name="hand over, lend">
  <aliases><alias pos="v">give</alias><argalias arg="0" pos="n">giver</argalias></aliases>
  <roles><role descr="giver" f="PAG" n="0"><rolelinks/></role></roles>
  <example><propbank><arg type="ARG0">a slip</rel></propbank></example>
 </roleset>
 <roleset id="give.02" name="yield"><roles><role descr="what bends" f="PPT" n="1"/></roles></roleset>
</predicate></frameset>"""

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ANNOTATOR_DATA", str(tmp_path / "data #1"))


@pytest.fixture
def folder(tmp_path):
    frames = tmp_path / "repository" / "frames"
    frames.mkdir(parents=True)
    (frames / "lend.xml").write_text(OLD_SCHEMA)
    (frames / "give.xml").write_text(NEW_SCHEMA)
    (frames / "._give.xml").write_bytes(b"\0\5\26\7")
    return frames.parent


def pack(folder, kind):
    return Path(shutil.make_archive(str(folder), kind, folder))


def names(rolesets):
    return [roleset.name for roleset in rolesets]


@pytest.mark.parametrize("kind", [None, "zip", "gztar", "xztar"])
def test_frames_install_from_a_folder_or_an_archive(folder, kind):
    assert open_frames() is None
    assert install_frames(pack(folder, kind) if kind else folder) == 4
    roles = {"Arg0": "lender", "ArgM-TMP": "how long"}
    assert open_frames().get("lend.01") == Roleset("lend.01", "give for a while", roles)
    assert open_frames().get("give.02").roles == {"Arg1": "what bends"}
    assert open_frames().get("dummy") is None


def test_a_lemma_finds_its_aliases_and_particle_verbs(folder):
    install_frames(folder)
    frames = open_frames()
    assert names(frames.for_lemma("Lend")) == ["lend.01", "lend_out.02"]
    assert names(frames.for_lemma("lend out")) == ["lend_out.02"]
    assert names(frames.for_lemma("loan")) == ["lend.01"]
    assert frames.for_lemma("make") == frames.for_lemma("giver") == []


def test_search_goes_by_name_and_then_by_meaning(folder):
    install_frames(folder)
    frames = open_frames()
    assert names(frames.search("LEN", 9)) == ["lend.01", "lend_out.02", "give.01"]
    assert names(frames.search("give", 2)) == ["give.01", "give.02"]
    assert names(frames.search("rou hand", 9)) == ["lend_out.02"]
    assert frames.search("%", 9) == frames.search("ield", 9) == frames.search(" ", 9) == []


def test_a_failure_or_a_cancellation_leaves_the_installed_frames(folder, tmp_path):
    install_frames(folder)
    before = frames_path().read_bytes()
    for kind in ("zip", "gztar", "xztar"):
        archive = pack(folder, kind)
        archive.write_bytes(archive.read_bytes()[:300])
        with pytest.raises(AnnotatorError, match=f"{archive.name}: .*damaged"):
            install_frames(archive)
    (tmp_path / "empty").mkdir()
    with pytest.raises(AnnotatorError, match="holds no PropBank frame files"):
        install_frames(tmp_path / "empty")
    with pytest.raises(AnnotatorError, match="cannot be read"):
        install_frames(tmp_path / "missing.zip")
    (folder / "frames" / "give.xml").unlink()

    def cancel(message, share):
        if share == 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        install_frames(folder, cancel)
    assert list(frames_path().parent.iterdir()) == [frames_path()]
    assert frames_path().read_bytes() == before


def test_a_damaged_database_counts_as_not_installed(folder):
    install_frames(folder)
    frames_path().write_bytes(frames_path().read_bytes()[:2000])
    assert open_frames() is None


def test_a_file_that_lost_rolesets_is_reported(folder):
    (folder / "frames" / "lend.xml").write_text(OLD_SCHEMA.partition('<predicate lemma="lend_out"')[0])
    with pytest.warns(UserWarning, match=r"lend\.xml, line \d+: not well-formed"):
        assert install_frames(folder) == 3


def test_an_oversized_file_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("big.xml", bytes(frame_files.LARGEST_FRAME_FILE + 1))
    with pytest.raises(AnnotatorError, match=r"big\.xml: larger than 16 MB"):
        install_frames(tmp_path / "big.zip")


def test_external_entities_are_not_read(folder, tmp_path):
    (tmp_path / "other.txt").write_text("elsewhere")
    doctype = f'<!DOCTYPE frameset [<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>\n'
    body = OLD_SCHEMA.partition("\n")[2].replace(">loan<", ">&other;<")
    (folder / "frames" / "lend.xml").write_text(doctype + body)
    assert install_frames(folder) == 4
    assert open_frames().for_lemma("elsewhere") == []


def test_frames_are_downloaded(folder, tmp_path, monkeypatch):
    archive = pack(folder, "zip")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            monkeypatch.setenv("ANNOTATOR_FRAMES_URL", f"http://127.0.0.1:{server.server_port}/gone.zip")
            with pytest.raises(AnnotatorError, match=r"could not be downloaded.*404"):
                install_frames(None)
            monkeypatch.setenv(
                "ANNOTATOR_FRAMES_URL", f"http://127.0.0.1:{server.server_port}/{archive.name}"
            )
            shares = []
            assert install_frames(None, lambda message, share: shares.append(share)) == 4
        finally:
            server.shutdown()
    assert shares == sorted(shares) and shares[-1] == 1


def test_reading_frames_imports_no_xml_library(folder):
    install_frames(folder)
    script = """import sys
from annotator.formats.frames import open_frames
print(open_frames().get("give.02").meaning, "lxml" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["yield", "False"]


def test_the_published_frames_install_whole(corpora):
    assert install_frames(corpora / "data" / "propbank-frames" / "frames-3.4-main.tar.xz") == 11_207
    assert open_frames().get("sell.01").roles["Arg0"] == "seller"
    assert len(open_frames().for_lemma("check")) >= 9 and open_frames().get("rend.01")
