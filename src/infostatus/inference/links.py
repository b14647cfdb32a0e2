"""Choose the earlier phrases that explain a mention's label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from infostatus.document import Link
from infostatus.inference.arrays import Floats
from infostatus.inference.chains import Chains, Referent
from infostatus.schemes import SUBTYPES, Scheme

_WEIGHED = 8  # How many of a mention's best candidates are weighed by entity.
_STEEPEST, _NO_CHANCE = 40, 1e-15  # Logits are clipped, so impossible links are only unlikely.
# The chance that a link needs: an old mention can be generic, and a comparison implied.
_LEAST_COREFERENCE, _LEAST_COMPARISON = 0.3, 0.15


class Evidence(NamedTuple):
    """What the network says of one mention's links."""

    numbers: Sequence[int]
    """Each candidate's place in the document."""
    coreferents: Floats
    """Each candidate's chance."""
    anchors: Floats
    subtypes: Floats
    role: int
    """The speaker that an *I* or a *you* stands for, or 0."""
    is_i: bool

    def best(self, chances: Floats) -> list[tuple[int, float]]:
        columns = chances.argsort()[: -_WEIGHED - 1 : -1]
        best = zip(columns.tolist(), chances[columns].tolist(), strict=True)
        return [(self.numbers[column], chance) for column, chance in best if chance > _NO_CHANCE]


def link_chances(logits: Floats) -> Floats:
    """The softmax over the last axis, with a further choice of no link at logit 0."""
    weights: Floats = np.exp(np.clip(logits, -_STEEPEST, _STEEPEST))
    weights /= 1 + weights.sum(-1, keepdims=True)
    return weights


def link(
    ranking: Sequence[str], evidence: Evidence, scheme: Scheme, chains: Chains
) -> tuple[str, Referent | None, tuple[Link, ...]]:
    """The best label that has the links it needs, what it refers back to, and those links."""
    if evidence.is_i and (speaker := chains.speakers.get(evidence.role)):
        return scheme.given[0], speaker, speaker.links("coreference")
    label = ranking[0]
    if label in scheme.given:
        # In `isnotes` a mention can be old with no one antecedent; in `gum` it cannot.
        is_chained = len(scheme.given) > 1
        chance, referent = _coreferent(evidence, chains, entities_only=is_chained)
        if not is_chained and evidence.subtypes[-1] > 0 and chance < 0.5:
            return label, None, _anchor_links("split", evidence, chains)
        if referent and (is_chained or chance > _LEAST_COREFERENCE):
            return label, referent, referent.links("coreference")
        if is_chained:
            label = ranking[1]
    return label, None, _anchor_links(scheme.anchored.get(label), evidence, chains)


def _coreferent(
    evidence: Evidence, chains: Chains, *, entities_only: bool
) -> tuple[float, Referent | None]:
    """The likeliest referent. An *I* or a *you* is never somebody else who has said *I*."""
    for chance, referent in chains.ranked(evidence.best(evidence.coreferents)):
        is_another = evidence.role and referent.speaker not in (0, evidence.role)
        if not is_another and (referent.is_entity or not entities_only):
            return chance, referent
    return 0.0, None


def _anchor_links(kind: str | None, evidence: Evidence, chains: Chains) -> tuple[Link, ...]:
    anchors = chains.ranked(evidence.best(evidence.anchors)) if kind else []
    if kind == "split":
        parts = [referent for _, referent in anchors if referent.is_entity][:2]
        return tuple(link for part in parts for link in part.links(kind))
    if kind and anchors and (kind == "bridging" or anchors[0][0] > _LEAST_COMPARISON):
        return anchors[0][1].links(kind, _subtypes(evidence.subtypes.tolist(), kind))
    return ()


def _subtypes(logits: Sequence[float], kind: str) -> tuple[str, ...]:
    """The best subtype of a link, and any other that is more likely than not."""
    fitting = [
        (logit, name)
        for logit, name in zip(logits, SUBTYPES, strict=False)
        if kind != "comparative" or name.startswith("comparison")
    ]
    best, *others = sorted(fitting, reverse=True)
    return best[1], *(name for logit, name in others if logit > 0)
