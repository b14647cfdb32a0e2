"""Pack a document's sentences into the windows that the encoder reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from infostatus.document import Document, Sentence, Span
from infostatus.inference.arrays import Ints
from infostatus.inference.lexicon import SHAPES, Entry, Lexicon, code
from infostatus.text.clean import LONGEST_WORD
from infostatus.text.segment import words_within

# Each piece's three features, as offsets into one table: shape, repetition, what it opens.
_REPETITION, _OPENING = SHAPES, SHAPES + 3
_NO_FEATURE = SHAPES + 6
PIECE_FEATURES = _NO_FEATURE + 1
_RECENT_WORDS = 60
_JOINTS = {".": 3, "!": 3, "?": 3, ";": 3, ":": 2, "--": 2, ",": 1}


class Token(NamedTuple):
    """A word that the model reads."""

    span: Span
    entry: Entry
    sentence: int
    speaker: int
    """A hash of the name; 0 where it is not known."""
    hearer: int
    features: tuple[int, int, int]


@dataclass(frozen=True)
class Window:
    tokens: Sequence[Token]
    pieces: Ints
    """[pieces]"""
    features: Ints
    """[pieces, 3]"""
    edges: Ints
    """[words, 2]: each word's first and last piece."""
    sentences: Ints
    """[words]"""

    def span(self, first: int, last: int) -> Span:
        return self.tokens[first].span[0], self.tokens[last].span[1]


class Packer:
    """Reads the documents of one discourse in turn, and remembers which words it has seen."""

    def __init__(self, lexicon: Lexicon, size: int) -> None:
        self._lexicon, self._budget = lexicon, size - 2
        self._last_seen: dict[int, int] = {}
        self._words = self._sentences = 0

    def windows(self, document: Document, lead: float = 1.0) -> Iterator[Window]:
        """`lead` is the share of the first window to fill; training varies it."""
        held: list[Token] = []
        room = self._budget * lead
        for sentence in self._sentences_of(document):
            for part in _cut(sentence, self._budget):
                needed = sum(len(token.entry.pieces) for token in part)
                if held and needed > room:
                    yield self._window(held)
                    held, room = [], self._budget
                held += part
                room -= needed
        if held:
            yield self._window(held)

    def _sentences_of(self, document: Document) -> Iterator[list[Token]]:
        for sentence, speaker, hearer, opens_turn in _with_roles(document.sentences):
            tokens: list[Token] = []
            for span in words_within(document.words, sentence.start, sentence.end):
                entry = self._lexicon.entry(document.text[span[0] : span[1]][:LONGEST_WORD])
                if entry is None:
                    continue
                repetition = 0
                if entry.is_content:
                    if (last := self._last_seen.get(entry.stem)) is not None:
                        repetition = 1 if self._words - last <= _RECENT_WORDS else 2
                    self._last_seen[entry.stem] = self._words
                opening = 0 if tokens else 1 + opens_turn
                features = (entry.shape, _REPETITION + repetition, _OPENING + opening)
                tokens.append(Token(span, entry, self._sentences, speaker, hearer, features))
                self._words += 1
            if tokens:
                self._sentences += 1
                yield tokens

    def _window(self, tokens: list[Token]) -> Window:
        lengths = np.array([len(token.entry.pieces) for token in tokens])
        pieces = [piece for token in tokens for piece in token.entry.pieces]
        features = np.full((len(pieces) + 2, 3), _NO_FEATURE)
        features[1:-1] = np.repeat([token.features for token in tokens], lengths, axis=0)
        lasts = lengths.cumsum()
        return Window(
            tokens,
            np.array([self._lexicon.opening, *pieces, self._lexicon.closing]),
            features,
            np.stack([lasts - lengths + 1, lasts], axis=1),
            np.array([token.sentence for token in tokens]),
        )


def _with_roles(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, int, int, bool]]:
    """Each sentence, its speaker, its hearer (who spoke last, or next), and if it opens a turn."""
    turns = [(name, list(group)) for name, group in groupby(sentences, lambda s: s.speaker)]
    ids = [code(name) if name else 0 for name, _ in turns] + [0]
    for turn, (_, group) in enumerate(turns):
        hearer = ids[turn - 1] or ids[turn + 1]
        for place, sentence in enumerate(group):
            yield sentence, ids[turn], hearer, turn > 0 and place == 0


def _cut(sentence: list[Token], budget: int) -> Iterator[list[Token]]:
    """A sentence in parts that fit, each ending at the weakest joint of its later half."""
    totals = [0, *accumulate(len(token.entry.pieces) for token in sentence)]
    start = 0
    while totals[-1] - totals[start] > budget:
        stop = start + 1
        while totals[stop + 1] - totals[start] <= budget:
            stop += 1
        ends = range((start + stop + 1) // 2, stop + 1)
        end = max(ends, key=lambda end: (_JOINTS.get(sentence[end - 1].entry.lower, 0), end))
        yield sentence[start:end]
        start = end
    yield sentence[start:]
