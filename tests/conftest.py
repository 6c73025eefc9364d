import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from driver import User
from hypothesis import settings

import annotator
from annotator.cli.commands import front
from annotator.gui.window import Window

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora and development sets, if there is one."""
    if not os.environ.get("ANNOTATOR_CORPORA"):
        pytest.skip("set ANNOTATOR_CORPORA to run the tests on public corpora")
    return Path(os.environ["ANNOTATOR_CORPORA"])


@pytest.fixture(scope="session", autouse=True)
def own_settings(tmp_path_factory):
    """No test touches the user's settings or projects."""
    home = tmp_path_factory.mktemp("home")
    os.environ["ANNOTATOR_SETTINGS"] = str(home / "settings.json")
    os.environ["ANNOTATOR_PROJECTS"] = str(home / "projects")


@pytest.fixture
def project(tmp_path):
    with annotator.Project(tmp_path / "work.annotator", create=True) as opened:
        yield opened


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs `annotator` in a scratch folder and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        result = CliRunner().invoke(front, [str(each) for each in arguments], catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.stderr if fails else result.stdout or result.stderr

    return run


@pytest.fixture(scope="session")
def shared_window(qapp, own_settings):
    """One window for all tests, since its worker takes seconds to load spaCy."""
    window = Window()
    window.resize(1280, 800)
    window.start()
    yield window
    window.close()


@pytest.fixture
def user(shared_window, qtbot, tmp_path, monkeypatch):
    monkeypatch.setenv("ANNOTATOR_PROJECTS", str(tmp_path / "projects"))
    person = User(shared_window, qtbot, tmp_path)
    yield person
    person.leave()
