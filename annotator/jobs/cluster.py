"""A Dask cluster as a pool of processes."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from threading import Lock
from typing import Any

from annotator.core.errors import AnnotatorError
from annotator.jobs.fingerprints import installation
from annotator.jobs.garbage import collect_seldom
from annotator.jobs.pools import Call, Pool

_PATIENCE = 10
"""Seconds to wait for the scheduler, and for its first worker."""
_ONE_AT_A_TIME = Lock()
"""A process has one copy of each model, which its threads cannot share."""
_AGAIN = "Run the same command again to go on where it stopped."


@contextmanager
def cluster(scheduler: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError as error:
        raise AnnotatorError("A cluster needs Dask. Install Annotator with its extra `cluster`.") from error
    try:
        client: Any = Client(scheduler, timeout=_PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise AnnotatorError(
            f"No Dask scheduler answers at {scheduler}. Check the address, such as tcp://HOST:8786."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError as error:
            raise AnnotatorError(
                f"The scheduler at {scheduler} has no workers. Start some with `dask worker`."
            ) from error
        ours = installation()

        def begin(call: Call) -> Call:
            with _explaining(scheduler):
                return partial(result, client.submit(_on_worker, ours, call, pure=False))

        def result(future: Any) -> Any:
            with _explaining(scheduler):
                return future.result()

        # With room for workers that join later.
        yield Pool(begin, 3 * len(client.nthreads()) + 100)


@contextmanager
def _explaining(scheduler: str) -> Iterator[None]:
    try:
        yield
    except AnnotatorError:
        raise
    except CancelledError as error:
        raise AnnotatorError(f"The connection to {scheduler} was lost. {_AGAIN}") from error
    except Exception as error:  # Dask passes on whatever went wrong on another machine.
        raise AnnotatorError(f"The cluster at {scheduler} failed: {error}. {_AGAIN}") from error


def _on_worker(expected: str, call: Call) -> Any:
    if installation() != expected:
        raise AnnotatorError(
            "A worker has another version of Annotator or other lexicons or wordnets, and would give "
            "other results. Install the same on all."
        )
    collect_seldom()
    with _ONE_AT_A_TIME:
        return call()
