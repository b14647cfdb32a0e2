"""What a run measures on: its texts, sizes and CPUs."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import infostatus
from infostatus import Document
from infostatus.text.segment import segment

SENTENCE = "She entered a cabin, and the roof leaked."


class RunError(Exception):
    """Something could not be measured."""


@dataclass(frozen=True)
class Sizes:
    rounds: int
    starts: int
    words: int
    """Of the short texts, and of the articles."""
    book_divisor: int
    paper_sentences: int
    documents: int
    unpunctuated_words: int
    token_bytes: int


FULL = Sizes(3, 9, 10_000, 1, 24, 100_000, 100_000, 1_000_000)
QUICK = Sizes(1, 1, 300, 100, 1, 300, 1_000, 10_000)


@dataclass(frozen=True)
class Workload:
    name: str
    texts: list[str]

    @property
    def words(self) -> int:
        return sum(map(count_words, self.texts))


@dataclass(frozen=True)
class Plan:
    sizes: Sizes
    threads: int
    folder: Path
    """For files that last as long as the run."""
    fcoref: Path | None
    short: Workload
    articles: Workload
    books: list[Workload]
    """The shortest first."""

    @classmethod
    def read(
        cls, books: Path, news: Path, sizes: Sizes, threads: int, folder: Path, fcoref: Path | None
    ) -> Self:
        whole = [Workload(book.id, [book.text]) for book in infostatus.read(books)]
        cut = [
            Workload(book.name, [opening(book.texts[0], kept)])
            for book in whole
            if (kept := book.words // sizes.book_divisor)
        ]
        articles = _up_to((article.text for article in infostatus.read(news)), sizes.words)
        if not cut or not articles:
            raise RunError(f"{news if cut else books}: too little text to measure on")
        short = _up_to((one for text in articles for one in sentences(text)), sizes.words)
        workloads = Workload("short texts", short), Workload("articles", articles)
        return cls(sizes, threads, folder, fcoref, *workloads, sorted(cut, key=lambda b: b.words))

    @property
    def workloads(self) -> list[Workload]:
        return [self.short, self.articles, Workload("a book", self.books[0].texts)]

    def save(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text, "utf-8")
        return path


def count_words(text: str) -> int:
    """By white space, which no system's own tokenizer can move."""
    return len(text.split())


def opening(text: str, words: int) -> str:
    return "".join(match[0] for match in islice(re.finditer(r"\s*\S+", text), words))


def sentences(text: str) -> list[str]:
    return [text[sentence.start : sentence.end] for sentence in segment(Document(text)).sentences]


def as_jsonl(texts: Iterable[str]) -> str:
    return "".join(
        json.dumps({"id": f"text-{number}", "text": text}) + "\n"
        for number, text in enumerate(texts)
    )


def _up_to(texts: Iterable[str], words: int) -> list[str]:
    """The first texts that hold this many words between them."""
    taken = []
    for text in filter(str.strip, texts):
        taken.append(text)
        if (words := words - count_words(text)) <= 0:
            break
    return taken
