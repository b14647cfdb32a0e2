"""Find the mentions in English text, and say whether each is old, mediated or new."""

from infostatus.document import Document, Link, Mention, Sentence
from infostatus.errors import InfostatusError, InputError, ModelError
from infostatus.tagger import Tagger, load, tag

__all__ = [
    "Document",
    "InfostatusError",
    "InputError",
    "Link",
    "Mention",
    "ModelError",
    "Sentence",
    "Tagger",
    "load",
    "tag",
]
