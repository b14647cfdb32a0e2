"""The paired randomization test (Noreen 1989; Yeh 2000)."""

from collections.abc import Sequence

import numpy as np

from infostatus.evaluation.metrics import Tally

ROUNDS = 10_000


def randomization_test(first: Sequence[Tally], second: Sequence[Tally], seed: int = 0) -> float:
    """The two-sided p of the difference in F between two systems' tallies for each document.

    Whole documents are swapped, since the mentions of one are not independent.
    """
    a, b = (np.array([(x.right, x.gold + x.predicted) for x in side]) for side in (first, second))
    swaps = np.random.default_rng(seed).integers(2, size=(1 + ROUNDS, len(a)))
    swaps[0] = 0  # What was observed counts as one of the rounds, so p is never 0.
    moved = swaps @ (b - a)
    f_a, f_b = (x[:, 0] / np.maximum(x[:, 1], 1) for x in (a.sum(0) + moved, b.sum(0) - moved))
    gaps = np.abs(f_a - f_b)
    return float(np.mean(gaps >= gaps[0] - 1e-12))
