"""What the joint model is taught from each window."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from infostatus.document import Mention, Span
from infostatus.inference.memory import Memory, Pool
from infostatus.inference.scores import nesting, possible_spans, propose
from infostatus.inference.windows import Window
from infostatus.schemes import FORMS, SCHEMES, SUBTYPES, Scheme
from infostatus.training.examples import Example
from infostatus.training.network import IMPOSSIBLE, MENTION_WIDTH, WORD_WIDTH, JointModel

_UNKNOWN = -100  # The target that `cross_entropy` passes over.
_SIDE_WEIGHT = 0.3
_ANCHOR_LINKS = ("bridging", "comparative", "split")


@dataclass
class Reading:
    """One pass through an example, with what has been read of it so far."""

    example: Example
    memory: Memory = field(default_factory=Memory)
    spans: list[Span] = field(default_factory=list)


class SideTasks(nn.Module):
    """Tags, trees and entity types. They shape the encoder, and are not exported."""

    def __init__(self, examples: Sequence[Example]) -> None:
        super().__init__()
        syntax = [word for example in examples for word in example.syntax.values()]
        self.tags = _numbered(word.tag for word in syntax)
        self.relations = _numbered(word.relation for word in syntax)
        self.types = _numbered(kind for e in examples for kind in e.entity_types.values())
        self.tag = nn.Linear(WORD_WIDTH, len(self.tags) + 1)
        self.relation = nn.Linear(WORD_WIDTH, len(self.relations) + 1)
        self.entity_type = nn.Linear(MENTION_WIDTH, len(self.types) + 1)
        self.arcs = nn.Linear(WORD_WIDTH, 2 * 96)
        self.offset = nn.Embedding(33, 1)
        nn.init.zeros_(self.offset.weight)

    def forward(
        self, example: Example, window: Window, words: Tensor, spans: list[Span], vectors: Tensor
    ) -> Tensor:
        if not example.syntax:
            return words.new_zeros(())
        place = {token.span: index for index, token in enumerate(window.tokens)}
        syntax = [example.syntax.get(token.span) for token in window.tokens]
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
    gold = {name: _places(window, mentions) for name, mentions in reading.example.mentions.items()}
    loss = _span_loss(model, window, logits, gold)
    places = propose(window, logits.detach().cpu().numpy(), set().union(*gold.values()))
    if not len(places):
        return loss
    spans = [window.span(first, last) for first, last in places.tolist()]
    vectors, heads, forms = model.mentions(words, model.tensor(places))
    pool = reading.memory.add(
        window, places, heads.argmax(1).cpu().numpy(), vectors.detach().cpu().numpy()
    )
    reading.spans += spans
    statuses, links, nested, subtypes = model.status(
        vectors,
        torch.cat([model.tensor(pool.earlier), vectors]),
        model.tensor(pool.features),
        holds := model.tensor(nesting(pool)["holds"]),
    )
    side_loss: Tensor = side(reading.example, window, words, spans, vectors)
    for index, scheme in enumerate(SCHEMES.values()):
        if (known := reading.example.mentions.get(scheme.name)) is None:
            continue
        mentions = [known.get(span) for span in spans]
        labels = [m.status and scheme.labels.index(m.status) + 1 if m else 0 for m in mentions]
        for weight, guess in zip((0.2, 0.2, 1.0), statuses, strict=True):
            loss = loss + weight * _choice(guess[:, index, : len(scheme.labels) + 1], labels)
        loss = loss + _link_loss(links[index], scheme, known, mentions, reading.spans, pool)
        if scheme.nesting:
            loss = loss + _nested_loss(nested, holds[:, :, 0], scheme, mentions, spans)
        side_loss = side_loss + _description_loss(window, heads, forms, subtypes, mentions)
    return loss + _SIDE_WEIGHT * side_loss


def _places(window: Window, mentions: Mapping[Span, Mention]) -> set[tuple[int, int]]:
    """The first and last word of each mention whose edges are those of the window's words."""
    firsts = {token.span[0]: index for index, token in enumerate(window.tokens)}
    lasts = {token.span[1]: index for index, token in enumerate(window.tokens)}
    return {(firsts[a], lasts[b]) for a, b in mentions if a in firsts and b in lasts}


def _span_loss(
    model: JointModel, window: Window, logits: Tensor, gold: Mapping[str, set[tuple[int, int]]]
) -> Tensor:
    targets, weights = np.zeros((2, *logits.shape), np.float32)
    for index, name in enumerate(SCHEMES):
        if name in gold:
            weights[index] = possible_spans(window, *np.indices(logits.shape[1:], sparse=True))
            for first, last in gold[name]:
                targets[index, first, last] = 1
    return F.binary_cross_entropy_with_logits(
        logits, model.tensor(targets), model.tensor(weights), reduction="sum"
    )


def _link_loss(
    logits: Tensor,
    scheme: Scheme,
    known: Mapping[Span, Mention],
    mentions: list[Mention | None],
    spans: list[Span],
    pool: Pool,
) -> Tensor:
    """The marginal likelihood of any right antecedent (Lee et al. 2017), and so for anchors."""

    def referent(span: Span) -> Hashable:
        return span if span not in known or known[span].entity is None else known[span].entity

    columns: dict[Hashable, list[int]] = {}
    for column, number in enumerate(pool.numbers.tolist(), 1):
        columns.setdefault(referent(spans[number]), []).append(column)
    right = np.zeros((2, len(mentions), len(pool.numbers) + 1), bool)
    for row, mention in enumerate(mentions):
        if mention is None:
            continue
        coreferents = {referent(k.span) for k in mention.links if k.type == "coreference"}
        anchors = {referent(k.span) for k in mention.links if k.type in _ANCHOR_LINKS}
        right[0, row, 0] = not coreferents and (
            mention.entity is not None or mention.status not in scheme.given
        )
        right[1, row, 0] = not anchors and mention.status not in scheme.anchored
        for kind, referents in enumerate((coreferents | {referent(mention.span)}, anchors)):
            for wanted in referents:
                right[kind, row, columns.get(wanted, [])] = True
    right[:, :, 1:] &= pool.features[0] > 0
    mask = torch.as_tensor(right, device=logits.device)
    logits = F.pad(logits, (1, 0))
    losses = logits.logsumexp(2) - logits.masked_fill(~mask, IMPOSSIBLE).logsumexp(2)
    return (losses * mask.any(2)).sum()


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
    place = {token.span[0]: index for index, token in enumerate(window.tokens)}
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
