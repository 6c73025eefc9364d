"""Times the commands, start-up included, with stock spaCy on the same text as the baseline.

python benchmarks/commands.py CORPORA [--tokens N ...]
"""

import argparse
import json
from pathlib import Path

from running import FOUR_LAYERS, command, scratch_folder, stock_spacy, write_texts


def measure(corpora: Path, lang: str, tokens: int) -> None:
    print(f"{lang}, {tokens:,} tokens")
    write_texts(corpora, lang, tokens)
    baseline = stock_spacy(lang).seconds
    command("predict signs", "predict texts.jsonl --layers signs -o out.jsonl", baseline)
    command("predict four layers", FOUR_LAYERS, baseline)
    command("predict simplification", "predict texts.jsonl --layers simplification -o simple.jsonl", baseline)
    # The predictions stand in for reviewed work: only the time matters here.
    with Path("out.jsonl").open() as lines, Path("reviewed.jsonl").open("w") as reviewed:
        for line in lines:
            document = json.loads(line.replace('"status":"suggested"', '"status":"accepted"'))
            reviewed.write(json.dumps(document | {"reviewed": {}}) + "\n")
    Path("work.annotator").unlink(missing_ok=True)
    command("import", "import work.annotator reviewed.jsonl --annotator A")
    command("train signs, parsing first", "train work.annotator --layer signs", baseline)
    for format, options in (("jsonl", ""), ("conllu", ""), ("alpino", ""), ("timbl", "--layer roles")):
        command(
            f"export {format}", f"export work.annotator --format {format} {options} -o export.{format}.zip"
        )
    command("import a second person", "import work.annotator reviewed.jsonl --annotator B")
    command("agreement on signs", "agreement work.annotator --layer signs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tokens", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--lang", nargs="+", default=["en", "nl"])
    arguments = parser.parse_args()
    corpora = arguments.corpora.resolve()
    with scratch_folder():
        for lang in arguments.lang:
            for tokens in arguments.tokens:
                measure(corpora, lang, tokens)


if __name__ == "__main__":
    main()
