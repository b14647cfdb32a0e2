"""Lay the model-labelled statuses of `news.tsv` over a tagger's output for the Wikinews articles.

    python corpus/correct_news.py TAGGED.jsonl CORRECTED.jsonl

Each line of the table is an article's id and its answers: `12-20B3-9` says that the characters
from 12 to 20 bridge to those from 3 to 9.
"""

import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import infostatus
from infostatus import Document, Link, Mention
from infostatus.document import Span
from infostatus.labels.judgements import parse_verdicts
from infostatus.labels.rules import NO_MENTION, Verdict
from infostatus.schemes import ANCHORED, OLD


def corrected(document: Document, verdicts: Mapping[Span, Verdict]) -> Document:
    done: dict[Span, Mention] = {}
    for number, mention in enumerate(document.mentions):
        verdict = verdicts.get(mention.span) or Verdict(mention.status)
        if verdict.label == NO_MENTION:
            continue
        links = mention.links if verdict.label == mention.status else ()
        kind = "coreference" if verdict.label == OLD else ANCHORED.get(verdict.label)
        if kind and verdict.anchor:
            links = (Link(kind, *verdict.anchor),)
        earlier = done.get(links[0].span) if links and links[0].type == "coreference" else None
        entity = earlier.entity if earlier else number
        done[mention.span] = replace(mention, status=verdict.label, entity=entity, links=links)
    return replace(document, mentions=tuple(done.values()))


def main(tagged: str, output: str) -> None:
    lines = Path(__file__).with_name("news.tsv").read_text("utf-8").splitlines()
    table = dict(line.split("\t") for line in lines)
    documents = infostatus.read(tagged)
    infostatus.write((corrected(d, parse_verdicts(table[d.id])) for d in documents), output)


if __name__ == "__main__":
    main(*sys.argv[1:])
