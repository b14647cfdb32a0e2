import pytest

from infostatus import Document, Link, Mention

TEXT = "Ann ran. She fell. She wept. Her knee bled."
DOCUMENT = Document(
    TEXT,
    mentions=(
        Mention(0, 3, "Ann", None, None, "new", 0.6, 0),
        Mention(9, 12, "She", None, None, "old", 0.4, 0, (Link("coreference", 0, 3),)),
        Mention(19, 22, "She", None, None, "old", 0.9, 0, (Link("coreference", 9, 12),)),
        Mention(29, 37, "Her knee", None, None, "new", None, 1),
    ),
)


def test_an_unsure_mention_stays_without_its_label_and_links():
    mentions = DOCUMENT.with_min_confidence(0.6).mentions
    assert [m.status for m in mentions] == ["new", None, "old", "new"]
    assert [m.antecedent for m in mentions] == [None, None, mentions[1], None]


def test_a_chain_is_cut_where_its_link_is_unsure():
    assert [m.entity for m in DOCUMENT.with_min_confidence(0.5).mentions] == [0, 2, 2, 1]


def test_an_unsure_first_mention_keeps_its_chain():
    document = Document(TEXT, mentions=DOCUMENT.mentions[1:3]).with_min_confidence(0.5)
    assert [m.entity for m in document.mentions] == [0, 0]


def test_a_percentage_is_refused():
    with pytest.raises(ValueError, match="between 0 and 1"):
        DOCUMENT.with_min_confidence(80)
