"""The bundle's one program: the `annotator` command and, having no Python to call, its own workers."""

import multiprocessing
import sys

from annotator.cli import main
from annotator.jobs.messages import worker_command

multiprocessing.freeze_support()
if sys.argv[1:] == worker_command()[1:]:
    from annotator.jobs.worker import main
main()
