"""The document's earlier mentions, and how each compares with those of the current window."""

from dataclasses import dataclass

import numpy as np

from infostatus.inference.arrays import Floats, Ints
from infostatus.inference.lexicon import code, stem
from infostatus.inference.windows import Window

PAIR_FEATURES = 20
_RECENT = 80
_PER_KEY = 2
_CONTENT_WORDS = 4
_I = frozenset(("i", "me", "my", "mine", "myself"))
_YOU = frozenset(("you", "your", "yours", "yourself"))

# The columns of a mention's facts. The head, the initials and the content words come last.
(
    _FIRST, _LAST, _HEAD, _SENTENCE, _SPEAKER, _ROLE, _IS_I, _STRING, _HEAD_WORD, _HEAD_STEM,
    _INITIALS, _CONTENT,
) = range(12)  # fmt: skip


@dataclass(frozen=True)
class Pool:
    """The candidate antecedents of a window: some earlier mentions, then the window's own."""

    numbers: Ints
    """[pool]: each mention's place in the document."""
    earlier: Floats
    """[pool - mentions, width]: the vectors of the earlier ones."""
    features: Floats
    """[PAIR_FEATURES, mentions, pool]. The first is 1 where the candidate comes earlier."""
    roles: Ints
    """[mentions]: who an *I* or *you* stands for, where speakers are known; else 0."""
    is_i: Ints
    """[mentions]: 1 for *I*, *me* and *my*."""


class Memory:
    """Offers the recent mentions and those that share a word, so cost is linear in the text."""

    def __init__(self) -> None:
        self._facts: list[Ints] = []
        self._vectors: list[Floats] = []
        self._index: dict[int, list[int]] = {}
        self._words = 0

    def __len__(self) -> int:
        return len(self._facts)

    def add(self, window: Window, spans: Ints, heads: Ints, vectors: Floats) -> Pool:
        """Remember a window's mentions, and return their candidates."""
        count = len(self)
        described = [
            self._describe(window, first, last, head)
            for (first, last), head in zip(spans.tolist(), heads.tolist(), strict=True)
        ]
        earlier = set(range(max(count - _RECENT, 0), count))
        for _, keys in described:
            for key in keys:
                earlier.update(self._index.get(key, ()))
        for number, (_, keys) in enumerate(described, count):
            for key in keys:
                self._index[key] = [*self._index.get(key, ()), number][-_PER_KEY:]
        self._facts.extend(np.array([facts for facts, _ in described], np.int32))
        self._vectors.extend(vectors)
        self._words += len(window.tokens)
        numbers = [*sorted(earlier), *range(count, len(self))]
        facts = np.array([self._facts[number] for number in numbers]).T.copy()
        known = np.array([self._vectors[n] for n in numbers[: len(earlier)]], np.float32)
        return Pool(
            np.array(numbers),
            known.reshape(len(earlier), vectors.shape[1]),
            _compare(facts, np.array(numbers, np.int32), len(earlier)),
            facts[_ROLE, len(earlier) :],
            facts[_IS_I, len(earlier) :],
        )

    def _describe(
        self, window: Window, first: int, last: int, head: int
    ) -> tuple[list[int], set[int]]:
        """A mention's facts, and the keys under which it is indexed."""
        token = window.tokens[head]
        entries = [token.entry for token in window.tokens[first : last + 1]]
        content = [entry for entry in entries if entry.is_content]
        string = code(" ".join(["", *[e.lower for e in content or entries]]))  # Not a stem's code.
        capitals = [entry for entry in content if entry.is_capital]
        initials = stem("".join(e.lower[0] for e in capitals)) if len(capitals) > 1 else 0
        word = token.entry.lower if first == last else ""
        role = token.speaker if word in _I else token.hearer if word in _YOU else 0
        stems = [entry.stem for entry in content[:_CONTENT_WORDS]]
        facts = [
            self._words + first, self._words + last, self._words + head, token.sentence,
            token.speaker, role, word in _I, string, code(token.entry.lower), token.entry.stem,
            initials, *stems, *[0] * (_CONTENT_WORDS - len(stems)),
        ]  # fmt: skip
        keys = {string, token.entry.stem, initials, role * (word in _I)}
        keys.update(entry.stem for entry in capitals[:_CONTENT_WORDS])
        return facts, keys - {0}


def _compare(facts: Ints, numbers: Ints, own: int) -> Floats:
    """The features of each pair of one of the mentions from `own` on and one of the pool."""
    mine, theirs = facts[:, own:, None], facts[:, None, :]
    is_set = mine != 0
    same = mine[:_INITIALS] == theirs[:_INITIALS]
    my_words = np.where(is_set[_CONTENT:], mine[_CONTENT:], -1)
    shared = (my_words[:, None] == theirs[None, _CONTENT:]).any(1).sum(0, dtype=np.float32)
    sizes = np.maximum((facts[_CONTENT:] != 0).sum(0, dtype=np.float32), 1)
    distance = (numbers[own:, None] - numbers[None, :]).astype(np.float32)
    sentences = (mine[_SENTENCE] - theirs[_SENTENCE]).astype(np.float32)
    gap = mine[_FIRST] - theirs[_LAST]
    features = (
        distance > 0,
        (distance > 0) & (mine[_LAST] <= theirs[_LAST]),  # Nested in the candidate.
        mine[_FIRST] == theirs[_FIRST],
        same[_HEAD],
        # Distances stop growing where training's do, so a book is no stranger than an article.
        np.log(np.clip(distance, 1, 200)) / 3,
        1 / np.maximum(distance, 1),
        np.log1p(np.clip(sentences, 0, 30)) / 2,
        sentences == 0,
        (gap > 0) & (gap <= 2),
        is_set[_SPEAKER] & ~same[_SPEAKER],
        is_set[_ROLE] & same[_ROLE],
        is_set[_ROLE] & (theirs[_ROLE] != 0) & ~same[_ROLE],
        same[_STRING],
        same[_HEAD_WORD],
        same[_HEAD_STEM],
        (mine[_HEAD_STEM] == theirs[_CONTENT:]).any(0),
        (mine[_CONTENT:] == theirs[_HEAD_STEM]).any(0),
        (mine[_INITIALS] == theirs[_HEAD_STEM]) | (mine[_HEAD_STEM] == theirs[_INITIALS]),
        shared / sizes[own:, None],
        shared / sizes[None, :],
    )
    return np.array(features, np.float32)
