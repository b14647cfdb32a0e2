"""The paper's corpora: ISNotes and BASHI over OntoNotes, and Yu and Poesio's jsonlines."""

from infostatus.paper.corpora.join import join_ontonotes
from infostatus.paper.corpora.mmax import Markable, count_statuses, read_standoff

__all__ = ["Markable", "count_statuses", "join_ontonotes", "read_standoff"]
