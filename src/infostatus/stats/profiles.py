"""Documents reduced to their counts, so that a corpus need not be held in memory."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from infostatus.document import Document
from infostatus.errors import InputError
from infostatus.schemes import DEFAULT_SCHEME, SCHEMES, scheme_named
from infostatus.stats import sources
from infostatus.stats.bootstrap import Estimate, Totals, Values, estimate, ratio
from infostatus.stats.groups import group_by
from infostatus.stats.measures import COARSE, columns, count
from infostatus.storage.locate import DEFAULT_MODEL
from infostatus.tagger import Tagger, load
from infostatus.text.language import check_english

STRETCHES = 100


@dataclass(frozen=True, slots=True)
class Profile:
    id: str
    scheme: str
    labels: str
    """Where they came from."""
    meta: Mapping[str, Any]
    counts: Mapping[str, int]
    flow: NDArray[np.uint32]
    """The old, mediated and new mentions that start in each stretch of the text, [3, STRETCHES]."""

    def measures(self) -> dict[str, float | None]:
        """A share or a mean of nothing is None."""
        found: dict[str, float | None] = {}
        for name, measure in columns(self.scheme).items():
            if measure is None:
                found[name] = self.counts.get(name, 0)
            elif whole := self.counts.get(measure.whole):
                found[name] = round(measure.scale * self.counts.get(measure.part, 0) / whole, 4)
            else:
                found[name] = None
        return found


@dataclass(frozen=True)
class Group:
    name: str
    profiles: Sequence[Profile]
    measures: dict[str, Estimate]


class Profiler:
    """Counts documents in one scheme, by default the first one's. It tags those with no labels."""

    def __init__(self, scheme: str | None, tagger_for: Callable[[str], Tagger]) -> None:
        self.scheme = scheme and scheme_named(scheme).name
        self._tagger_for = tagger_for
        self._tagger: Tagger | None = None

    def __call__(self, document: Document) -> Profile:
        document = sources.with_scheme(document)
        name = self.scheme or document.scheme or DEFAULT_SCHEME
        # An annotated text may have no mention at all, or none that a model was sure of.
        is_empty = document.scheme and not document.mentions
        if document.model or is_empty or any(mention.status for mention in document.mentions):
            document, labels = sources.relabelled(document, name)
        else:
            check_english(document)
            self._tagger = self._tagger or self._tagger_for(name)
            labels = f"tagged now by {self._tagger.model}"
            labels += ", on the file's mentions" if document.mentions else ""
            document = self._tagger(document, keep_mentions=bool(document.mentions))
        self.scheme, scheme = name, SCHEMES[name]
        flow = np.zeros((len(COARSE), STRETCHES), np.uint32)
        for mention in document.mentions:
            if mention.status:
                stretch = STRETCHES * mention.start // len(document.text)
                flow[COARSE.index(scheme.coarse(mention.status)), stretch] += 1
        counts = dict(+count(document, scheme))
        return Profile(document.id, scheme.name, labels, document.meta, counts, flow)


@dataclass(frozen=True)
class Statistics:
    profiles: Sequence[Profile]

    def __post_init__(self) -> None:
        if not self.profiles:
            raise InputError("there are no documents to count")
        if len({profile.scheme for profile in self.profiles}) > 1:
            raise InputError("documents in different schemes cannot be counted together")

    @property
    def scheme(self) -> str:
        return self.profiles[0].scheme

    @property
    def labels(self) -> str:
        """Where they came from."""
        return sources.summary(profile.labels for profile in self.profiles)

    def rows(self) -> Iterator[dict[str, Any]]:
        """A flat record for each document. Its own fields come last, as `meta_NAME`."""
        fields = list(dict.fromkeys(name for profile in self.profiles for name in profile.meta))
        for p in self.profiles:
            meta = {f"meta_{name}": p.meta.get(name) for name in fields}
            yield {"document": p.id, "scheme": p.scheme, "labels": p.labels} | p.measures() | meta

    def groups(self, by: str | None = None, seed: int = 0) -> list[Group]:
        """The measures of each group, with intervals. Without `by` there is one group, `all`."""
        members = {"all": list(self.profiles)}
        if by:
            places = group_by(((p.id, p.meta) for p in self.profiles), by)
            members = {name: [self.profiles[i] for i in found] for name, found in places.items()}
        measure = partial(_measure, self.scheme)
        return [
            Group(name, profiles, estimate([p.counts for p in profiles], measure, seed))
            for name, profiles in members.items()
        ]


def describe(
    documents: Iterable[Document | str], *, scheme: str | None = None, model: str = DEFAULT_MODEL
) -> Statistics:
    """Count annotated documents as they are, and the others once `model` has tagged them."""
    if isinstance(documents, str):
        raise TypeError("describe() takes several texts: put one in a list")
    profiler = Profiler(scheme, lambda name: load(model, scheme=name))
    return Statistics([profiler(Document(d) if isinstance(d, str) else d) for d in documents])


def _measure(scheme: str, totals: Totals) -> dict[str, Values]:
    return {
        name: measure.scale * ratio(totals[measure.part], totals[measure.whole])
        for name, measure in columns(scheme).items()
        if measure
    }
