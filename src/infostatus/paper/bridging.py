"""Bridging anaphora recognition, by the protocols of sections 4.1 and 4.6."""

from collections.abc import Iterable

from infostatus.document import Document, Mention
from infostatus.evaluation.metrics import Pair, Tally, total
from infostatus.schemes import SCHEMES
from infostatus.text.segment import words_within

_KINDS = {label: kind for scheme in SCHEMES.values() for label, kind in scheme.anchored.items()}
_DETERMINERS = frozenset(("the", "this", "that", "these", "those"))  # Footnote 9.
_POSSESSIVES = frozenset(("my", "our", "your", "his", "her", "its", "their"))


def bashi(pairs: Iterable[Pair]) -> Tally:
    """Comparative anaphors count as bridging."""
    kinds = ("bridging", "comparative")
    return total(
        Tally.of(*({m.span for m in document.mentions if _kind(m) in kinds} for document in pair))
        for pair in pairs
    )


def scicorp(pairs: Iterable[Pair]) -> Tally:
    """Only definite predictions count, and no gold anaphor that is a containing inferrable."""
    return total(
        Tally.of(
            {m.span for m in gold.mentions if _kind(m) == "bridging" and not _contains(gold, m)},
            {
                m.span
                for m in guess.mentions
                if _kind(m) == "bridging" and _first_word(guess, m) in _DETERMINERS
            },
        )
        for gold, guess in pairs
    )


def _contains(document: Document, anaphor: Mention) -> bool:
    """Whether the anaphor holds its own anchor, as *their interest* does."""
    return _first_word(document, anaphor) in _POSSESSIVES or any(
        anaphor.start <= link.start and link.end <= anaphor.end
        for link in anaphor.links
        if link.type == "bridging"
    )


def _kind(mention: Mention) -> str | None:
    return _KINDS.get(mention.status or "")


def _first_word(document: Document, mention: Mention) -> str:
    start, end = next(iter(words_within(document.words, *mention.span)), mention.span)
    return document.text[start:end].lower()
