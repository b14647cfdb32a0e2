"""The document's earlier mentions, and how each compares with those of the current window."""

from dataclasses import dataclass
from itertools import accumulate, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from infostatus.inference.arrays import Floats, Ints
from infostatus.inference.lexicon import stem
from infostatus.inference.windows import Window

PAIR_FEATURES = 20
_RECENT = 80
_HASHES = 2**31 - 1
_CONTENT_WORDS = 4
_NO_CONTENT = [0] * _CONTENT_WORDS

# The columns of a mention's facts. The head, the initials and the content words come last.
(
    _FIRST, _LAST, _HEAD, _SENTENCE, _SPEAKER, _ROLE, _STRING, _HEAD_WORD, _HEAD_STEM,
    _INITIALS, _CONTENT,
) = range(11)  # fmt: skip


@dataclass(frozen=True)
class Pool:
    """The candidate antecedents of a window: some earlier mentions, then the window's own."""

    numbers: Ints
    """[pool]: each mention's place in the document."""
    vectors: Floats
    """[pool, width]"""
    features: Floats
    """[PAIR_FEATURES, mentions, pool]. The first is 1 where the candidate comes earlier."""
    roles: Ints
    """[mentions]: who an *I* or *you* stands for, where speakers are known; else 0."""


class Memory:
    """Offers the recent mentions and those that share a word, so cost is linear in the text."""

    def __init__(self) -> None:
        self._facts, self._vectors = _Rows(), _Rows()
        self._index: dict[int, tuple[int, int]] = {}
        """The last two mentions with each key."""
        self._count = self._words = 0

    def add(self, window: Window, spans: Ints, heads: Ints, vectors: Floats) -> Pool:
        """Remember a window's mentions, and return their candidates."""
        count, index = self._count, self._index
        described, keys = _describe(window, spans, heads, self._words)
        earlier = set(range(max(count - _RECENT, 0), count))
        earlier.update(*[index[key] for key in set().union(*keys) if key in index])
        for number, own in enumerate(keys, count):
            for key in own:
                index[key] = index[key][1] if key in index else number, number
        index.pop(0, None)  # It stands for no key.
        self._count += len(spans)
        self._words += len(window.words)
        numbers = np.array([*sorted(earlier), *range(count, self._count)], np.int64)
        facts = self._facts.extended(described)[numbers].T.copy()
        return Pool(
            numbers,
            self._vectors.extended(vectors)[numbers],
            _compare(facts, numbers, len(earlier)),
            facts[_ROLE, len(earlier) :],
        )


class _Rows:
    """A matrix that grows. Its spare rows are not written to, and so take up no memory."""

    def __init__(self) -> None:
        self._array: NDArray[Any] = np.empty(0)
        self._length = 0

    def extended(self, rows: NDArray[Any]) -> NDArray[Any]:
        start, self._length = self._length, self._length + len(rows)
        if self._length > len(self._array):
            old, self._array = self._array, np.empty((2 * self._length, rows.shape[1]), rows.dtype)
            self._array[:start] = old[:start].reshape(start, rows.shape[1])
        self._array[start : self._length] = rows
        return self._array[: self._length]


def _describe(
    window: Window, spans: Ints, heads: Ints, offset: int
) -> tuple[NDArray[np.int32], list[set[int]]]:
    """Each mention's facts, and the keys under which it is indexed."""
    entries, sentences = window.entries, window.sentences.tolist()
    is_content = [entry.is_content for entry in entries]
    content, before = list(compress(entries, is_content)), [0, *accumulate(is_content)]
    codes, stems = tuple([entry.code for entry in content]), [entry.stem for entry in content]
    facts: list[int] = []
    keys = []
    for (first, last), head in zip(spans.tolist(), heads.tolist(), strict=True):
        entry, (speaker, hearer) = entries[head], window.voices[head]
        start, stop = before[first], before[last + 1]
        words = codes[start:stop] or tuple([e.code for e in entries[first : last + 1]])
        string = hash(words) % _HASHES + 1  # Integers hash alike in every process.
        person = entry.person if first == last else ""
        is_i = person == "i"
        role = speaker if is_i else hearer if person == "you" else 0
        own, initials = {string, entry.stem, role * is_i}, 0
        if capitals := [e for e in content[start:stop] if e.is_capital]:
            if len(capitals) > 1:
                initials = stem("".join([e.lower[0] for e in capitals]))
            own.update([e.stem for e in capitals[:_CONTENT_WORDS]], [initials])
        facts += (
            offset + first, offset + last, offset + head, sentences[head], speaker, role,
            string, entry.code, entry.stem, initials,
        )  # fmt: skip
        facts += (stems[start:stop] + _NO_CONTENT)[:_CONTENT_WORDS]
        keys.append(own)
    return np.fromiter(facts, np.int32, len(facts)).reshape(len(keys), -1), keys


def _compare(facts: Ints, numbers: Ints, own: int) -> Floats:
    """The features of each pair of one of the mentions from `own` on and one of the pool."""
    mine, theirs = facts[:, own:, None], facts[:, None, :]
    # What is not known of a mention equals nothing in a candidate.
    known = np.where(mine == 0, -1, mine)
    same = known[_SPEAKER:_INITIALS] == theirs[_SPEAKER:_INITIALS]
    speaker, role, string, head_word, head_stem = same
    shared = (known[_CONTENT:, None] == theirs[None, _CONTENT:]).any(1).sum(0, dtype=np.uint8)
    sizes = np.maximum((facts[_CONTENT:] != 0).sum(0, dtype=np.float32), 1)
    places, sentences = numbers - numbers[own], facts[_SENTENCE] - facts[_SENTENCE, own]
    places, sentences = places.astype(np.float32), sentences.astype(np.float32)
    distance, apart = places[own:, None] - places, sentences[own:, None] - sentences
    is_earlier, gap = distance > 0, mine[_FIRST] - theirs[_LAST]
    features = (
        is_earlier,
        is_earlier & (mine[_LAST] <= theirs[_LAST]),  # Nested in the candidate.
        mine[_FIRST] == theirs[_FIRST],
        mine[_HEAD] == theirs[_HEAD],
        # Distances stop growing where training's do, so a book is no stranger than an article.
        np.log(distance.clip(1, 200)) / 3,
        1 / np.maximum(distance, 1),
        np.log(apart.clip(0, 30) + 1) / 2,
        apart == 0,
        (gap > 0) & (gap <= 2),
        (mine[_SPEAKER] != 0) & ~speaker,
        role,
        (mine[_ROLE] != 0) & (theirs[_ROLE] != 0) & ~role,
        string,
        head_word,
        head_stem,
        (mine[_HEAD_STEM] == theirs[_CONTENT:]).any(0),
        (mine[_CONTENT:] == theirs[_HEAD_STEM]).any(0),
        (mine[_INITIALS] == theirs[_HEAD_STEM]) | (mine[_HEAD_STEM] == theirs[_INITIALS]),
        shared / sizes[own:, None],
        shared / sizes,
    )
    return np.array(features, np.float32)
