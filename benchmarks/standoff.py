"""Times reading and writing brat and SemEval XML at three sizes, beside JSON Lines."""

import tempfile
import time
from pathlib import Path

import annotator
from annotator.core.items import Item, new_id
from annotator.formats.semeval.breaks import META, SEPARATOR

SENTENCE = "The stew was tender but far too dear."


def review(number: int, sentences: int) -> annotator.Document:
    starts = [at * len(SENTENCE + SEPARATOR) for at in range(sentences)]
    items = []
    for start in starts:
        values = {"polarity": "positive"}
        target = Item(id=new_id(), fragments=((start + 4, start + 8),), label="Food-Quality", values=values)
        items += [
            target,
            Item(id=new_id(), fragments=((start + 13, start + 19),), label="positive", parent=target.id),
        ]
    text = SEPARATOR.join([SENTENCE] * sentences)
    return annotator.Document(
        id=str(number),
        text=text,
        lang="en",
        meta={META: [{"start": start, "end": start + len(SENTENCE)} for start in starts]},
        layers={"aspects": items},
        reviewed={"aspects": [(0, len(text))]},
    )


def main() -> None:
    print("documents  targets  format       write  read  (CPU seconds)")
    for count, sentences in ((200, 10), (2000, 10), (1, 20_000)):
        documents = [review(number, sentences) for number in range(count)]
        for format, name in (("jsonl", "out.jsonl"), ("brat", "out"), ("semeval2016", "out.xml")):
            with tempfile.TemporaryDirectory() as folder:
                start = time.process_time()
                annotator.write(documents, Path(folder, name), format)
                written = time.process_time()
                annotator.read(Path(folder, name))
                times = f"{written - start:5.2f} {time.process_time() - written:5.2f}"
                print(f"{count:9} {count * sentences:8}  {format:12} {times}")


if __name__ == "__main__":
    main()
