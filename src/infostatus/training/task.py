"""The joint model as a task for the training loop."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from infostatus.inference.lexicon import Lexicon
from infostatus.inference.scores import batch
from infostatus.inference.windows import Packer, Window
from infostatus.text.segment import Segmenter
from infostatus.training.dev import DevSet
from infostatus.training.devices import bfloat16
from infostatus.training.examples import Example
from infostatus.training.losses import Reading, SideTasks, window_loss
from infostatus.training.network import JointModel
from infostatus.training.options import Options

# Documents are read a few at a time: enough to vary the batches, and few enough that the
# remembered vectors of a document's earlier mentions come from nearly the same weights.
_OPEN_DOCUMENTS = 12
_LAYER_DECAY = 0.92
_HIDDEN_PIECES = 0.06


@dataclass(frozen=True)
class _Step:
    example: int
    window: Window
    is_last: bool


class JointTask:
    def __init__(
        self,
        model: JointModel,
        lexicon: Lexicon,
        examples: Sequence[Example],
        dev: Sequence[Example],
        options: Options,
    ) -> None:
        self._model, self._lexicon, self._examples, self._options = (
            model,
            lexicon,
            examples,
            options,
        )
        self._side = SideTasks(examples, model.widths).to(model.device)
        self._dev = DevSet(dev, lexicon, options.window)
        self._readings: dict[int, Reading] = {}
        self.module: nn.Module = nn.ModuleDict({"model": model, "side": self._side})

    def parameter_groups(self) -> list[dict[str, Any]]:
        layers = self._model.encoder.transformer.config.num_hidden_layers
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for name, parameter in self.module.named_parameters():
            rate = self._options.head_rate
            if ".encoder." in name:
                layer = re.search(r"\.(\d+)\.", name)
                depth = layers - 1 - int(layer[1]) if layer else 0 if "features" in name else layers
                rate = self._options.encoder_rate * _LAYER_DECAY**depth
            if parameter.requires_grad:
                groups.setdefault((rate, 0.02 * (parameter.dim() > 1)), []).append(parameter)
        return [
            {"params": p, "lr": rate, "weight_decay": decay} for (rate, decay), p in groups.items()
        ]

    def batches(self, rng: random.Random) -> list[list[_Step]]:
        waiting = rng.sample(range(len(self._examples)), len(self._examples))
        reading: list[list[_Step]] = []
        steps = []
        while waiting or reading:
            while waiting and len(reading) < _OPEN_DOCUMENTS:
                reading.append(self._steps(waiting.pop(), rng)[::-1])
            remaining = rng.choice(reading)
            steps += remaining[-1:]
            del remaining[-1:]
            reading = [remaining for remaining in reading if remaining]
        return self._batched(steps)

    def loss(self, steps: list[_Step]) -> Tensor:
        hidden = self._encode([step.window for step in steps])
        total = 0 * hidden[0].sum()
        for step, states in zip(steps, hidden, strict=True):
            reading = self._readings.setdefault(step.example, Reading(self._examples[step.example]))
            total = total + window_loss(self._model, self._side, reading, step.window, states)
            if step.is_last:
                del self._readings[step.example]
        return total / sum(len(step.window.words) for step in steps)

    def dev_scores(self) -> dict[str, float]:
        return self._dev.summary(self._dev.score(self._model))

    def _steps(self, number: int, rng: random.Random) -> list[_Step]:
        document = self._examples[number].laid_out(rng)
        packer = Packer(self._lexicon, self._options.window)
        windows = list(packer.windows(Segmenter(document), lead=min(rng.uniform(0.3, 1.3), 1.0)))
        return [_Step(number, window, window is windows[-1]) for window in windows]

    def _batched(self, steps: list[_Step]) -> list[list[_Step]]:
        """Batches of about as many pieces as `batch_size` full windows."""
        batches: list[list[_Step]] = []
        room = 0.0
        for step in steps:
            if room < len(step.window.pieces) / 2:
                batches.append([])
                room = 0.9 * self._options.batch_size * self._options.window
            batches[-1].append(step)
            room -= len(step.window.pieces)
        return batches

    def _encode(self, windows: list[Window]) -> list[Tensor]:
        """Windows of like length go through the encoder together, to waste little on padding."""
        hidden: dict[int, Tensor] = {}
        order = sorted(range(len(windows)), key=lambda index: -len(windows[index].pieces))
        while order:
            longest = len(windows[order[0]].pieces)
            group = [index for index in order if len(windows[index].pieces) > 0.7 * longest]
            order = order[len(group) :]
            arrays = batch([windows[index] for index in group], multiple=16)
            inputs = {name: self._model.tensor(array) for name, array in arrays.items()}
            # Hiding a few pieces keeps the model from learning the training words by heart.
            is_hidden = (
                torch.rand(inputs["pieces"].shape, device=self._model.device) < _HIDDEN_PIECES
            )
            inputs["pieces"] = inputs["pieces"].masked_fill(is_hidden, self._lexicon.hidden)
            with bfloat16(self._model.device):
                states = self._model.encoder(**inputs)
            hidden.update(zip(group, states.float(), strict=True))
        return [hidden[index] for index in range(len(windows))]
