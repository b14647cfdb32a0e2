"""ISAssign (section 3.2): each mention gets one status."""

from collections.abc import Iterable
from dataclasses import replace

from infostatus.document import Document, Mention, Span
from infostatus.inference.lexicon import Lexicon
from infostatus.paper.inputs import Classify, Query, mention_queries
from infostatus.schemes import NEW, Scheme


def labelled_mentions(
    documents: Iterable[Document], lexicon: Lexicon, scheme: Scheme
) -> list[tuple[Query, int]]:
    labelled = []
    for document in documents:
        queries = mention_queries(document, lexicon)
        labelled += [
            (queries[mention.span], scheme.labels.index(mention.status))
            for mention in document.mentions
            if mention.status and mention.span in queries
        ]
    return labelled


def assign(
    mentions: Iterable[Mention], queries: dict[Span, Query], classify: Classify, scheme: Scheme
) -> tuple[Mention, ...]:
    """The mentions with nothing but a status and its probability. One with no word is new."""
    blank = [Mention(m.start, m.end, m.text, status=NEW, confidence=0.0) for m in mentions]
    asked = [mention.span for mention in blank if mention.span in queries]
    rows = dict(zip(asked, classify([queries[x] for x in asked]), strict=True)) if asked else {}
    return tuple(
        mention
        if (row := rows.get(mention.span)) is None
        else replace(
            mention, status=scheme.labels[row.argmax()], confidence=round(float(row.max()), 4)
        )
        for mention in blank
    )
