"""95% percentile intervals, from drawing whole documents with replacement."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
_DRAWS_AT_ONCE = 2_000_000  # Bounds the memory that a large corpus takes.

Values = NDArray[np.float64]
Counts = Mapping[Any, float]
"""What was counted in one document. A missing key counts 0."""
Totals = Mapping[Any, Values]
"""Each count, summed over the documents of each of several samples."""
Name = TypeVar("Name", bound=Hashable)


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval. What the data cannot give is None."""

    value: float | None
    low: float | None = None
    high: float | None = None

    def __format__(self, spec: str) -> str:
        if self.value is None:
            return "-"
        interval = "" if self.low is None else f" [{self.low:{spec}}, {self.high:{spec}}]"
        return f"{self.value:{spec}}{interval}"


def ratio(part: Values, whole: Values) -> Values:
    """NaN where the whole is 0."""
    return part / np.where(whole == 0, np.nan, whole)


def estimate(
    documents: Sequence[Counts], measure: Callable[[Totals], Mapping[Name, Values]], seed: int = 0
) -> dict[Name, Estimate]:
    """The figures that `measure` makes of the summed counts, each with its interval.

    A sample in which a figure is undefined has no say in that figure's interval. A figure that
    fewer than two documents define has no interval, since nothing shows how documents vary.
    """
    keys = list(dict.fromkeys(key for counts in documents for key in counts))
    matrix = np.zeros((len(documents), len(keys)))
    for row, counts in zip(matrix, documents, strict=True):
        row[:] = [counts.get(key, 0) for key in keys]
    # In an order of their own, so that the order of the input does not move the intervals.
    order = sorted(range(len(keys)), key=lambda column: repr(keys[column]))
    keys, matrix = [keys[column] for column in order], matrix[:, order]
    matrix = matrix[np.lexsort(matrix.T)] if keys else matrix

    def measured(sums: Values) -> Mapping[Name, Values]:
        return measure(defaultdict(lambda: np.zeros(len(sums)), zip(keys, sums.T, strict=True)))

    whole, alone = measured(matrix.sum(axis=0, keepdims=True)), measured(matrix)
    sampled = measured(_resampled(matrix, seed))
    estimates = {}
    for name, (value,) in whole.items():
        if np.isnan(value):
            estimates[name] = Estimate(None)
        elif np.count_nonzero(~np.isnan(alone[name])) < 2:
            estimates[name] = Estimate(float(value))
        else:
            low, high = np.nanpercentile(sampled[name], [2.5, 97.5]).tolist()
            estimates[name] = Estimate(float(value), low, high)
    return estimates


def _resampled(matrix: Values, seed: int) -> Values:
    """From [documents, counts] to the sums of each sample, [RESAMPLES, counts]."""
    size, random = len(matrix), np.random.default_rng(seed)
    if size < 2:
        return matrix
    step = max(1, _DRAWS_AT_ONCE // size)
    chances = np.full(size, 1 / size)
    return np.concatenate(
        [
            random.multinomial(size, chances, min(step, RESAMPLES - done)) @ matrix
            for done in range(0, RESAMPLES, step)
        ]
    )
