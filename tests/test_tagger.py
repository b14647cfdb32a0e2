import base64
import itertools
import pickle
import subprocess
import sys
import textwrap
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from hypothesis import given
from hypothesis import strategies as st

import infostatus
from infostatus import Document, InputError, Mention, ModelError, Sentence
from infostatus.formats import brackets
from infostatus.inference.lexicon import Lexicon
from infostatus.inference.runtime import open_session
from infostatus.schemes import SCHEMES
from infostatus.storage.locate import find
from infostatus.text.clean import spelling

ARTICLE = (Path(__file__).parents[1] / "examples" / "article.txt").read_text("utf-8")
CLEAN = 'The café\'s owner said, "My office flooded." She fixed the floor--and left...\n\nIt dried.'


def labels(document):
    return [
        (spelling(m.text).replace("—", "--"), m.status, m.confidence, m.entity)
        for m in document.mentions
    ]


def status_of(document, text):
    return next(mention.status for mention in document.mentions if mention.text == text)


def assert_consistent(document):
    scheme, seen = SCHEMES[document.scheme], set()
    by_span = {mention.span: mention for mention in document.mentions}
    for mention in document.mentions:
        assert mention.text == document.text[mention.start : mention.end] != ""
        assert mention.start <= mention.head[0] < mention.head[1] <= mention.end
        assert 0 <= mention.confidence <= 1
        assert mention.entity not in seen or mention.status in scheme.given
        seen.add(mention.entity)
        if mention.status in scheme.nesting:
            assert mention.links
            for link in mention.links:
                assert mention.start <= link.start and link.end <= mention.end
                assert by_span[link.span].status != "new"
    for a, b in itertools.combinations(document.mentions, 2):
        assert b.start >= a.end or b.end <= a.end


def test_a_part_bridges_to_its_whole():
    she, cabin, roof = infostatus.tag("She entered a cabin. The roof leaked.").mentions
    assert (she.text, she.form, cabin.status) == ("She", "pronoun", "new")
    assert (roof.text, roof.status, roof.head) == ("The roof", "mediated/bridging", (25, 29))
    assert roof.antecedent is cabin
    assert cabin.antecedent is None
    assert roof.links[0].subtypes


@pytest.mark.parametrize(
    "marked",
    [
        "[Lena Marsh]{new} sold [[her]{old} car]{syntactic} in [Brazil]{worldKnowledge}.",
        "[Ford]{worldKnowledge} cut [jobs]{new}. [Other carmakers]{comparative} followed.",
        "[[Spain]{worldKnowledge} and [France]{worldKnowledge}]{aggregate} agreed.",
        "[The price of [a ticket]{new}]{new} rose by [8%]{function}.",
    ],
)
def test_each_label_is_given_in_a_plain_case(tagger, marked):
    gold = brackets.parse(marked)
    found = tagger(gold.text)
    assert [(m.text, m.status) for m in found.mentions] == [
        (m.text, m.status) for m in gold.mentions
    ]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_labels_and_links_agree_on_a_long_text(scheme):
    document = infostatus.tag(ARTICLE * 6, scheme=scheme)
    assert len(document.mentions) > 80
    assert_consistent(document)


def test_gum_tells_near_from_far_antecedents():
    text = "Lena Marsh came in. She sat. Rain fell. Dogs barked. Lena Marsh slept."
    document = infostatus.tag(text, scheme="gum")
    assert (status_of(document, "She"), document.mentions[-1].status) == ("giv:act", "giv:inact")


def test_a_name_is_still_old_many_pages_on(tagger):
    document = tagger(f"Tobias Wrenfield left. {ARTICLE * 40} Tobias Wrenfield came back.")
    assert document.mentions[-1].status == "old"
    assert document.mentions[-1].entity == document.mentions[0].entity


def test_speakers_decide_who_i_is(tagger):
    document = tagger("Ann: I baked a pie.\nBo: I ate it.\nAnn: I know.\nBo: I am sorry.")
    first, second, third, fourth = (m.entity for m in document.mentions if m.text == "I")
    assert first == third != second == fourth


def test_context_makes_a_mention_old_and_is_not_counted(tagger):
    text = "Tobias Wrenfield is wrong."
    assert status_of(tagger(text), "Tobias Wrenfield") == "new"
    document = tagger(text, context="Tobias Wrenfield wants a new tax. Do you agree?")
    assert [(m.text, m.status, m.entity, m.links) for m in document.mentions] == [
        ("Tobias Wrenfield", "old", 0, ())
    ]


def test_given_mentions_are_labelled_as_they_are(tagger):
    text = "A dog barked. It ran 😀 home."
    spans = [(0, 5), (2, 12), (14, 16), (18, 19), (21, 22)]
    given = Document(text, mentions=tuple(Mention(a, b, text[a:b]) for a, b in spans))
    document = tagger(given, keep_mentions=True)
    assert [mention.span for mention in document.mentions] == spans
    assert all(mention.status for mention in document.mentions)
    assert status_of(document, "It") == "old"


def test_a_document_keeps_what_it_came_with(tagger):
    words, sentences = ((0, 8), (9, 12)), (Sentence(0, 12, "Ann"),)
    given = Document("New York won", "a", meta={"k": 1}, words=words, sentences=sentences)
    document = tagger(given)
    assert (document.id, document.meta, document.model) == ("a", {"k": 1}, tagger.model)
    assert (document.words, document.sentences) == (words, sentences)


@pytest.mark.parametrize("text", ["", " \n", "😀"])
def test_an_empty_text_has_no_mentions(tagger, text):
    assert tagger(text).mentions == ()


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("'", "’").replace(' "', " “").replace('"', "”"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace(" ", "  "),
        CLEAN.replace("fi", "\ufb01").replace("fl", "\ufb02"),
        CLEAN.replace("ow", "o\xadw").replace("ai", "a\u200bi"),
        CLEAN.replace("office", "\x1b[1;32moffice\x1b[0m"),
        CLEAN.replace("...", "…").replace("--", "—"),
        "\ufeff" + unicodedata.normalize("NFD", CLEAN),
        "\n\n".join(textwrap.fill(p, 20, break_on_hyphens=False) for p in CLEAN.split("\n\n")),
        CLEAN.replace(" She", " 😀👍🏽 She"),
        CLEAN.replace("\n\n", f"\n\n{base64.encodebytes(bytes(range(200))).decode()}\n"),
    ],
)
def test_typography_changes_no_label(tagger, typed):
    assert labels(tagger(typed)) == labels(tagger(CLEAN))


def test_special_tokens_are_just_text(tagger):
    given = Document("Ann saw [SEP] and <s>.", words=((0, 3), (4, 7), (8, 13), (14, 17), (18, 21)))
    assert_consistent(tagger(given))
    lexicon = Lexicon.read(find("fast") / "tokenizer.json")
    assert lexicon.closing not in lexicon.entry("[SEP]").pieces


@given(
    st.text(st.characters())
    | st.lists(st.sampled_from([*ARTICLE.split(), "\n\n", "\ud800", "\0", "'s", "["])).map(" ".join)
)
def test_any_string_gives_exact_and_nested_mentions(tagger, text):
    document = tagger(text)
    assert document.text == text
    assert_consistent(document)


def test_labels_depend_on_neither_neighbours_nor_threads(tagger):
    texts = [ARTICLE * 4, "", CLEAN, ARTICLE]
    alone = [infostatus.load(threads=1)(text) for text in texts]
    assert list(infostatus.load(threads=3).pipe(texts)) == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tagger, texts)) == alone


def test_taggers_and_documents_can_be_pickled(tagger):
    document = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(tagger))(ARTICLE)))
    assert document == tagger(ARTICLE)
    assert any(mention.antecedent for mention in document.mentions)


def test_pipe_is_lazy_and_loses_nothing_before_a_failure(tagger):
    assert next(tagger.pipe(itertools.repeat("A dog barked."))).mentions
    documents = tagger.pipe(["A dog barked.", None])
    assert next(documents).text == "A dog barked."
    with pytest.raises(TypeError, match="not NoneType"):
        next(documents)


def test_a_text_past_the_limit_is_refused(tagger):
    with pytest.raises(InputError, match="over the limit of 20,000,000"):
        tagger("a" * 20_000_001)


def test_every_span_of_a_long_sentence_is_too_many_to_give(tagger):
    text = "a " * 50
    spans = [(a, b) for a in range(0, 100, 2) for b in range(a + 1, 100, 2)]
    given = Document(text, mentions=tuple(Mention(a, b, text[a:b]) for a, b in spans))
    with pytest.raises(InputError, match="1,275 mentions start within 50 words"):
        tagger(given, keep_mentions=True)


def test_what_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(ModelError, match="fastest: no such model"):
        infostatus.load("fastest")
    with pytest.raises(InputError, match="use isnotes or gum"):
        infostatus.load(scheme="prince")
    (tmp_path / "config.json").write_text('{"format_version": 99}')
    with pytest.raises(ModelError, match="needs a newer infostatus"):
        infostatus.load(tmp_path)


@pytest.mark.skipif(
    "CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="a GPU may be here"
)
def test_an_absent_gpu_is_a_clear_error():
    with pytest.raises(ModelError, match="onnxruntime-gpu"):
        infostatus.load(device="cuda")


def test_the_gpus_batched_float_encoder_agrees_with_int8():
    batched = infostatus.load()
    batched._engine.network.batch_size = 32
    batched._engine.network._sessions["encoder"] = open_session(find("fast") / "encoder-float.onnx")
    text = f"{ARTICLE * 3} {CLEAN}"
    ours, theirs = (
        {(m.span, m.status) for m in t(text).mentions} for t in (batched, infostatus.tag)
    )
    assert np.divide(len(ours & theirs), len(ours | theirs)) > 0.85


def test_tagging_imports_no_torch():
    code = "import infostatus, sys; infostatus.tag('Hi, Ann.'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"words": ("A", "dog")}, r"words\[0\]: 'A' is not a pair of offsets"),
        ({"words": ((2, 5), (0, 1))}, r"words\[1\] starts before"),
        ({"mentions": (Mention(2, 50, "dog"),)}, r"mentions\[0\]: .* not a stretch of the text"),
    ],
)
def test_offsets_that_do_not_fit_the_text_are_refused(tagger, given, message):
    with pytest.raises(infostatus.InputError, match=f"^pets: {message}"):
        tagger(Document("A dog.", "pets", **given), keep_mentions=True)


def test_the_accurate_model_builds_from_the_hub_and_then_runs_offline(tmp_path, monkeypatch):
    monkeypatch.setenv("INFOSTATUS_CACHE", str(tmp_path))
    document = infostatus.load("accurate")(ARTICLE)
    assert document.model.startswith("accurate@")
    assert status_of(document, "The captain") == "mediated/bridging"
    assert_consistent(document)
    monkeypatch.setattr("infostatus.storage.adapter.download", None)
    assert infostatus.load("accurate")(ARTICLE) == document
