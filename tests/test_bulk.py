"""Predicting in parts: in one process, in several, on a cluster, and after an interruption."""

import json
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.resources import files

import pytest
from click.testing import CliRunner
from distributed import LocalCluster

import annotator
from annotator.cli.commands import front
from annotator.core.wordnets import sense_scores_file
from annotator.jobs import bulk, cluster, fingerprints

LAYERS = ["signs", "coreference"]


class Interrupted(Exception):
    pass


def interrupt(message, share):
    raise Interrupted


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(bulk, "BATCH", 400)
    monkeypatch.setattr(bulk, "_LONG", 900)


@pytest.fixture
def corpus(tmp_path):
    lines = (files("annotator") / "resources" / "samples" / "sample.jsonl").read_text("utf-8").splitlines()
    english = "\n\n".join(each["text"] for each in map(json.loads, lines) if each["lang"] == "en")
    texts = [*english.split("\n\n")[:5], english[:1500]]
    path = tmp_path / "corpus.jsonl"
    path.write_text("".join(json.dumps({"text": text, "lang": "en"}) + "\n" for text in texts))
    return path


@pytest.fixture
def expected(corpus, tmp_path):
    assert annotator.predict_to_file(annotator.read(corpus), tmp_path / "plain.jsonl", LAYERS) == 0
    return (tmp_path / "plain.jsonl").read_bytes()


@pytest.fixture(scope="module")
def scheduler():
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as running:
        yield running.scheduler_address


def predict(corpus, output, *options):
    arguments = ["predict", corpus, "-o", output, "--layers", ",".join(LAYERS), *options]
    return CliRunner().invoke(front, list(map(str, arguments)))


def test_an_interrupted_run_goes_on_on_a_cluster_with_the_same_output(corpus, expected, scheduler, tmp_path):
    output = tmp_path / "out.jsonl"
    with pytest.raises(Interrupted):
        annotator.predict_to_file(annotator.read(corpus), output, LAYERS, progress=interrupt)
    assert not output.exists()
    assert "An interrupted run had done" in predict(corpus, output, "--scheduler", scheduler).output
    assert output.read_bytes() == expected
    assert all(each.layers["signs"] for each in annotator.read(output)[-1:])
    assert not list(tmp_path.glob("*.unfinished*"))


@pytest.mark.parametrize("change", ["layers", "text"])
def test_nothing_stale_is_resumed(corpus, tmp_path, change):
    output, documents = tmp_path / "out.jsonl", annotator.read(corpus)
    with pytest.raises(Interrupted):
        annotator.predict_to_file(documents, output, LAYERS, progress=interrupt)
    documents[0].text += " It ended." * (change == "text")
    layers = LAYERS[:1] if change == "layers" else LAYERS
    assert annotator.predict_to_file(documents, output, layers) == 0
    first = annotator.read(output)[0]
    assert (first.text, list(first.layers)) == (documents[0].text, layers)


def test_a_worker_that_would_give_other_results_is_refused(corpus, scheduler, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "installation", lambda: "0.0")
    assert "another version" in predict(corpus, tmp_path / "out.jsonl", "--scheduler", scheduler).output
    assert list(tmp_path.glob("out*")) == []


def test_a_scheduler_that_does_not_answer_is_named(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 0.3)
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{taken.getsockname()[1]}"
        result = predict(corpus, tmp_path / "out.jsonl", "--scheduler", address)
    assert result.exit_code and f"No Dask scheduler answers at {address}" in result.output


def test_two_runs_cannot_write_one_output(corpus, tmp_path):
    with closing(sqlite3.connect(tmp_path / "out.jsonl.unfinished")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "Another prediction" in predict(corpus, tmp_path / "out.jsonl").output


def test_a_folder_is_refused_before_any_work(corpus, tmp_path):
    with pytest.raises(annotator.AnnotatorError, match="it is a folder"):
        annotator.predict_to_file(annotator.read(corpus), tmp_path, LAYERS, progress=interrupt)


def test_work_in_the_project_leaves_finished_parts_standing(corpus, tmp_path):
    output, documents, layers = tmp_path / "out.jsonl", annotator.read(corpus)[:5], ["simplification"]
    with annotator.Project(tmp_path / "p.annotator", create=True) as project:
        with pytest.raises(Interrupted):
            annotator.predict_to_file(documents, output, layers, project=project, progress=interrupt)
        annotator.import_documents(project, ["Somebody adds a text."])
        assert annotator.predict_to_file(documents, output, layers, project=project) > 0


def test_one_file_never_mixes_two_versions_of_a_project(corpus, tmp_path):
    output = tmp_path / "out.jsonl"
    with annotator.Project(tmp_path / "p.annotator", create=True) as project:

        def rename(message, share):
            annotator.rename_labels(project, "aspects", {next(iter(project.layer("aspects").labels)): "New"})

        with pytest.raises(annotator.AnnotatorError, match="changed during the run"):
            annotator.predict_to_file(
                annotator.read(corpus), output, ["aspects"], project=project, progress=rename
            )
    assert not output.exists()


def test_polarities_of_senses_are_part_of_an_installation(tmp_path, monkeypatch):
    monkeypatch.setenv("ANNOTATOR_DATA", str(tmp_path))
    before = fingerprints.installation()
    sense_scores_file().parent.mkdir()
    sense_scores_file().write_text("{}")
    assert fingerprints.installation() != before


def test_workers_end_when_their_command_is_killed():
    script = """
import os, time
from annotator.jobs.pools import processes
with processes(2) as pool:
    print(pool.begin(os.getpid)(), flush=True)
    time.sleep(60)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as command:
        assert int(command.stdout.readline()) != command.pid
        command.kill()
        command.communicate(timeout=30)  # The pipe stays open while a worker lives.
