"""The scripts that turn a reviewer's edits into training data."""

from dataclasses import replace

import pytest
import review
import reviewed

from infostatus import Document
from infostatus.formats import brackets
from infostatus.text.segment import segment

TAGGED = segment(
    brackets.parse(
        "[Ann]{1 new} saw [a hut]{2 new} of stone. [She]{2 giv:act} left. [It]{new} rained. "
        "[The roof]{new} leaked on [her]{2 giv:inact}.",
        "hut",
    )
)


def described(document):
    text = document.text
    return [
        (m.text, m.status, *(text[link.start : link.end] for link in m.links))
        for m in document.mentions
    ]


def test_a_sheet_numbers_the_mentions_and_points_each_at_its_first():
    assert review.sheet(TAGGED) == (
        "## hut\n[0 Ann] saw [1 a hut] of stone. [2=1 She] left. [3 It] rained. "
        "[4 The roof] leaked on [5=1 her].\n\n"
    )


def test_edits_move_spans_strike_add_and_relink_mentions():
    edits = review.answers("## hut\n0. 1{a ~~ stone} 1a{stone} 2=0 3x 4>1 5=2\n")["hut"]
    assert described(review.edited(TAGGED, edits)) == [
        ("Ann", "new"),
        ("a hut of stone", "new"),
        ("stone", "new"),
        ("She", "giv:act", "Ann"),
        ("The roof", "acc:inf", "a hut of stone"),
        ("her", "giv:inact", "She"),
    ]


def test_a_struck_first_mention_leaves_its_chain_whole():
    assert described(review.edited(TAGGED, "1x"))[-1] == ("her", "giv:inact", "She")


def test_ill_formed_edits_change_nothing():
    edits = "9n 1{a castle} 2= 4a=0"
    assert review.edited(TAGGED, edits) == review.edited(TAGGED, "")


@pytest.mark.parametrize(
    ("scheme", "edits"), [("gum", "0c 2=0 3+0,1 4>1"), ("isnotes", "0k 2o 3~ 4>1 5=2")]
)
def test_a_row_of_a_table_gives_back_the_mentions(scheme, edits):
    mentions = tuple(replace(m, status="new") for m in TAGGED.mentions)
    document = review.edited(replace(TAGGED, scheme=scheme, mentions=mentions), edits)
    rows = reviewed.row(document).splitlines()
    (again,) = reviewed.annotated([Document(TAGGED.text, "hut")], scheme, rows)
    assert again.mentions == document.mentions
    assert len({mention.status for mention in again.mentions}) >= 5


def test_a_text_that_has_changed_is_refused():
    texts = [Document(" " + TAGGED.text, "hut")]
    with pytest.raises(SystemExit, match="hut: this is not the text that was labelled"):
        list(reviewed.annotated(texts, "gum", [reviewed.row(TAGGED)]))
