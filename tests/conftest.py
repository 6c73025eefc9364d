import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora and development sets, if there is one."""
    if not os.environ.get("ANNOTATOR_CORPORA"):
        pytest.skip("set ANNOTATOR_CORPORA to run the tests on public corpora")
    return Path(os.environ["ANNOTATOR_CORPORA"])
