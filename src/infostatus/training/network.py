"""The joint model. Each of its four parts is exported as one ONNX graph of the same name."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import PreTrainedModel

from infostatus.inference.arrays import Floats, Ints
from infostatus.inference.memory import PAIR_FEATURES
from infostatus.inference.windows import PIECE_FEATURES
from infostatus.schemes import FORMS, SCHEMES, SUBTYPES
from infostatus.training.devices import bfloat16

WORD_WIDTH = 384
MENTION_WIDTH = 256
LABELS = 1 + max(len(scheme.labels) for scheme in SCHEMES.values())
IMPOSSIBLE = -1e4
_SPAN_WIDTH = 96
_PAIR_WIDTH = 48
_COMPARISONS = 12
_LENGTHS = 32
_DROPOUT = 0.15


class Encoder(nn.Module):
    """A pretrained transformer, which is also told each word's shape and whether it is repeated."""

    def __init__(self, transformer: PreTrainedModel) -> None:
        super().__init__()
        self.transformer = transformer
        table = cast(nn.Embedding, transformer.get_input_embeddings())
        self.features = nn.Embedding(PIECE_FEATURES, table.embedding_dim)
        nn.init.zeros_(self.features.weight)

    def forward(self, pieces: Tensor, features: Tensor, mask: Tensor) -> Tensor:
        """[batch, pieces], [batch, pieces, 3], [batch, pieces] -> [batch, pieces, hidden]"""
        embedded = self.transformer.get_input_embeddings()(pieces) + self.features(features).sum(2)
        kind = mask.device.type
        dtype = torch.bfloat16 if torch.is_autocast_enabled(kind) else embedded.dtype
        padding = (1 - mask[:, None, None, :].to(dtype)) * IMPOSSIBLE
        output = self.transformer(inputs_embeds=embedded, attention_mask=padding)
        hidden: Tensor = output.last_hidden_state
        return hidden


class Spans(nn.Module):
    """Biaffine span scores (Yu et al. 2020), with rotary positions (Su et al. 2022)."""

    turns: Tensor

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.project = nn.Linear(hidden, WORD_WIDTH)
        self.neighbours = nn.Linear(3 * WORD_WIDTH, WORD_WIDTH)
        self.norm = nn.LayerNorm(WORD_WIDTH)
        self.ends = nn.Linear(WORD_WIDTH, 2 * len(SCHEMES) * _SPAN_WIDTH)
        self.bias = nn.Linear(WORD_WIDTH, 2 * len(SCHEMES))
        nn.init.constant_(self.bias.bias, -2.0)
        self.dropout = nn.Dropout(_DROPOUT)
        turns = 10_000 ** -torch.linspace(0, 1, _SPAN_WIDTH // 2)
        self.register_buffer("turns", turns, persistent=False)

    def forward(self, hidden: Tensor, edges: Tensor) -> tuple[Tensor, Tensor]:
        """[pieces, hidden], [words, 2] -> states [words, width], logits [schemes, first, last]"""
        words = self.project(self.dropout(F.embedding(edges, hidden).mean(1)))
        padded = F.pad(words, (0, 0, 1, 1))
        around = torch.cat([padded[:-2], words, padded[2:]], 1)
        words = self.norm(words + F.gelu(self.neighbours(around)))
        ends = self.ends(words).view(-1, 2 * len(SCHEMES), _SPAN_WIDTH).transpose(0, 1)
        angles = torch.arange(words.shape[0], device=words.device)[:, None] * self.turns
        cos, sin = angles.cos(), angles.sin()
        real, imaginary = ends.chunk(2, 2)
        ends = torch.cat([real * cos - imaginary * sin, real * sin + imaginary * cos], 2)
        firsts, lasts = ends.chunk(2, 0)
        first_bias, last_bias = self.bias(words).T.chunk(2, 0)
        products = firsts @ lasts.transpose(1, 2) * _SPAN_WIDTH**-0.5
        return words, products + first_bias[:, :, None] + last_bias[:, None, :]


class Mentions(nn.Module):
    """A span's vector, from its ends and its attended head word (Lee et al. 2017)."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(2 * WORD_WIDTH, 64)
        self.key = nn.Linear(WORD_WIDTH, 64)
        self.length = nn.Embedding(_LENGTHS, MENTION_WIDTH)
        nn.init.normal_(self.length.weight, std=0.1)
        self.combine = nn.Linear(3 * WORD_WIDTH, MENTION_WIDTH)
        self.norm = nn.LayerNorm(MENTION_WIDTH)
        self.form = nn.Linear(MENTION_WIDTH, len(FORMS))

    def forward(self, words: Tensor, spans: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """[words, width], [mentions, 2] -> vectors, head logits [mentions, words], form logits"""
        ends = F.embedding(spans, words).flatten(1)
        first, last = spans[:, :1], spans[:, 1:]
        places = torch.arange(words.shape[0], device=words.device)
        heads = (self.query(ends) @ self.key(words).T) / 8
        heads = heads.masked_fill((places < first) | (places > last), IMPOSSIBLE)
        length = self.length((last - first).squeeze(1).clamp(max=_LENGTHS - 1))
        combined = self.combine(torch.cat([ends, heads.softmax(1) @ words], 1))
        vectors = self.norm(F.gelu(combined + length))
        return vectors, heads, self.form(vectors)


class Status(nn.Module):
    """Ranks antecedents and anchors, then labels each mention from them and from what it holds."""

    def __init__(self) -> None:
        super().__init__()
        rankers, labels = 2 * len(SCHEMES), len(SCHEMES) * LABELS
        self.dropout = nn.Dropout(_DROPOUT)
        self.query = nn.Linear(MENTION_WIDTH, _COMPARISONS * 32)
        self.key = nn.Linear(MENTION_WIDTH, _COMPARISONS * 32)
        self.anaphor = nn.Linear(MENTION_WIDTH, _PAIR_WIDTH)
        self.antecedent = nn.Linear(MENTION_WIDTH, _PAIR_WIDTH)
        self.pair = nn.Linear(PAIR_FEATURES + _COMPARISONS, _PAIR_WIDTH, bias=False)
        nn.init.normal_(self.pair.weight, std=0.4)
        self.link = nn.Linear(_PAIR_WIDTH, rankers)
        nn.init.constant_(self.link.bias, -4.0)
        self.trunk = nn.Linear(MENTION_WIDTH + rankers * (_PAIR_WIDTH + 1), MENTION_WIDTH)
        self.label = nn.Linear(MENTION_WIDTH, labels)
        self.subtype = nn.Linear(MENTION_WIDTH, len(SUBTYPES) + 1)
        self.outer = nn.Linear(MENTION_WIDTH, _PAIR_WIDTH)
        self.inner = nn.Linear(MENTION_WIDTH, _PAIR_WIDTH)
        self.position = nn.Linear(4, _PAIR_WIDTH, bias=False)
        self.inner_label = nn.Linear(labels, _PAIR_WIDTH, bias=False)
        nn.init.normal_(self.inner_label.weight, std=0.7)
        self.explains = nn.Linear(_PAIR_WIDTH, 1)
        self.revise = nn.Linear(_PAIR_WIDTH + 1, MENTION_WIDTH)

    def forward(
        self, vectors: Tensor, pool: Tensor, pairs: Tensor, holds: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The shapes are those of `inference.scores.Scores`, with statuses for each of 3 rounds."""
        vectors, pool = self.dropout(vectors), self.dropout(pool)
        links, evidence = self._rank(vectors, pool, pairs)
        trunk = self.trunk(torch.cat([vectors, evidence], 1))
        state = F.gelu(trunk)
        rounds = [self.label(state).view(-1, len(SCHEMES), LABELS)]
        fixed = self.outer(vectors)[:, None] + self.inner(vectors)[None] + self.position(holds)
        # `syntactic` is recursive: each round carries labels one level outwards.
        for _ in range(2):
            nested = F.relu(fixed + self.inner_label(rounds[-1].softmax(2).flatten(1))[None])
            explains = self.explains(nested)
            inside = (torch.cat([nested, 4 * explains.sigmoid()], 2) * holds[:, :, :1]).amax(1)
            state = F.gelu(trunk + self.revise(inside))
            rounds.append(self.label(state).view(-1, len(SCHEMES), LABELS))
        return torch.stack(rounds), links, explains.squeeze(2), self.subtype(state)

    def _rank(self, vectors: Tensor, pool: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor]:
        """The link logits, and for each mention a summary of its likely links."""
        queries = self.query(vectors).view(-1, _COMPARISONS, 32).transpose(0, 1)
        keys = self.key(pool).view(-1, _COMPARISONS, 32).permute(1, 2, 0)
        products = queries @ keys * 32**-0.5
        hidden = self.pair(torch.cat([pairs, products]).permute(1, 2, 0))
        hidden = F.relu(hidden + self.anaphor(vectors)[:, None] + self.antecedent(pool)[None])
        links = self.link(hidden).permute(2, 0, 1) + products[: self.link.out_features]
        links = links + (1 - pairs[0]) * IMPOSSIBLE
        weights = F.pad(links, (1, 0)).softmax(2).transpose(0, 1)
        summary = torch.cat([weights[:, :, 1:] @ hidden, 4 * weights[:, :, :1] - 2], 2)
        return links.unflatten(0, (len(SCHEMES), 2)), summary.flatten(1)


class JointModel(nn.Module):
    batch_size = 1

    def __init__(self, transformer: PreTrainedModel) -> None:
        super().__init__()
        self.encoder = Encoder(transformer)
        self.spans = Spans(transformer.config.hidden_size)
        self.mentions = Mentions()
        self.status = Status()

    @property
    def device(self) -> torch.device:
        return self.spans.turns.device

    def tensor(self, array: Ints | Floats) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def run(self, graph: str, **inputs: Ints | Floats) -> Sequence[Floats]:
        """Serve as an `inference.scores.Network`, so that dev is tagged as users' text is."""
        with torch.no_grad(), bfloat16(self.device) if graph == "encoder" else nullcontext():
            tensors = {name: self.tensor(array) for name, array in inputs.items()}
            outputs = self.get_submodule(graph)(**tensors)
        outputs = outputs if isinstance(outputs, tuple) else (outputs,)
        return [output.float().cpu().numpy() for output in outputs]
