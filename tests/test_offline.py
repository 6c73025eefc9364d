"""After set-up, nothing opens a network connection unasked."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).with_name("offline")


@pytest.fixture
def watched(tmp_path, monkeypatch):
    """Runs Python, and gives what it and all its children recorded."""
    monkeypatch.setenv("NETWORK_RECORD", str(record := tmp_path / "record"))
    monkeypatch.setenv("PYTHONPATH", str(FOLDER), prepend=":")

    def run(*arguments):
        done = subprocess.run([sys.executable, *arguments], cwd=tmp_path, timeout=600, check=False)
        return done.returncode, record.read_text().splitlines()

    return run


def test_commands_workspaces_and_workers_stay_off_the_network(watched):
    status, record = watched(FOLDER / "everything.py")
    assert [line for line in record if not line.startswith("started")] == []
    assert status == 0
    assert record.count("started -P -m annotator.jobs.worker") >= 2


def test_a_connection_would_be_noticed(watched):
    with socket.create_server(("127.0.0.1", 0)) as server:
        status, record = watched("-c", f"import socket; socket.socket().connect({server.getsockname()})")
    assert status == 1 and record[-1].startswith("refused socket.connect")
