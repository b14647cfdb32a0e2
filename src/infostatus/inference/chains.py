"""The entities of a discourse so far, and the choice of a link among them."""

from dataclasses import dataclass

from infostatus.document import Link, Span


@dataclass(slots=True)
class Referent:
    """An entity, or a phrase such as a clause that is no mention in the scheme but can be meant."""

    latest: Span | None
    """None while it has been seen in the context alone."""
    sentence: int
    is_entity: bool
    number: int | None = None
    """Given when the text itself first mentions it."""
    speaker: int = 0
    """Set once it has said *I*."""

    def links(self, kind: str, subtypes: tuple[str, ...] = ()) -> tuple[Link, ...]:
        return (Link(kind, *self.latest, subtypes),) if self.latest else ()


class Chains:
    """What each candidate span of the memory turned out to refer to, if anything."""

    def __init__(self) -> None:
        self.referents: list[Referent | None] = []
        self.speakers: dict[int, Referent] = {}
        self._entities = 0

    def close_context(self) -> None:
        """What was read so far can still be referred to, but has no place in the text."""
        for referent in filter(None, self.referents):
            referent.latest = referent.number = None
        self._entities = 0

    def add(self, referent: Referent | None, speaker: int = 0) -> None:
        """Record what the next candidate refers to, and the speaker if it is an *I*."""
        self.referents.append(referent)
        if referent and speaker:
            referent.speaker, self.speakers[speaker] = speaker, referent

    def mention(self, referent: Referent, span: Span, sentence: int) -> int:
        """Record a mention, and return its entity's number."""
        referent.latest, referent.sentence = span, sentence
        if referent.number is None:
            referent.number, self._entities = self._entities, self._entities + 1
        return referent.number

    def ranked(self, candidates: list[tuple[int, float]]) -> list[tuple[float, Referent]]:
        """The referents of some candidates, each with its summed probability, best first."""
        totals: dict[int, tuple[float, Referent]] = {}
        for number, probability in candidates:
            if number < len(self.referents) and (referent := self.referents[number]):
                total, _ = totals.get(id(referent), (0.0, referent))
                totals[id(referent)] = total + probability, referent
        return sorted(totals.values(), key=lambda item: -item[0])
