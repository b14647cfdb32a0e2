"""Choose a window's mentions and their labels, so that they agree with each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp

from infostatus.inference.arrays import Floats
from infostatus.schemes import NEW, Scheme

Spans = Sequence[Sequence[int]]
"""Each candidate's first and last word, in reading order."""


@dataclass(frozen=True)
class Choice:
    ranking: Sequence[str]
    """The labels that the mention can have, best first. One stands for all that mean given."""
    probabilities: Mapping[str, float]
    inner: Sequence[int]
    """The rows of the mentions inside it that would explain a nesting label."""


def non_crossing(spans: Spans, chances: Sequence[float], least: float) -> list[int]:
    """The rows to keep: the likeliest first, and each later one that crosses none of them."""
    kept: dict[int, Sequence[int]] = {}
    for row in sorted(range(len(spans)), key=lambda row: -chances[row]):
        first, last = spans[row]
        if chances[row] < least:
            break
        if not any(a < first <= b < last or first < a <= last < b for a, b in kept.values()):
            kept[row] = spans[row]
    return sorted(kept)


def choose_labels(
    spans: Spans,
    rows: Sequence[int],
    probabilities: Floats,
    nested: Floats,
    scheme: Scheme,
    biases: Mapping[str, float],
    opening: int = 0,
) -> dict[int, Choice]:
    """Label from the inside out, since some labels need an old or mediated mention within.

    `probabilities` is [candidates, labels]; `nested` is as in `Scores`.
    Nothing comes before the first `opening` words, so a mention that starts there has no anchor.
    """
    weights = {label: exp(biases.get(label, 0.0)) for label in scheme.labels}
    choices: dict[int, Choice] = {}
    for position, row in reversed(list(enumerate(rows))):
        inner = []
        for other in rows[position + 1 :] if scheme.nesting else ():
            if spans[other][0] > spans[row][1]:
                break
            if spans[other][1] <= spans[row][1] and choices[other].ranking[0] != NEW:
                inner.append(other)
        chances = dict(zip(scheme.labels, probabilities[row].tolist(), strict=True))
        for label in scheme.given[1:]:  # How far back the antecedent lies is for its chain to say.
            chances[scheme.given[0]] += chances.pop(label)
        allowed = [label for label in chances if inner or label not in scheme.nesting]
        if spans[row][0] < opening:
            allowed = [x for x in allowed if scheme.anchored.get(x) in (None, "comparative")]
        allowed.sort(key=lambda label: -chances[label] * weights[label])
        if inner:
            best = max(inner, key=nested[row].__getitem__)
            inner = [other for other in inner if other == best or nested[row, other] > 0]
        choices[row] = Choice(allowed, chances, inner)
    return choices
