"""IB1 beside TiMBL, in answers and in time: python benchmarks/memory.py TRAIN TEST [--all]

The files hold an instance a line, separated by commas or tabs, such as TiMBL's dimin.train and dimin.test
or an export with `--format timbl`.
"""

import argparse
import resource
import subprocess
import tempfile
import time
from itertools import product
from pathlib import Path
from typing import get_args

from threadpoolctl import threadpool_limits

from annotator.learning.memory import Memory
from annotator.learning.memory_options import MemoryOptions, Metric, Voting, Weighting
from annotator.learning.symbols import Alphabet

FLAGS = {
    **dict(zip(get_args(Metric), ("-mO", "-mM"), strict=True)),
    **dict(zip(get_args(Weighting), ("-w1", "-w2", "-w3", "-w4", "-w0"), strict=True)),
    **dict(zip(get_args(Voting), ("-dZ", "-dID", "-dIL", "-dED:1"), strict=True)),
}


def separator(path: Path) -> str:
    with path.open(encoding="utf-8") as lines:
        return "\t" if "\t" in next(lines) else ","


def rows(path: Path) -> list[list[str]]:
    between = separator(path)
    return [line.split(between) for line in path.read_text("utf-8").splitlines()]


def ours(train: Path, test: Path, options: MemoryOptions) -> list[str]:
    alphabet = Alphabet()
    stored, asked = (alphabet.encode_rows(each, len(each[0])) for each in (rows(train), rows(test)))
    return alphabet.decode(Memory(stored[:, :-1], stored[:, -1], options).classify(asked[:, :-1]).labels)


def timbl(train: Path, test: Path, options: MemoryOptions) -> list[str]:
    flags = [FLAGS[each] for each in (options.metric, options.weighting, options.voting)]
    style = "Tabbed" if separator(train) == "\t" else "C4.5"
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder) / "answers"
        command = ["timbl", "-F", style, "-f", train, "-t", test, "-o", answers, f"-k{options.k}", *flags]
        subprocess.run(command, check=True, capture_output=True)
        return [line.replace(",", " ").split()[-1] for line in answers.read_text("utf-8").splitlines()]


def processor_time() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--all", action="store_true", help="every metric, weighting and voting, k 1 and 5")
    arguments = parser.parse_args()
    settings = [MemoryOptions(), MemoryOptions(5), MemoryOptions(5, "mvdm", voting="inverse-distance")]
    if arguments.all:
        settings = [
            MemoryOptions(*each) for each in product((1, 5), *map(get_args, (Metric, Weighting, Voting)))
        ]
    gold = [row[-1] for row in rows(arguments.test)]
    print(f"{len(rows(arguments.train)):,} stored, {len(gold):,} asked; seconds of processor time")
    for options in settings:
        answers, figures = [], []
        for learner in (ours, timbl):
            start = processor_time()
            answers.append(learner(arguments.train, arguments.test, options))
            right = sum(one == other for one, other in zip(answers[-1], gold, strict=True))
            figures.append(f"{learner.__name__} {right} right in {processor_time() - start:.2f} s")
        differing = sum(one != other for one, other in zip(*answers, strict=True))
        print(f"k={options.k} {options.metric} {options.weighting} {options.voting}:", end=" ")
        print(*figures, f"{differing} answers differ", sep=", ")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
