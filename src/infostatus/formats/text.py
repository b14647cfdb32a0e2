"""Plain text: one document a file, with every character kept but a BOM."""

from collections.abc import Iterator

from infostatus import limits
from infostatus.document import Document
from infostatus.formats.source import ReadOptions, Source


def read(source: Source, options: ReadOptions) -> Iterator[Document]:
    yield Document(source.read_text(options, limits.MAX_CHARACTERS))
