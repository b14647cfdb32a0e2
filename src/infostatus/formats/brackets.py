"""Mentions in the running text: `[The roof]{3 mediated/bridging <2} leaked.`

In the braces stand the entity's number, the status, and `<N` for each entity that anchors it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from infostatus.document import Document, Link, Mention, Span, reading_order
from infostatus.errors import InputError
from infostatus.schemes import SCHEMES, scheme_of

_HEADER = "# id: "
_SPECIAL = re.compile(r"[\[\]\\]|^(?=# id: )", re.MULTILINE)
_MARK = re.compile(r"\\(.)|(\[)|\](?:\{([^{}\n]*)\})?", re.DOTALL)
_NOTE = re.compile(r"\s*(\d{1,9})?\s*([A-Za-z][\w:/]*)?((?:\s*<\d{1,9})*)\s*")
_STATUSES = {x.removeprefix("mediated/"): x for scheme in SCHEMES.values() for x in scheme.labels}
_ANCHORED = {label: kind for s in SCHEMES.values() for label, kind in s.anchored.items()}


def render(document: Document) -> str:
    entities = {mention.span: mention.entity for mention in document.mentions}
    marks: list[tuple[int, int, int, str]] = []
    for order, mention in enumerate(document.mentions):
        anchors = [
            f"<{entities[link.span]}"
            for link in mention.links
            if link.type not in ("coreference", "nested") and entities.get(link.span) is not None
        ]
        note = " ".join(str(x) for x in (mention.entity, mention.status, *anchors) if x is not None)
        marks += [(mention.start, 1, order, "["), (mention.end, 0, -order, f"]{{{note}}}")]
    parts, done = [], 0
    for offset, _, _, mark in [*sorted(marks), (len(document.text), 0, 0, "")]:
        parts += [_SPECIAL.sub(r"\\\g<0>", document.text[done:offset]), mark]
        done = offset
    return "".join(parts)


def parse(marked: str, id: str = "") -> Document:
    """Read one document. The `mediated/` of a status, and all that is in braces, may be left out."""
    parts: list[str] = []
    opened: list[tuple[int, int]] = []  # Offsets in the plain and in the marked text.
    notes: dict[Span, re.Match[str]] = {}
    length = done = 0

    def error(cause: str, offset: int) -> InputError:
        return InputError(cause, line=marked.count("\n", 0, offset) + 1)

    for mark in _MARK.finditer(marked):
        parts.append(marked[done : mark.start()] + (mark[1] or ""))
        length, done = length + len(parts[-1]), mark.end()
        if mark[2]:
            opened.append((length, done))
        elif not mark[1]:
            if not opened or opened[-1][0] == length:
                raise error("this ']' closes no mention; write \\] for a plain bracket", done)
            if not (note := _NOTE.fullmatch(mark[3] or "")):
                raise error(f"{{{mark[3]}}} should read {{ENTITY STATUS <ANCHOR}}", done)
            notes[opened.pop()[0], length] = note
    if opened:
        raise error("this '[' is never closed; write \\[ for a plain bracket", opened[-1][1])
    text = "".join(parts) + marked[done:]
    mentions = tuple(_mentions(text, notes))
    return Document(text, id, scheme_of(m.status for m in mentions), mentions=mentions)


def parse_all(lines: Iterable[str]) -> Iterator[Document]:
    """Read the documents that lines such as `# id: a` divide."""
    id, first, held = "", 1, list[str]()
    for number, line in enumerate([*lines, _HEADER], 1):
        if not line.startswith(_HEADER):
            held.append(line)
            continue
        if id or "".join(held).strip():
            try:
                yield parse("".join(held).rstrip("\r\n"), id)
            except InputError as error:
                raise InputError(error.cause, line=first + (error.line or 1) - 1) from None
        id, first, held = line.removeprefix(_HEADER).strip(), number + 1, []


def _mentions(text: str, notes: dict[Span, re.Match[str]]) -> Iterator[Mention]:
    latest: dict[int, Span] = {}
    unnumbered = 1 + max((int(note[1] or 0) for note in notes.values()), default=0)
    for span in sorted(notes, key=reading_order):
        number, name, anchors = notes[span].groups()
        status = _STATUSES.get(name, name) if name else None
        entity, unnumbered = (int(number), unnumbered) if number else (unnumbered, unnumbered + 1)
        links = [Link("coreference", *latest[entity])] if entity in latest else []
        links += [
            Link(_ANCHORED.get(status or "", "split"), *latest[int(anchor)])
            for anchor in re.findall(r"\d+", anchors)
            if int(anchor) in latest
        ]
        latest[entity] = span
        mention = Mention(*span, text[span[0] : span[1]], status=status, entity=entity)
        yield replace(mention, links=tuple(links))
