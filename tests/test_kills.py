"""A few of the rounds of benchmarks/kills.py."""

import subprocess
import sys
from pathlib import Path


def test_a_kill_in_the_middle_of_any_work_loses_nothing():
    command = [sys.executable, Path(__file__).with_name("killing.py"), "13", "18"]
    assert subprocess.check_output(command, text=True, timeout=600).count("1 kills") == 5
