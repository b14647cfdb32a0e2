"""Find the `Name:` turns of a transcript."""

import re
from dataclasses import dataclass

from infostatus.text.clean import clean

_NAME = r"[^\W\d_a-z][\w.'-]{0,24}"
_LABEL = re.compile(rf"^[ \t]*({_NAME}(?:[ \t]+(?:{_NAME}|\d+)){{0,2}})[ \t]*:(?=\s)", re.MULTILINE)
_PARAGRAPH = re.compile(r"\n[ \t]*\n(?=[ \t]*\S)")
_SPEAKERS_PRONOUN = re.compile(r"\b(?:I|[Yy]ou|[Ww]e|[Mm]y|me)\b")
_FIELD = re.compile(
    r"(?:from|to|cc|subject|date|re|title|author|note|image|source|keywords|abstract|warning|tip"
    r"|example|step|figure|table|chapter|part|method|results?|background|conclusions?)s?(?: \w+)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Turn:
    """The label `Name:` from `start` to `end`. The turn runs to the next label."""

    start: int
    end: int
    speaker: str


def find_turns(text: str) -> list[Turn]:
    """The turns, or none unless labels open most paragraphs and read as people talking."""
    if ":" not in text:
        return []
    cleaned = clean(text)
    labels = [m for m in _LABEL.finditer(cleaned.text) if not _FIELD.fullmatch(m[1])]
    names = [" ".join(label[1].split()) for label in labels]
    paragraphs = 1 + len(_PARAGRAPH.findall(cleaned.text))
    is_talk = len(set(names)) < len(names) or _SPEAKERS_PRONOUN.search(cleaned.text)
    if len(set(names)) < 2 or 3 * len(labels) < paragraphs or not is_talk:
        return []
    return [
        Turn(*cleaned.original(label.start(1), label.end()), name)
        for label, name in zip(labels, names, strict=True)
    ]
