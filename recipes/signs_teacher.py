"""A transformer that labels plain text for the small model to learn from. It does not ship."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from signs_data import LABELS, length_batches, spelt, targets
from transformers import AutoModel, AutoTokenizer

from annotator.core.documents import Example
from annotator.layers.signs.finder import find_signs
from annotator.learning.linear import Scores

_MODEL = "FacebookAI/roberta-base"
_LAYERS = 9
"""Of twelve: the top ones cost time and add little to syntax."""
_LONGEST = 256


class _Encoded(NamedTuple):
    pieces: list[int]
    places: list[tuple[int, int, int]]
    """For each sign, the piece before it, its own last piece and the piece after it."""


class Teacher(torch.nn.Module):
    """Each source adds an output layer of its own to the shared one; source 0 is the gold corpus."""

    def __init__(self, sources: int) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(_MODEL)
        self.encoder = AutoModel.from_pretrained(_MODEL, add_pooling_layer=False, num_hidden_layers=_LAYERS)
        self.encoder.embeddings.requires_grad_(False)
        self.output = torch.nn.Linear(3 * self.encoder.config.hidden_size, (1 + sources) * len(LABELS))
        torch.nn.init.zeros_(self.output.weight)

    def _encode(self, example: Example) -> _Encoded:
        tokens = example.sentence.tokens
        encoding = self.tokenizer(
            spelt(tokens), return_offsets_mapping=True, truncation=True, max_length=_LONGEST
        )
        ends = [end + tokens[0].start for _, end in encoding["offset_mapping"][:-1]]
        places = []
        for sign in find_signs(tokens, "en"):
            first, last = np.searchsorted(ends, [tokens[sign.first].end, tokens[sign.last].end]).tolist()
            places.append((first - 1, last, min(last + 1, len(ends))))
        return _Encoded(encoding["input_ids"], places)

    def forward(self, batch: Sequence[_Encoded], sources: Sequence[int]) -> torch.Tensor:
        padded = self.tokenizer.pad({"input_ids": [each.pieces for each in batch]}, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(**padded).last_hidden_state
        rows = torch.tensor([row for row, each in enumerate(batch) for _ in each.places])
        read = states[rows[:, None], torch.tensor([place for each in batch for place in each.places])]
        scores = self.output(torch.nn.functional.dropout(read.flatten(1).float(), 0.1, self.training))
        scores = scores.reshape(len(rows), -1, len(LABELS))
        return scores[:, 0] + scores[torch.arange(len(rows)), 1 + torch.tensor(sources)[rows]]

    def learn(self, examples: Sequence[tuple[int, Example]], epochs: int, rate: float) -> None:
        """Examples come with the number of their source."""
        random = np.random.default_rng(0)
        examples = [(source, example) for source, example in examples if example.items]
        encoded = [self._encode(example) for _, example in examples]
        lengths = np.array([len(each.pieces) for each in encoded])
        batches = [batch for _ in range(epochs) for batch in length_batches(lengths, 16, random)]
        body = [weights for weights in self.encoder.parameters() if weights.requires_grad]
        optimiser = torch.optim.AdamW(
            [{"params": body, "lr": rate}, {"params": self.output.parameters(), "lr": 10 * rate}], fused=True
        )
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda done: min((done + 1) / 25, 1 - done / len(batches))
        )
        self.train()
        for batch in batches:
            scores = self([encoded[row] for row in batch], [examples[row][0] for row in batch])
            wanted = torch.from_numpy(np.concatenate([targets(examples[row][1], "en") for row in batch]))
            optimiser.zero_grad()
            (-(wanted * scores.log_softmax(1)).sum() / 32).backward()
            torch.nn.utils.clip_grad_norm_(self.parameters(), 2)
            optimiser.step()
            schedule.step()

    def label(self, examples: Sequence[Example]) -> list[Scores]:
        """For each example, which must hold a sign, a row of log probabilities for each of its signs."""
        self.eval()
        encoded = [self._encode(example) for example in examples]
        order = np.argsort([len(each.pieces) for each in encoded])
        found = {}
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
            for batch in np.array_split(order, 1 + len(order) // 32):
                scores = self([encoded[row] for row in batch], [0] * len(batch)).float().log_softmax(1)
                found.update(
                    zip(batch, scores.split([len(encoded[row].places) for row in batch]), strict=True)
                )
        return [found[row].numpy() for row in range(len(examples))]
