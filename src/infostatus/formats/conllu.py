"""CoNLL-U with CorefUD's entity layer. The work is done in `infostatus.treebank`."""

from collections.abc import Iterator
from dataclasses import replace

from infostatus.document import Document
from infostatus.errors import InputError
from infostatus.formats.source import ReadOptions, Source
from infostatus.treebank.mentions import to_document
from infostatus.treebank.parse import parse


def read(source: Source, options: ReadOptions) -> Iterator[Document | InputError]:
    for tree in parse(source.lines(options)):
        yield replace(to_document(tree), id=tree.id or source.stem)
