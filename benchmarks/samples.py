"""Files for the readers whose input infostatus does not write."""

import csv
import html
import json
import re
import textwrap
from collections.abc import Callable
from functools import partial
from pathlib import Path

import docx
from fpdf import FPDF

from infostatus import Document
from infostatus.text.segment import words_within


def _paragraphs(document: Document) -> list[str]:
    return [" ".join(part.split()) for part in re.split(r"\n\s*\n", document.text) if part.strip()]


def _text(document: Document, path: Path) -> None:
    path.write_text(document.text, "utf-8")


def _markdown(document: Document, path: Path) -> None:
    path.write_text("\n\n".join(_paragraphs(document)), "utf-8")


def _html(document: Document, path: Path) -> None:
    body = "".join(f"<p>{html.escape(paragraph)}</p>\n" for paragraph in _paragraphs(document))
    path.write_text(f'<!doctype html><meta charset="utf-8">\n{body}', "utf-8")


def _docx(document: Document, path: Path) -> None:
    file = docx.Document()
    for paragraph in _paragraphs(document):
        file.add_paragraph(paragraph)
    file.save(str(path))


def _pdf(document: Document, path: Path) -> None:
    file = FPDF()
    file.core_fonts_encoding = "cp1252"
    file.set_font("Times", size=11)
    file.add_page()
    for paragraph in _paragraphs(document):
        for line in textwrap.wrap(paragraph.encode("cp1252", "replace").decode("cp1252"), 90):
            file.cell(h=5, text=line, new_x="LMARGIN", new_y="NEXT")
        file.ln(5)
    file.output(str(path))


def _table(delimiter: str, documents: list[Document], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [("id", "text"), *((document.id, document.text) for document in documents)]
        csv.writer(file, delimiter=delimiter).writerows(rows)


def _jsonlines(documents: list[Document], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for document in documents:
            sentences = [
                [document.text[a:b] for a, b in words_within(document.words, s.start, s.end)]
                for s in document.sentences
            ]
            print(json.dumps({"doc_key": document.id, "sentences": sentences}), file=file)


FILE_EACH: dict[str, Callable[[Document, Path], None]] = {
    "text": _text,
    "markdown": _markdown,
    "html": _html,
    "docx": _docx,
    "pdf": _pdf,
}
FILE_FOR_ALL: dict[str, Callable[[list[Document], Path], None]] = {
    "csv": partial(_table, ","),
    "tsv": partial(_table, "\t"),
    "jsonlines": _jsonlines,
}
