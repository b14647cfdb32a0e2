"""Every score of a set of predictions, with its interval, from counts made once per document."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial

import numpy as np

from infostatus.document import Document
from infostatus.evaluation import chains, metrics
from infostatus.evaluation.metrics import GIVEN, Pair, Tally
from infostatus.schemes import Scheme
from infostatus.stats.bootstrap import Counts, Estimate, Totals, Values, estimate, ratio

_TALLY = ("right", "gold", "predicted")
_SCORE = ("recall", "precision", "f")
Key = tuple[str, str | int]


@dataclass(frozen=True)
class Score:
    """Percentages, and the counts behind them where those are whole numbers."""

    recall: Estimate
    precision: Estimate
    f: Estimate
    counts: Tally | None


@dataclass(frozen=True)
class Share:
    gold: Estimate
    predicted: Estimate


@dataclass(frozen=True)
class Scores:
    """`merged` is with GUM's two labels for given as one; in `isnotes` that changes nothing."""

    mentions: Score
    overall: Score
    overall_merged: Score
    accuracy: Estimate
    """Of the labels, on the spans that both annotations have."""
    accuracy_merged: Estimate
    labels: dict[str, Score]
    shares: dict[str, Share]
    coreference: dict[str, Score]
    bridging_anaphors: Score
    bridging_links: Score
    calibration_error: Estimate


def count(pair: Pair, scheme: Scheme) -> Counts:
    """What one document adds to each score."""
    gold, guess = pair
    # Where the gold gives no label, no predicted label is right or wrong.
    unknown = {m.span for m in gold.mentions if m.status is None}
    is_labelled = not unknown or len(unknown) < len({m.span for m in gold.mentions})

    def judged(document: Document) -> Document:
        kept = (m for m in document.mentions if is_labelled and m.span not in unknown)
        return replace(document, mentions=tuple(kept))

    labelled = [(judged(gold), judged(guess)) if unknown else pair]
    plain, merged = (metrics.by_label(labelled, scheme, merge=merge) for merge in (False, True))
    tallies = {
        "mentions": metrics.mentions([pair]),
        "judged": metrics.mentions(labelled),
        "overall": metrics.total(plain.values()),
        "overall_merged": metrics.total(merged.values()),
        "bridging_links": metrics.bridging_links([(gold, labelled[0][1])], scheme),
        **plain,
        **merged,
    }
    counts: dict[Key, float] = {
        (row, part): n
        for row, t in tallies.items()
        for part, n in zip(_TALLY, astuple(t), strict=True)
    }
    if not gold.mentions or any(m.entity is not None for m in gold.mentions):
        for metric, parts in chains.parts(gold, guess).items():
            counts |= {(metric, part): n for part, n in parts._asdict().items()}
    gaps, counts["confidence", "count"] = metrics.calibration_gaps(labelled, scheme)
    return counts | {("confidence", bin): gap for bin, gap in enumerate(gaps)}


def summarise(documents: Sequence[Counts], scheme: Scheme, seed: int = 0) -> Scores:
    found = estimate(documents, partial(_measure, scheme), seed)

    def score(row: str) -> Score:
        recall, precision, f = (found[row, part] for part in _SCORE)
        if row in (*chains.METRICS, "conll"):
            return Score(recall, precision, f, None)
        sums = (int(sum(counts[row, part] for counts in documents)) for part in _TALLY)
        return Score(recall, precision, f, Tally(*sums))

    return Scores(
        mentions=score("mentions"),
        overall=score("overall"),
        overall_merged=score("overall_merged"),
        accuracy=found["overall", "accuracy"],
        accuracy_merged=found["overall_merged", "accuracy"],
        labels={label: score(label) for label in _labels(scheme)},
        shares={x: Share(found[x, "gold"], found[x, "predicted"]) for x in _labels(scheme)},
        coreference={metric: score(metric) for metric in (*chains.METRICS, "conll")},
        bridging_anaphors=score(metrics.bridging_label(scheme)),
        bridging_links=score("bridging_links"),
        calibration_error=found["confidence", "error"],
    )


def _labels(scheme: Scheme) -> tuple[str, ...]:
    return (GIVEN, *scheme.labels) if len(scheme.given) > 1 else scheme.labels


def _measure(scheme: Scheme, totals: Totals) -> dict[Key, Values]:
    """Percentages, but for the calibration error."""
    values: dict[Key, Values] = {}
    for row in ("mentions", "overall", "overall_merged", "bridging_links", *_labels(scheme)):
        right, gold, predicted = (totals[row, part] for part in _TALLY)
        values |= _score(row, right, gold, right, predicted)
    for row in ("overall", "overall_merged"):
        values[row, "accuracy"] = 100 * ratio(totals[row, "right"], totals["judged", "right"])
    for label in _labels(scheme):
        for side in ("gold", "predicted"):
            values[label, side] = 100 * ratio(totals[label, side], totals["overall", side])
    for metric in chains.METRICS:
        values |= _score(metric, *(totals[metric, part] for part in chains.Parts._fields))
    for part in _SCORE:
        values["conll", part] = np.mean([values[m, part] for m in chains.METRICS], axis=0)
    gaps = np.abs([totals["confidence", bin] for bin in range(metrics.BINS)]).sum(axis=0)
    return values | {("confidence", "error"): ratio(gaps, totals["confidence", "count"])}


def _score(
    row: str, recalled: Values, gold: Values, precise: Values, predicted: Values
) -> dict[Key, Values]:
    recall, precision = 100 * ratio(recalled, gold), 100 * ratio(precise, predicted)
    f = np.nan_to_num(ratio(2 * recall * precision, recall + precision))
    f[gold + predicted == 0] = np.nan
    return {(row, "recall"): recall, (row, "precision"): precision, (row, "f"): f}
