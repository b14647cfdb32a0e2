"""Divide documents by one of their fields."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from infostatus.document import Document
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
    known, is_found = {"id"}, False
    for place, (id, meta) in enumerate(documents):
        values = _values(id, meta, field)
        known.update(meta)
        is_found = is_found or bool(values)
        groups.setdefault(next(filter(None, values), NO_GROUP), []).append(place)
    if groups and not is_found:
        raise InputError(f"no document has the field {field!r}: use one of {sorted(known)}")
    return {name: groups[name] for name in sorted(groups, key=_order)}


def having_field(documents: Iterable[Document], field: str) -> Iterator[Document]:
    """The same documents, read ahead until one has the field, so that a slip costs no tagging."""
    rest, ahead = iter(documents), []
    for document in rest:
        ahead.append(document)
        if _values(document.id, document.meta, field):
            break
    group_by(((document.id, document.meta) for document in ahead), field)
    return chain(ahead, rest)


def _values(id: str, meta: Mapping[str, Any], field: str) -> list[str]:
    """Under that name in any case, the latest first."""
    fields = [("id", id), *meta.items()]
    return [as_text(x) for name, x in reversed(fields) if name.casefold() == field.casefold()]


def _order(name: str) -> tuple[bool, bool, int, str, str]:
    """Grade 9 comes before grade 10, and documents with no group come last."""
    is_number = name.isdecimal()
    return name == NO_GROUP, not is_number, len(name) * is_number, name.casefold(), name
