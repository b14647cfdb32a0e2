"""What the rankers of antecedents and anchors are taught."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from infostatus.document import Mention, Span
from infostatus.inference.arrays import Bools
from infostatus.inference.memory import Pool
from infostatus.schemes import Scheme
from infostatus.training.network import IMPOSSIBLE

_ANCHOR_LINKS = ("bridging", "comparative", "split")
_ANCHOR_WEIGHT, _HINT_WEIGHT = 1.0, 0.5


class RightLinks(NamedTuple):
    choices: Bools
    """[2, mentions, 1 + pool]: the right antecedents and anchors. The first is "none"."""
    hints: Bools
    """[mentions, pool]: anchors of mentions whose status calls for none, as a new one's."""


def right_links(
    scheme: Scheme,
    known: Mapping[Span, Mention],
    mentions: Sequence[Mention | None],
    candidates: Sequence[Span],
    pool: Pool,
) -> RightLinks:
    def referent(span: Span) -> Hashable:
        return span if span not in known or known[span].entity is None else known[span].entity

    columns: dict[Hashable, list[int]] = {}
    for column, span in enumerate(candidates, 1):
        columns.setdefault(referent(span), []).append(column)
    right = np.zeros((3, len(mentions), len(candidates) + 1), bool)
    for row, mention in enumerate(mentions):
        if mention is None:
            continue
        coreferents = {referent(k.span) for k in mention.links if k.type == "coreference"}
        anchors = {referent(k.span) for k in mention.links if k.type in _ANCHOR_LINKS}
        is_anchored = mention.status in scheme.anchored or any(
            link.type == "split" for link in mention.links
        )
        right[0, row, 0] = not coreferents and (
            mention.entity is not None or mention.status not in scheme.given
        )
        right[1, row, 0] = not is_anchored
        for kind, referents in (
            (0, coreferents | {referent(mention.span)}),
            (1 if is_anchored else 2, anchors),
        ):
            for wanted in referents:
                right[kind, row, columns.get(wanted, [])] = True
    right[:, :, 1:] &= pool.features[0] > 0
    return RightLinks(right[:2], right[2, :, 1:])


def link_loss(logits: Tensor, right: RightLinks) -> Tensor:
    """The marginal likelihood of any right choice (Lee et al. 2017), from [2, mentions, pool]."""
    return _marginal(F.pad(logits, (1, 0)), right.choices)


def anchor_loss(logits: Tensor, right: RightLinks) -> Tensor:
    """Which phrase is the anchor, if any is, from [rankers, mentions, pool]."""
    anchors = _marginal(logits, right.choices[1, :, 1:])
    return _ANCHOR_WEIGHT * anchors + _HINT_WEIGHT * _marginal(logits, right.hints)


def _marginal(logits: Tensor, is_right: Bools) -> Tensor:
    mask = torch.as_tensor(is_right, device=logits.device)
    losses = logits.logsumexp(-1) - logits.masked_fill(~mask, IMPOSSIBLE).logsumexp(-1)
    return (losses * mask.any(-1)).sum()
