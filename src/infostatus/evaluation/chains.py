"""MUC, B³ and CEAF-e as Pradhan et al. (2014) define them, from the chains that overlap.

Scorers that compare every gold chain with every predicted one take hours on a book.
"""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import NamedTuple

from infostatus.document import Document, Span

METRICS = ("muc", "b_cubed", "ceaf_e")


class Parts(NamedTuple):
    """Recall's numerator and denominator, then precision's. They add up over documents."""

    recalled: float
    gold: float
    precise: float
    predicted: float


def entities(document: Document) -> Mapping[Span, Hashable]:
    """What each mention refers to. One with no entity is alone in its chain."""
    return {m.span: m.span if m.entity is None else m.entity for m in document.mentions}


def parts(gold: Document, guess: Document) -> dict[str, Parts]:
    key, response = entities(gold), entities(guess)
    wanted, offered = Counter(key.values()), Counter(response.values())
    shared = Counter((key[span], response[span]) for span in key if span in response)
    links = shared.total() - len(shared)
    similarity = _best_matching(
        {(k, r): 2 * n / (wanted[k] + offered[r]) for (k, r), n in shared.items()}
    )
    return {
        "muc": Parts(links, len(key) - len(wanted), links, len(response) - len(offered)),
        "b_cubed": Parts(
            sum(n * n / wanted[k] for (k, _), n in shared.items()),
            len(key),
            sum(n * n / offered[r] for (_, r), n in shared.items()),
            len(response),
        ),
        "ceaf_e": Parts(similarity, len(wanted), similarity, len(offered)),
    }


def _best_matching(weights: Mapping[tuple[Hashable, Hashable], float]) -> float:
    """The weight of the best one-to-one matching.

    It is found as a linear programme, which stays sparse and whose optimum is a matching.
    """
    left, right = Counter(k for k, _ in weights), Counter(r for _, r in weights)
    rivals = {(k, r): w for (k, r), w in weights.items() if left[k] + right[r] > 2}
    unrivalled = sum(w for edge, w in weights.items() if edge not in rivals)
    if not rivals:
        return unrivalled

    from scipy.optimize import linprog  # Slow to import, and tagging should not wait for it.
    from scipy.sparse import coo_array

    nodes: dict[tuple[int, Hashable], int] = {}
    rows = [nodes.setdefault(node, len(nodes)) for edge in rivals for node in enumerate(edge)]
    touches = coo_array(([1] * len(rows), (rows, [i // 2 for i in range(len(rows))])))
    best = linprog([-w for w in rivals.values()], A_ub=touches, b_ub=[1] * len(nodes))
    return unrivalled - float(best.fun)
