"""CoNLL-U with CorefUD's entity layer. The work is done in `infostatus.treebank`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from infostatus.document import Document
from infostatus.errors import InputError
from infostatus.formats.source import ReadOptions, Source
from infostatus.treebank.mentions import to_document
from infostatus.treebank.parse import parse_document
from infostatus.treebank.rows import split_documents


def read(source: Source, options: ReadOptions) -> Iterator[Document | InputError]:
    for number, lines in enumerate(split_documents(source.lines(options)), 1):
        try:
            document = to_document(parse_document(lines))
        except InputError as error:
            yield error.at(source.name)
        else:
            unnamed = source.stem if number == 1 else f"{source.stem}-{number}"
            yield document if document.id else replace(document, id=unnamed)


def write(documents: Iterable[Document]) -> Iterator[str]:
    from infostatus.treebank.serialise import serialise

    return serialise(documents)
