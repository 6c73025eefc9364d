"""A transformer that labels plain text for the small model to learn from. It does not ship."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from signs_data import LABELS, length_batches, spelt, targets
from signs_training import HINTS, Verdict
from transformers import AutoModel, AutoTokenizer

from annotator.core.documents import Example
from annotator.layers.signs.finder import find_signs

_MODEL = "FacebookAI/roberta-base"
_LAYERS = 9
"""Of twelve: the top ones cost time and add little to syntax."""
_LONGEST = 256


class _Encoded(NamedTuple):
    pieces: list[int]
    places: list[tuple[int, int, int]]
    """For each sign, the piece before it, its own last piece and the piece after it."""
    tokens: list[int]
    """The last piece of each token."""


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
        lasts = np.searchsorted(ends, [token.end for token in tokens]).tolist()
        places = [
            (lasts[sign.first] - 1, lasts[sign.last], min(lasts[sign.last] + 1, len(ends)))
            for sign in find_signs(tokens, "en")
        ]
        return _Encoded(encoding["input_ids"], places, lasts)

    def forward(self, batch: Sequence[_Encoded], sources: Sequence[int]) -> tuple[torch.Tensor, torch.Tensor]:
        """The scores of the signs, and the states of the pieces."""
        padded = self.tokenizer.pad({"input_ids": [each.pieces for each in batch]}, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(**padded).last_hidden_state
        rows = torch.tensor([row for row, each in enumerate(batch) for _ in each.places])
        read = states[rows[:, None], torch.tensor([place for each in batch for place in each.places])]
        scores = self.output(torch.nn.functional.dropout(read.flatten(1).float(), 0.1, self.training))
        scores = scores.reshape(len(rows), -1, len(LABELS))
        return scores[:, 0] + scores[torch.arange(len(rows)), 1 + torch.tensor(sources)[rows]], states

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
            scores, _ = self([encoded[row] for row in batch], [examples[row][0] for row in batch])
            wanted = torch.from_numpy(np.concatenate([targets(examples[row][1], "en") for row in batch]))
            optimiser.zero_grad()
            (-(wanted * scores.log_softmax(1)).sum() / 32).backward()
            torch.nn.utils.clip_grad_norm_(self.parameters(), 2)
            optimiser.step()
            schedule.step()

    def _read_all(self, examples: Sequence[Example]) -> Iterator[tuple[int, torch.Tensor, torch.Tensor]]:
        """Each example's place, the scores of its signs and the states of its tokens, shortest first."""
        self.eval()
        encoded = [self._encode(example) for example in examples]
        order = np.argsort([len(each.pieces) for each in encoded])
        for rows in np.array_split(order, 1 + len(order) // 32):
            batch = [encoded[row] for row in rows]
            with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
                scores, states = self(batch, [0] * len(batch))
            parts = scores.float().log_softmax(1).split([len(each.places) for each in batch])
            for row, each, own, pieces in zip(rows, batch, parts, states, strict=True):
                yield row, own, pieces[each.tokens].float()

    def label(self, examples: Sequence[Example], typical: Sequence[Example]) -> list[Verdict]:
        """Each example must hold a sign. Hints are the main components of the states of typical text."""
        sample = torch.cat([states for _, _, states in self._read_all(typical)])
        spread, centre = torch.std_mean(sample, dim=0)
        variances, axes = torch.linalg.eigh(((sample - centre) / spread).T.cov())
        # Half whitened, so that the first few components do not drown the others.
        strengths = variances[-HINTS:].sqrt()
        view = axes[:, -HINTS:] / spread[:, None] / (strengths * strengths.mean()).sqrt()
        found = {
            row: Verdict(scores.numpy(), ((states - centre) @ view).half().numpy())
            for row, scores, states in self._read_all(examples)
        }
        return [found[row] for row in range(len(examples))]
