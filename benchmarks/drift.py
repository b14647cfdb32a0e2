"""How far the label shares move when articles are dropped or swapped, as in learners' writing.

python -m benchmarks.drift TEXTS [MODEL]
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Callable

from tabulate import tabulate

import infostatus
from infostatus.schemes import SCHEMES

ARTICLE = re.compile(r"\b(?:[Tt]he|[Aa]n?) (?=\w)")
SHARE = 0.3


def swapped(article: str) -> str:
    other = "a " if article.lower() == "the " else "the "
    return other.capitalize() if article[0].isupper() else other


def with_articles(change: Callable[[str], str]) -> Callable[[str], str]:
    rng = random.Random(0)
    return lambda text: ARTICLE.sub(lambda m: change(m[0]) if rng.random() < SHARE else m[0], text)


def main(path: str, model: str = "fast") -> None:
    tagger, texts = infostatus.load(model), [document.text for document in infostatus.read(path)]
    labels = SCHEMES[tagger.scheme].labels
    edits = {
        "as written": str,
        f"{SHARE:.0%} of articles dropped": with_articles(lambda article: ""),
        f"{SHARE:.0%} of articles swapped": with_articles(swapped),
        "lower case, no commas or stops": lambda text: re.sub(r"[,.?!](?=\s|$)", "", text.lower()),
    }
    rows = []
    for name, edit in edits.items():
        counts = Counter(m.status for doc in tagger.pipe(map(edit, texts)) for m in doc.mentions)
        rows.append([name, counts.total(), *(100 * counts[x] / counts.total() for x in labels)])
    header = ["text", "mentions", *(label.removeprefix("mediated/") for label in labels)]
    print(tabulate(rows, header, "github", floatfmt=".1f"))


if __name__ == "__main__":
    main(*sys.argv[1:])
