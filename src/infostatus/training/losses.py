"""What the joint model is taught from each window."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from infostatus.document import Mention, Span
from infostatus.inference.arrays import Floats
from infostatus.inference.memory import Memory
from infostatus.inference.scores import nesting, possible_spans, propose
from infostatus.inference.windows import Window
from infostatus.schemes import FORMS, SCHEMES, SUBTYPES, Scheme
from infostatus.storage.config import Widths
from infostatus.training.examples import Example, Odds
from infostatus.training.link_losses import anchor_loss, link_loss, right_links
from infostatus.training.network import JointModel

_UNKNOWN = -100  # The target that `cross_entropy` passes over.
_SIDE_WEIGHT = 0.3


@dataclass
class Reading:
    """One pass through an example, with what has been read of it so far."""

    example: Example
    memory: Memory = field(default_factory=Memory)
    spans: list[Span] = field(default_factory=list)


class SideTasks(nn.Module):
    """Tags, trees and entity types. They shape the encoder, and are not exported."""

    def __init__(self, examples: Sequence[Example], widths: Widths) -> None:
        super().__init__()
        syntax = [word for example in examples for word in example.syntax.values()]
        self.tags = _numbered(word.tag for word in syntax)
        self.relations = _numbered(word.relation for word in syntax)
        self.types = _numbered(kind for e in examples for kind in e.entity_types.values())
        self.tag = nn.Linear(widths.word, len(self.tags) + 1)
        self.relation = nn.Linear(widths.word, len(self.relations) + 1)
        self.entity_type = nn.Linear(widths.mention, len(self.types) + 1)
        self.arcs = nn.Linear(widths.word, 2 * 96)
        self.offset = nn.Embedding(33, 1)
        nn.init.zeros_(self.offset.weight)

    def forward(
        self, example: Example, window: Window, words: Tensor, spans: list[Span], vectors: Tensor
    ) -> Tensor:
        if not example.syntax:
            return words.new_zeros(())
        place = {word: index for index, word in enumerate(window.words)}
        syntax = [example.syntax.get(word) for word in window.words]
        children, parents = self.arcs(words).chunk(2, 1)
        places = torch.arange(len(words), device=words.device)
        offsets = (places[None] - places[:, None]).clamp(-16, 16) + 16
        arcs = children @ parents.T / 10 + 10 * self.offset(offsets).squeeze(2)
        types = [self.types.get(example.entity_types.get(span, "")) for span in spans]
        return (
            _choice(self.tag(words), [s and self.tags[s.tag] for s in syntax]) / 2
            + _choice(self.relation(words), [s and self.relations[s.relation] for s in syntax]) / 2
            + _choice(arcs, [s and place.get(s.parent) for s in syntax])
            + _choice(self.entity_type(vectors), types)
        )


def window_loss(
    model: JointModel, side: SideTasks, reading: Reading, window: Window, hidden: Tensor
) -> Tensor:
    """The summed loss of a window, over its gold mentions and those that the model proposes."""
    words, logits = model.spans(hidden, model.tensor(window.edges))
    example = reading.example
    gold = {name: _places(window, mentions) for name, mentions in example.mentions.items()}
    chances = {name: dict.fromkeys(found, 1.0) for name, found in gold.items()} | {
        name: {place: odds[span].mention for place, span in _places(window, odds).items()}
        for name, odds in example.odds.items()
    }
    loss = _span_loss(model, window, logits, chances)
    places = propose(window, logits.detach().cpu().numpy(), set().union(*gold.values()))
    if not len(places):
        return loss
    spans = window.spans(places.tolist())
    vectors, heads, forms = model.mentions(words, model.tensor(places))
    pool = reading.memory.add(
        window, places, heads.argmax(1).cpu().numpy(), vectors.detach().cpu().numpy()
    )
    reading.spans += spans
    statuses, links, nested, subtypes = model.status(
        vectors,
        torch.cat([model.tensor(pool.vectors[: -len(places)]), vectors]),
        model.tensor(pool.features),
        holds := model.tensor(nesting(pool)["holds"]),
    )
    side_loss: Tensor = side(example, window, words, spans, vectors)
    annotated = [name for name in example.mentions if name not in example.odds]
    for index, scheme in enumerate(SCHEMES.values()):
        if (known := example.mentions.get(scheme.name)) is None:
            continue
        mentions = [known.get(span) for span in spans]
        labels = model.tensor(_statuses(scheme, mentions, spans, example.odds.get(scheme.name)))
        for weight, guess in zip((0.2, 0.2, 1.0), statuses, strict=True):
            guess = guess[:, index, : len(scheme.labels) + 1]
            loss = loss + weight * F.cross_entropy(guess, labels, reduction="sum")
        right = right_links(scheme, known, mentions, [reading.spans[n] for n in pool.numbers], pool)
        loss = loss + link_loss(links[index], right)
        if scheme.name in annotated:
            # What a phrase is anchored to is much the same in any scheme: one can teach the other.
            rankers = [index] if len(annotated) > 1 else slice(None)
            loss = loss + anchor_loss(links[rankers, 1], right)
        if scheme.nesting:
            loss = loss + _nested_loss(nested, holds[:, :, 0], scheme, mentions, spans)
        side_loss = side_loss + _description_loss(window, heads, forms, subtypes, mentions)
    return loss + _SIDE_WEIGHT * side_loss


def _places(window: Window, spans: Iterable[Span]) -> dict[tuple[int, int], Span]:
    """The spans whose edges are those of the window's words, by their first and last word."""
    firsts = {start: index for index, (start, _) in enumerate(window.words)}
    lasts = {end: index for index, (_, end) in enumerate(window.words)}
    return {(firsts[a], lasts[b]): (a, b) for a, b in spans if a in firsts and b in lasts}


def _statuses(
    scheme: Scheme,
    mentions: list[Mention | None],
    spans: list[Span],
    odds: Mapping[Span, Odds] | None,
) -> Floats:
    """[candidates, 1 + labels]: the chance of each label, or zeros where it is not known."""
    chances = np.zeros((len(spans), len(scheme.labels) + 1), np.float32)
    for row, (mention, span) in enumerate(zip(mentions, spans, strict=True)):
        if odds and span in odds:
            chances[row] = odds[span].statuses
        elif mention is None:
            chances[row, 0] = 1
        elif mention.status:
            chances[row, scheme.labels.index(mention.status) + 1] = 1
    return chances


def _span_loss(
    model: JointModel,
    window: Window,
    logits: Tensor,
    chances: Mapping[str, Mapping[tuple[int, int], float]],
) -> Tensor:
    targets, weights = np.zeros((2, *logits.shape), np.float32)
    for index, name in enumerate(SCHEMES):
        if name in chances:
            weights[index] = possible_spans(window, *np.indices(logits.shape[1:], sparse=True))
            for (first, last), chance in chances[name].items():
                targets[index, first, last] = chance
    return F.binary_cross_entropy_with_logits(
        logits, model.tensor(targets), model.tensor(weights), reduction="sum"
    )


def _nested_loss(
    logits: Tensor, holds: Tensor, scheme: Scheme, mentions: list[Mention | None], spans: list[Span]
) -> Tensor:
    targets, weights = np.zeros((2, len(spans), len(spans)), np.float32)
    column = {span: index for index, span in enumerate(spans)}
    for row, mention in enumerate(mentions):
        if mention is None or mention.status in scheme.given or mention.status in scheme.anchored:
            continue  # A higher label hides whether it would have been syntactic.
        inner = [column[k.span] for k in mention.links if k.type == "nested" and k.span in column]
        targets[row, inner] = 1
        weights[row] = bool(inner) or mention.status not in scheme.nesting
    return F.binary_cross_entropy_with_logits(
        logits,
        holds.new_tensor(targets),
        holds.new_tensor(weights) * holds,
        reduction="sum",
    )


def _description_loss(
    window: Window, heads: Tensor, forms: Tensor, subtypes: Tensor, mentions: list[Mention | None]
) -> Tensor:
    place = {start: index for index, (start, _) in enumerate(window.words)}
    names = (*SUBTYPES, "split")
    targets, weights = np.zeros((2, len(mentions), len(names)), np.float32)
    for row, mention in enumerate(mentions):
        for link in mention.links if mention else ():
            weights[row, -1] = 1
            weights[row, :-1] += bool(link.subtypes) and not weights[row, 0]
            targets[row] = np.maximum(
                targets[row], [n in (*link.subtypes, link.type) for n in names]
            )
    return (
        _choice(heads, [place.get(m.head[0]) if m and m.head else None for m in mentions])
        + _choice(forms, [FORMS.index(m.form) if m and m.form else None for m in mentions])
        + F.binary_cross_entropy_with_logits(
            subtypes,
            heads.new_tensor(targets),
            heads.new_tensor(weights),
            reduction="sum",
        )
    )


def _choice(logits: Tensor, targets: Iterable[object]) -> Tensor:
    """Summed cross-entropy, over the targets that are known."""
    known = [target if isinstance(target, int) else _UNKNOWN for target in targets]
    return F.cross_entropy(logits, torch.tensor(known, device=logits.device), reduction="sum")


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(sorted(set(names)))}
