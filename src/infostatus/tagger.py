"""A loaded model, and the calls that most programs need."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any

from infostatus.cpus import usable_cpus
from infostatus.document import Document
from infostatus.errors import ModelError
from infostatus.inference.discourse import Annotation, Discourse
from infostatus.inference.lexicon import Lexicon
from infostatus.inference.pipeline import score_all
from infostatus.inference.runtime import Runtime
from infostatus.inference.windows import Packer
from infostatus.limits import check_length
from infostatus.schemes import DEFAULT_SCHEME, scheme_named
from infostatus.storage.config import TOKENIZER, Config
from infostatus.storage.locate import BUNDLED, DEFAULT_MODEL, find, with_weights
from infostatus.text.segment import segment

Text = str | Document
OnProgress = Callable[[Document, int], None]


class Tagger:
    """Labels texts in one scheme. Threads can share it, and it can be pickled to processes."""

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        *,
        scheme: str = DEFAULT_SCHEME,
        device: str = "cpu",
        threads: int | None = None,
        progress: bool = False,
    ) -> None:
        folder = find(model)
        self._config = Config.read(folder)
        self._scheme = scheme_named(scheme)
        if scheme not in self._config.schemes:
            trained = " and ".join(self._config.schemes)
            raise ModelError(f"{model}: this model knows the scheme {trained}, not {scheme}")
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        self._model = folder.name if folder.parent == BUNDLED else folder
        self._settings: dict[str, Any] = {"scheme": scheme, "device": device, "threads": threads}
        folder = with_weights(folder, self._config, progress=progress)
        self._pair = None
        if self._config.kind == "pair":
            from infostatus.paper.pair import Pair

            self._pair = Pair(folder, self._config, device, threads or usable_cpus())
            return
        self._network = Runtime(folder, device)
        self._lexicon = Lexicon.read(folder / TOKENIZER)

    @property
    def model(self) -> str:
        """The model's name and a digest of its weights, such as `fast@3f9a1c`."""
        return self._config.identity

    @property
    def scheme(self) -> str:
        return self._scheme.name

    def __call__(
        self, text: Text, *, keep_mentions: bool = False, context: Text | None = None
    ) -> Document:
        (document,) = self.pipe([text], keep_mentions=keep_mentions, context=context)
        return document

    def pipe(
        self,
        texts: Iterable[Text],
        *,
        keep_mentions: bool = False,
        context: Text | None = None,
        on_progress: OnProgress | None = None,
    ) -> Iterator[Document]:
        """Tag texts lazily and in order. A `Document` keeps its id, meta, words and sentences.

        With `keep_mentions`, a document's own mentions are labelled and no others are sought.
        `context` is text that the reader of each has already seen.
        `on_progress` is called now and then with the document in hand and the offset reached.
        """
        if isinstance(texts, str):
            raise TypeError("pipe() takes several texts: call the tagger itself on one")
        seen = None if context is None else segment(_as_document(context))
        if self._pair:
            return self._pair.pipe(map(_as_document, texts), keep_mentions, seen)
        discourses = (
            Discourse(_as_document(text), keep_mentions=keep_mentions, context=seen)
            for text in texts
        )
        return self._annotate(discourses, on_progress)

    def _annotate(
        self, discourses: Iterable[Discourse], on_progress: OnProgress | None
    ) -> Iterator[Document]:
        packer = partial(Packer, self._lexicon, self._config.window)
        threads = self._settings["threads"] or usable_cpus()
        calibration = self._config.schemes[self.scheme]
        annotation = None
        for discourse, scored in score_all(discourses, self._network, packer, threads):
            annotation = annotation or Annotation(discourse.document, self._scheme, calibration)
            if scored:
                annotation.add(*scored)
                found, _, _, is_context = scored
                if on_progress and not is_context:
                    on_progress(discourse.document, found.window.tokens[-1].span[1])
            else:
                yield annotation.finish(self.model)
                annotation = None

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Tagger, **self._settings), (self._model,)

    def __repr__(self) -> str:
        return f"<Tagger {self.model}, {self.scheme}>"


def load(
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    *,
    scheme: str = DEFAULT_SCHEME,
    device: str = "cpu",
    threads: int | None = None,
    progress: bool = False,
) -> Tagger:
    """Load `fast`, `accurate` or a model folder. `progress` shows a bar if it must download."""
    return Tagger(model, scheme=scheme, device=device, threads=threads, progress=progress)


def tag(
    text: Text,
    *,
    model: str = DEFAULT_MODEL,
    scheme: str = DEFAULT_SCHEME,
    keep_mentions: bool = False,
    context: Text | None = None,
) -> Document:
    """Tag one text with a model that is loaded once and then kept."""
    return _kept(model, scheme)(text, keep_mentions=keep_mentions, context=context)


@cache
def _kept(model: str, scheme: str) -> Tagger:
    return load(model, scheme=scheme)


def _as_document(text: Text) -> Document:
    if not isinstance(text, str | Document):
        raise TypeError(f"a text is a str or a Document, not {type(text).__name__}")
    document = Document(text) if isinstance(text, str) else text
    check_length(document.text, document.id)
    return document
