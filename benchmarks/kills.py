"""200 rounds of killing the window and its workers, during edits, imports, merges, mends and retraining.

python benchmarks/kills.py
"""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.exit(subprocess.call([sys.executable, Path(__file__).parents[1] / "tests" / "killing.py", "200"]))
