"""What is counted in a document, and the measures made of those counts. See docs/stats.md."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from infostatus.document import Document, Mention
from infostatus.schemes import FORMS, NEW, OLD, SCHEMES, Scheme
from infostatus.text.segment import segment

COARSE = (OLD, "mediated", NEW)


@dataclass(frozen=True)
class Ratio:
    """A measure: one count over another. For a group, both are summed first."""

    part: str
    whole: str
    scale: int = 100


def short(label: str) -> str:
    """A label as it stands in a column's name, which R and pandas take as it is."""
    return label.removeprefix("mediated/").replace(":", "_")


def statuses(scheme: Scheme) -> list[str]:
    """The three coarse classes, then the labels that divide them."""
    return list(dict.fromkeys([*COARSE, *map(short, scheme.labels)]))


@cache
def columns(scheme: str) -> dict[str, Ratio | None]:
    """The columns of a row, in order. None marks a plain count."""
    names = statuses(SCHEMES[scheme])
    found: dict[str, Ratio | None] = dict.fromkeys(["words", "sentences", "mentions", "labelled"])
    found["mentions_per_100_words"] = Ratio("mentions", "words")
    found |= {f"n_{name}": None for name in names}
    found |= {f"pct_{name}": Ratio(f"n_{name}", "labelled") for name in names}
    for link in ("antecedent", "anchor"):
        found[f"n_with_{link}"] = None
        for unit in ("words", "sentences"):
            found[f"{link}_distance_{unit}"] = Ratio(f"{link}_{unit}", f"n_with_{link}", 1)
    found["n_ordered_sentences"] = None
    for name in ("opens_given", "ends_new", "given_then_new", "new_then_given"):
        found[f"pct_{name}"] = Ratio(name, "n_ordered_sentences")
    for form in FORMS:
        found |= dict.fromkeys([f"n_{form}", *(f"n_{form}_{name}" for name in names)])
        found |= {f"pct_{form}_{x}": Ratio(f"n_{form}_{x}", f"n_{form}") for x in COARSE}
    return found


def count(document: Document, scheme: Scheme) -> Counter[str]:
    document = segment(document)
    text = document.text
    words = [a for a, b in document.words if any(map(str.isalnum, text[a:b]))]
    sentences = [sentence.start for sentence in document.sentences]
    counts = Counter(words=len(words), sentences=len(sentences), mentions=len(document.mentions))
    for mention in document.mentions:
        if mention.status:
            names = {scheme.coarse(mention.status), short(mention.status)}
            counts.update(["labelled", *(f"n_{name}" for name in names)])
            if form := mention.form:
                counts.update([f"n_{form}", *(f"n_{form}_{name}" for name in names)])
    for link, earlier, start in _backward_links(document.mentions, scheme):
        counts[f"n_with_{link}"] += 1
        counts[f"{link}_words"] += bisect_left(words, start) - bisect_left(words, earlier)
        counts[f"{link}_sentences"] += bisect_right(sentences, start) - bisect_right(
            sentences, earlier
        )
    for first, last in _openings_and_ends(document.mentions, sentences):
        if first.status and last.status:
            opens_given, ends_new = first.status != NEW, last.status == NEW
            counts["n_ordered_sentences"] += 1
            counts["opens_given"] += opens_given
            counts["ends_new"] += ends_new
            counts["given_then_new"] += opens_given and ends_new
            counts["new_then_given"] += not opens_given and not ends_new
    return counts


def _backward_links(mentions: Sequence[Mention], scheme: Scheme) -> Iterator[tuple[str, int, int]]:
    """`antecedent` or `anchor`, where the nearest one starts, and where the mention starts."""
    latest: dict[int, int] = {}
    for mention in mentions:
        is_old = mention.status in scheme.given
        kind = "coreference" if is_old else scheme.anchored.get(mention.status or "")
        starts = [k.start for k in mention.links if k.type == kind and k.start <= mention.start]
        if mention.entity is not None:
            if is_old and mention.entity in latest:
                starts.append(latest[mention.entity])
            latest[mention.entity] = mention.start
        if starts and kind in ("coreference", "bridging"):
            yield "antecedent" if is_old else "anchor", max(starts), mention.start


def _openings_and_ends(
    mentions: Sequence[Mention], sentences: Sequence[int]
) -> Iterator[tuple[Mention, Mention]]:
    """The first and the last outermost mention of each sentence that has two or more."""
    outermost: dict[int, list[Mention]] = {}
    reach = 0
    for mention in mentions:
        if mention.end > reach:
            outermost.setdefault(bisect_right(sentences, mention.start), []).append(mention)
            reach = mention.end
    return ((found[0], found[-1]) for found in outermost.values() if len(found) > 1)
