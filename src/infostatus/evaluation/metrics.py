"""Exact-match scores. Each is a pure function of gold and predicted documents."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import dataclass

from infostatus.document import Document, Mention
from infostatus.evaluation import chains
from infostatus.schemes import Scheme

Pair = tuple[Document, Document]
"""A gold document and a prediction for the same text."""

GIVEN = "giv"
"""What stands for both of GUM's labels for given, where they are merged."""

BINS = 10


@dataclass(frozen=True)
class Tally:
    """Counts that add up over documents. Scores are percentages."""

    right: int = 0
    gold: int = 0
    predicted: int = 0

    @classmethod
    def of(cls, gold: Set[Hashable], predicted: Set[Hashable]) -> "Tally":
        return cls(len(gold & predicted), len(gold), len(predicted))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.right + other.right, self.gold + other.gold, self.predicted + other.predicted
        )

    @property
    def recall(self) -> float:
        return 100 * self.right / (self.gold or 1)

    @property
    def precision(self) -> float:
        return 100 * self.right / (self.predicted or 1)

    @property
    def f(self) -> float:
        return 200 * self.right / (self.gold + self.predicted or 1)


def total(tallies: Iterable[Tally]) -> Tally:
    return sum(tallies, Tally())


def merged(label: str | None, scheme: Scheme) -> str | None:
    return GIVEN if label in scheme.given and len(scheme.given) > 1 else label


def mentions(pairs: Iterable[Pair]) -> Tally:
    return total(
        Tally.of({m.span for m in gold.mentions}, {m.span for m in guess.mentions})
        for gold, guess in pairs
    )


def by_label(pairs: Iterable[Pair], scheme: Scheme, *, merge: bool = False) -> dict[str, Tally]:
    """A mention is right if a gold one has its span and its label."""
    right, wanted, offered = Counter[str | None](), Counter[str | None](), Counter[str | None]()
    for pair in pairs:
        gold, guess = (
            {(m.span, merged(m.status, scheme) if merge else m.status) for m in document.mentions}
            for document in pair
        )
        right.update(label for _, label in gold & guess)
        wanted.update(label for _, label in gold)
        offered.update(label for _, label in guess)
    labels = (merged(label, scheme) if merge else label for label in scheme.labels)
    return {x: Tally(right[x], wanted[x], offered[x]) for x in labels if x}


def overall(pairs: Iterable[Pair], scheme: Scheme, *, merge: bool = False) -> Tally:
    return total(by_label(pairs, scheme, merge=merge).values())


def bridging_label(scheme: Scheme) -> str:
    return next(label for label, kind in scheme.anchored.items() if kind == "bridging")


def bridging_links(pairs: Iterable[Pair], scheme: Scheme) -> Tally:
    """A bridging anaphor is right if its first link points into the gold anchor's entity."""
    label, tally = bridging_label(scheme), Tally()
    for gold, guess in pairs:
        entity = chains.entities(gold)
        wanted, offered = (
            {
                m.span: anchors
                for m in document.mentions
                if m.status == label
                if (
                    anchors := [entity.get(k.span, k.span) for k in m.links if k.type == "bridging"]
                )
            }
            for document in (gold, guess)
        )
        right = sum(anchors[0] in wanted.get(span, ()) for span, anchors in offered.items())
        tally += Tally(right, len(wanted), len(offered))
    return tally


def coreference(pairs: Sequence[Pair]) -> dict[str, tuple[float, float, float]]:
    """Recall, precision and F of MUC, B³ and CEAF-e with singletons, and of CoNLL, their mean.

    Numerators and denominators are summed over documents, as in the CoNLL-2012 scorer.
    """
    counted = [chains.parts(gold, guess) for gold, guess in pairs]
    result = {}
    for name in chains.METRICS:
        parts = [document[name] for document in counted]
        recall = sum(p.recalled for p in parts) / (sum(p.gold for p in parts) or 1)
        precision = sum(p.precise for p in parts) / (sum(p.predicted for p in parts) or 1)
        f = 2 * recall * precision / (recall + precision or 1)
        result[name] = float(100 * recall), float(100 * precision), float(100 * f)
    recall, precision, f = (
        sum(column) / len(result) for column in zip(*result.values(), strict=True)
    )
    return result | {"conll": (recall, precision, f)}


def outcomes(pairs: Iterable[Pair], scheme: Scheme) -> list[tuple[Mention, bool]]:
    """Each predicted mention, and whether its span and its (merged) label are right."""
    judged = []
    for gold, guess in pairs:
        wanted = {(m.span, merged(m.status, scheme)) for m in gold.mentions}
        judged += [(m, (m.span, merged(m.status, scheme)) in wanted) for m in guess.mentions]
    return judged


def calibration_gaps(
    pairs: Iterable[Pair], scheme: Scheme, bins: int = BINS
) -> tuple[list[float], int]:
    """Confidence less correctness, summed in each bin, and how many mentions have a confidence."""
    gaps, count = [0.0] * bins, 0
    for mention, is_right in outcomes(pairs, scheme):
        if mention.status and mention.confidence is not None:
            gaps[min(int(mention.confidence * bins), bins - 1)] += mention.confidence - is_right
            count += 1
    return gaps, count


def calibration_error(pairs: Iterable[Pair], scheme: Scheme, bins: int = BINS) -> float | None:
    """The mean gap between confidence and accuracy, in bins of one width (Naeini et al. 2015)."""
    gaps, count = calibration_gaps(pairs, scheme, bins)
    return sum(map(abs, gaps)) / count if count else None
