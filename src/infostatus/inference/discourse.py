"""One document on its way through the network."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace

from infostatus.document import Document, Mention, Span
from infostatus.errors import InputError
from infostatus.inference.calibration import Calibration
from infostatus.inference.decode import Decoder, Given
from infostatus.inference.scores import Candidates, Scores
from infostatus.inference.windows import Packer, Window
from infostatus.limits import MAX_GIVEN_MENTIONS
from infostatus.schemes import NEW, Scheme
from infostatus.text.segment import segment


class Discourse:
    """A document and its context, as the windows to read."""

    def __init__(
        self, document: Document, *, keep_mentions: bool = False, context: Document | None = None
    ) -> None:
        self.document = segment(document if keep_mentions else replace(document, mentions=()))
        self._keep_mentions, self._context = keep_mentions, context

    def windows(self, packer: Packer) -> Iterator[tuple[Window, Given | None, bool]]:
        """Each window, with the mentions given in it and whether it is only context."""
        if self._context:
            yield from ((window, None, True) for window in packer.windows(self._context))
        waiting = sorted({mention.span for mention in self.document.mentions}, reverse=True)
        for window in packer.windows(self.document):
            spans = []
            while waiting and waiting[-1][0] < window.tokens[-1].span[1]:
                spans.append(waiting.pop())
            if len(spans) > MAX_GIVEN_MENTIONS:
                cause = (
                    f"{len(spans):,} mentions start within {len(window.tokens)} words of offset "
                    f"{spans[0][0]}, over the limit of {MAX_GIVEN_MENTIONS:,}"
                )
                raise InputError(cause, self.document.id)
            yield window, _given(window, spans) if self._keep_mentions else None, False


class Annotation:
    """The mentions of a discourse in one scheme, as they are decided."""

    def __init__(self, document: Document, scheme: Scheme, calibration: Calibration) -> None:
        self._document, self._scheme = document, scheme
        self._decoder = Decoder(document.text, scheme, calibration)
        self._mentions: list[Mention] = []
        self._in_context = False

    def add(self, found: Candidates, scores: Scores, given: Given | None, is_context: bool) -> None:
        if self._in_context and not is_context:
            self._decoder.chains.close_context()
        self._in_context = is_context
        mentions = self._decoder.decode(found, scores, given)
        if not is_context:
            self._mentions += mentions

    def finish(self, model: str | None) -> Document:
        labelled = {mention.span for mention in self._mentions}
        entities = 1 + max((mention.entity or 0 for mention in self._mentions), default=-1)
        # A given mention of nothing but emoji or blanks is nothing that the reader knows.
        unread = [
            Mention(m.start, m.end, m.text, m.span, "other", NEW, 0.0, entity)
            for entity, m in enumerate(self._document.mentions, entities)
            if m.span not in labelled
        ]
        mentions = (*self._mentions, *unread)
        return replace(self._document, scheme=self._scheme.name, model=model, mentions=mentions)


def _given(window: Window, spans: list[Span]) -> Given:
    """Spans by the words that they touch. One that runs past the window is read up to its end."""
    starts = [token.span[0] for token in window.tokens]
    ends = [token.span[1] for token in window.tokens]
    given: dict[tuple[int, int], list[Span]] = {}
    for start, end in spans:
        first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
        if first <= last:
            given.setdefault((first, last), []).append((start, end))
    return given
