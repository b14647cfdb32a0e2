"""A treebank's own entity layer as a `Document`."""

from collections import defaultdict

from infostatus.document import Document, Link, Mention, Span
from infostatus.schemes import scheme_of
from infostatus.treebank.trees import Treebank


def to_document(tree: Treebank) -> Document:
    spans = [tree.span(m.first, m.last) for m in tree.markables]
    first_span = {m.entity: span for m, span in zip(tree.markables[::-1], spans[::-1], strict=True)}
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    latest: dict[str, Span] = {}
    mentions = []
    for markable, span in zip(tree.markables, spans, strict=True):
        wanted: list[tuple[str, str, tuple[str, ...]]] = []
        if markable.entity in latest:
            wanted.append(("coreference", markable.entity, ()))
        wanted += [("split", entity, ()) for entity in markable.parts]
        wanted += [("bridging", entity, subtypes) for entity, subtypes in markable.bridges]
        links = tuple(
            Link(kind, *latest.get(entity, first_span[entity]), subtypes)
            for kind, entity, subtypes in wanted
            if entity in first_span
        )
        head = tree.head(markable.first, markable.last)
        mentions.append(
            Mention(
                *span,
                tree.text[span[0] : span[1]],
                head=tree.span(head, head) if tree.is_parsed else None,
                form=tree.form(markable.first, markable.last) if tree.is_parsed else None,
                status=markable.fields.get("infstat") or None,
                entity=numbers[markable.entity],
                links=links,
            )
        )
        latest[markable.entity] = span
    return Document(
        tree.text,
        id=tree.id,
        scheme=scheme_of(mention.status for mention in mentions),
        meta=tree.meta,
        words=tuple((word.start, word.end) for word in tree.words),
        sentences=tuple(tree.sentences),
        mentions=tuple(mentions),
        conllu=tree.source,
    )
