"""Divide documents by one of their fields."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from infostatus.errors import InputError

NO_GROUP = "(none)"


def as_text(value: object) -> str:
    """A field's value as a cell holds it, so that 2020 and "2020" are one group."""
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return json.dumps(value, ensure_ascii=False, default=str)


def group_by(
    documents: Iterable[tuple[str, Mapping[str, Any]]], field: str
) -> dict[str, list[int]]:
    """From each document's id and fields, the places of each group's documents, by its name."""
    groups: dict[str, list[int]] = {}
    known = {"id"}
    for place, (id, meta) in enumerate(documents):
        known.update(meta)
        name = as_text(meta.get(field, id if field == "id" else None))
        groups.setdefault(name or NO_GROUP, []).append(place)
    if field not in known:
        raise InputError(
            f"no document has the field {field!r}: they have {', '.join(sorted(known))}"
        )
    return {name: groups[name] for name in sorted(groups, key=_order)}


def _order(name: str) -> tuple[bool, int, str]:
    """Grade 9 comes before grade 10, and documents with no group come last."""
    return name == NO_GROUP, len(name) if name.isdecimal() else 10**9, name.casefold() + name
