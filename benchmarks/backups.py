"""What keeping a project of 300 MB safe costs: a decision, a backup, and a file that is overwritten.

python benchmarks/backups.py
"""

import shutil
import time
from collections.abc import Callable
from functools import partial
from os import environ
from pathlib import Path
from statistics import median, quantiles
from threading import Thread

from running import scratch_folder

import annotator
from annotator.store.backups import flush
from annotator.store.restoring import rejoin
from annotator.store.watch import Watch

_FILL = """WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 800)
INSERT INTO records (id, kind, document, layer, annotator, revision, position, body, lineage)
SELECT substr(document, 1, 12) || n, 'item', document, 'signs', 'second', 1, n, json_object(
    'id', substr(document, 1, 12) || n, 'fragments', json_array(json_array(n, n + 1)), 'label', 'CEV',
    'decided', '2027-01-01T12:00:00.000+00:00'
), '019000000000abcde' FROM texts, numbers"""


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def decide(project: annotator.Project, name: str, goes_on: Callable[[int], bool]) -> None:
    times, began = list[float](), time.thread_time()
    while len(times) < 20 or goes_on(len(times)):
        times.append(1000 * seconds(partial(project.set_guidelines, f"{name} {len(times)}", "first")))
        time.sleep(0.05)
    cpu, slow = 1000 * (time.thread_time() - began) / len(times), quantiles(times, n=20)[-1]
    print(f"{name:28} median {median(times):5.1f} ms, 95% {slow:5.1f} ms, CPU {cpu:4.1f} ms")


def main() -> None:
    environ["ANNOTATOR_SETTINGS"] = str(Path("settings.json").absolute())
    with annotator.Project(path := Path("large.annotator"), create=True) as project:
        texts = [annotator.Document(id=str(number), lang="en", text="word " * 1000) for number in range(1000)]
        annotator.import_documents(project, texts, "second")
        project.db.query(_FILL)
        print(f"{path.stat().st_size / 10**6:.0f} MB")
        shutil.copyfile(path, "old")
        flush(Path("old"))
        decide(project, "a write, unwatched", lambda count: count < 60)
        watch = Watch(project.db)
        decide(project, "a write, watched", lambda count: count < 60)
        writes = watch.writes

        def back_up() -> None:
            print(
                f"{'the backup':28} {seconds(lambda: watch.rebase(watch.back_up(bool, bool), writes)):.1f} s"
            )

        (thread := Thread(target=back_up)).start()
        decide(project, "a write during a backup", lambda _: thread.is_alive())
        last = project.guidelines()
        shutil.copyfile("old", path)
        print(f"{'rejoining an old copy':28} {seconds(lambda: rejoin(watch, watch.rescue(), 'first')):.1f} s")
    with annotator.Project(path) as project:
        assert project.guidelines() == last


if __name__ == "__main__":
    with scratch_folder():
        main()
