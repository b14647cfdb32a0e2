"""Rule-based mentions, after the mention detector of Lee et al. (2011)."""

from collections.abc import Iterator

from spacy.tokens import Doc, Span, Token

from infostatus.paper.baselines.parse import heads_phrase, projections

_NUMERIC = frozenset(("PERCENT", "MONEY", "CARDINAL", "QUANTITY", "ORDINAL"))
_QUANTIFIERS = frozenset(("no", "not", "every", "any", "none", "nothing", "anything", "everything"))
_PARTS = frozenset(
    """total all some many most much few several half lot lots dozens hundreds thousands millions
    billions number couple bunch part rest""".split()  # noqa: SIM905
)
_STOP_WORDS = frozenset(("there", "etc", "etc.", "ltd.", "hmm", "mm", "um", "ahem"))
_RAISING = frozenset(
    ("seem", "seems", "seemed", "appear", "appears", "appeared", "turns", "turned")
)


def rule_mentions(sentence: Doc) -> Iterator[Span]:
    """Noun phrases, pronouns and names; of those with one head, the largest; less the filtered."""
    largest = {word.i: projections(word)[1] for word in sentence if heads_phrase(word)}
    lists = [projections(sentence[head])[2] for head in largest]
    pronouns = [sentence[word.i : word.i + 1] for word in sentence if word.tag_ == "PRP$"]
    names = [name for name in sentence.ents if name.root.i not in largest]
    return (x for x in (*largest.values(), *lists, *pronouns, *names) if not _is_filtered(x))


def _is_filtered(phrase: Span) -> bool:
    head = phrase.root
    return (
        head.ent_type_ in _NUMERIC
        or phrase[0].lower_ in _QUANTIFIERS
        or (head.lower_ in _PARTS and any(child.lower_ == "of" for child in head.rights))
        or (head.ent_type_ == "NORP" and head.tag_ == "JJ")
        or phrase.text.lower() in _STOP_WORDS
        or _is_pleonastic(head)
    )


def _is_pleonastic(word: Token) -> bool:
    """As in *it is likely that*, *it is hard to*, *it is said that* and *it seems that*."""
    if word.lower_ != "it" or word.dep_ not in ("nsubj", "nsubjpass", "expl"):
        return False
    verb = word.head
    adjectives = [child for child in verb.rights if child.dep_ == "acomp"]
    clauses = {c.dep_ for x in (verb, *adjectives) for c in x.rights} & {"ccomp", "xcomp"}
    is_reported = word.dep_ == "nsubjpass" or verb.lower_ in _RAISING
    return bool(clauses) if adjectives else is_reported and "ccomp" in clauses
