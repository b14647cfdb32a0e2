"""Turn NLTK's `masc_tagged` (Ide et al. 2010) back into running texts, for a teacher to label.

python corpus/masc.py MASC_FOLDER TEXTS.jsonl
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import infostatus
from infostatus import Document

_LEFT_OUT = ("spam", "twitter", "movie-script")
_WORDS_A_TEXT, _WORDS_A_GENRE = 800, 26_000
_JOINS = (
    (r'" ([^"]*?) "', r'"\1"'),
    (r" (?=[,.;:!?%)\]”]|['’] ?(?:s|t|m|d|re|ve|ll)\b|n['’]t\b)", ""),
    (r"(?<=\w['’]) (?=(?:s|t|m|d|re|ve|ll)\b)|(?<=s) (?=['’] )", ""),
    (r"(?<=[(\[“$]) ", ""),
    (r"(?<=\w) - (?=\w)", "-"),
)


def running_text(tagged: str) -> str:
    text = " ".join(token.rpartition("_")[0] for token in tagged.split())
    for pattern, replacement in _JOINS:
        text = re.sub(pattern, replacement, text)
    return text


def parts(path: Path) -> Iterator[str]:
    """The file in parts of about a GUM document's length, each of whole paragraphs."""
    held: list[str] = []
    for paragraph in re.split(r"\n\s*\n", path.read_text("utf-8").strip()):
        held.append(running_text(paragraph))
        if sum(len(text.split()) for text in held) >= _WORDS_A_TEXT:
            yield "\n\n".join(held)
            held = []
    if held:
        yield "\n\n".join(held)


def documents(folder: Path) -> Iterator[Document]:
    words: Counter[str] = Counter()
    for line in (folder / "categories.txt").read_text("utf-8").splitlines():
        name, genre = line.rsplit(maxsplit=1)
        # ISNotes is drawn from the Wall Street Journal, which must stay unseen.
        if genre in _LEFT_OUT or "wsj" in name.lower() or not (folder / name).is_file():
            continue
        for number, text in enumerate(parts(folder / name), 1):
            if words[genre] < _WORDS_A_GENRE:
                words[genre] += len(text.split())
                yield Document(text, f"{Path(name).stem}-{number}")


if __name__ == "__main__":
    infostatus.write(documents(Path(sys.argv[1])), sys.argv[2])
