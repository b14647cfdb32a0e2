"""Which personal pronouns can stand for one entity."""

from collections.abc import Mapping

PERSONS = {
    form: forms[0]
    for forms in (
        ("i", "me", "my", "mine", "myself"),
        ("we", "us", "our", "ours", "ourselves"),
        ("you", "your", "yours", "yourself"),
        ("he", "him", "his", "himself"),
        ("she", "her", "hers", "herself"),
    )
    for form in forms
}
"""*It* and *they* are left out: they can take up a firm that is *we*, or a child who is *she*."""


def agrees(person: str, utterance: int, earlier: Mapping[str, int]) -> bool:
    """`earlier` has the last utterance in which the entity was each person.

    Who is *I* changes from one utterance to the next, but never within one.
    """
    return not any(
        other != person and (last == utterance or {other, person} == {"he", "she"})
        for other, last in earlier.items()
    )
