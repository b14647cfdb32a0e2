"""Give a document the words and sentences that it lacks."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from infostatus.document import Document, Sentence, Span
from infostatus.text.sentences import find_sentences
from infostatus.text.turns import find_turns
from infostatus.text.words import find_words


def segment(document: Document) -> Document:
    """Given words and sentences are kept. Those made here never cut across a given mention."""
    if document.words and document.sentences:
        return document
    text, words, sentences = document.text, list(document.words), list(document.sentences)
    mentions = [mention.span for mention in document.mentions]
    if not words:
        edges = [*mentions, *((sentence.start, sentence.end) for sentence in sentences)]
        words = cut_words(find_words(text), (edge for span in edges for edge in span))
    if not sentences:
        sentences = join_sentences(_spoken_sentences(text, words, not document.words), mentions)
    if not document.words:
        words = [word for s in sentences for word in words_within(words, s.start, s.end)]
    return replace(document, words=tuple(words), sentences=tuple(sentences))


def words_within(words: Sequence[Span], start: int, end: int) -> Sequence[Span]:
    """The words that start in a stretch of text."""
    return words[bisect_left(words, (start,)) : bisect_left(words, (end,))]


def cut_words(words: list[Span], edges: Iterable[int]) -> list[Span]:
    """The words, split wherever one of these offsets falls inside one."""
    cuts = sorted(set(edges))
    if not cuts:
        return words
    return [
        part
        for start, end in words
        for part in pairwise(
            [start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]
        )
    ]


def join_sentences(sentences: Sequence[Sentence], mentions: Sequence[Span]) -> list[Sentence]:
    """The sentences, joined wherever a mention runs from one into the next."""
    joined: list[Sentence] = []
    reach = seen = 0
    for sentence in sentences:
        if joined and reach > sentence.start:
            joined[-1] = replace(joined[-1], end=sentence.end)
        else:
            joined.append(sentence)
        while seen < len(mentions) and mentions[seen][0] < sentence.end:
            reach = max(reach, mentions[seen][1])
            seen += 1
    return joined


def _spoken_sentences(text: str, words: list[Span], with_turns: bool) -> list[Sentence]:
    """The sentences of each turn. A transcript's `Name:` labels belong to no sentence."""
    turns = find_turns(text) if with_turns else []
    starts = [0, *(turn.end for turn in turns)]
    ends = [*(turn.start for turn in turns), len(text)]
    speakers = [None, *(turn.speaker for turn in turns)]
    return [
        Sentence(*span, speaker)
        for start, end, speaker in zip(starts, ends, speakers, strict=True)
        for span in find_sentences(text, words_within(words, start, end))
    ]
