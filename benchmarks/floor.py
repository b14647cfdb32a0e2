"""The floor: a model's int8 encoder alone, on inputs that are ready beforehand."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from benchmarks.timing import drain, timed
from infostatus import Document
from infostatus.inference.arrays import Ints
from infostatus.inference.lexicon import Lexicon
from infostatus.inference.runtime import open_session
from infostatus.inference.scores import batch
from infostatus.inference.windows import Packer
from infostatus.storage.config import TOKENIZER, Config
from infostatus.storage.locate import find, with_weights
from infostatus.text.segment import Segmenter

Feed = dict[str, Ints]


class Encoder:
    def __init__(self, model: str, threads: int) -> None:
        self.config = Config.read(find(model))
        folder = with_weights(find(model), self.config)
        self.lexicon = Lexicon.read(folder / TOKENIZER)
        self._session, self._threads = open_session(folder / "encoder.onnx"), threads

    def windows(self, texts: list[str]) -> list[Feed]:
        """Just what a tagger gives the encoder for these texts."""
        return [
            batch([window])
            for text in texts
            for window in Packer(self.lexicon, self.config.window).windows(
                Segmenter(Document(text))
            )
        ]

    def time(self, feeds: Sequence[Feed]) -> float:
        """Each thread runs one feed at a time, and so never waits for another thread."""
        waiting: SimpleQueue[Feed | None] = SimpleQueue()
        longest_first = sorted(feeds, key=lambda feed: -feed["pieces"].size)
        for feed in [*longest_first, *[None] * self._threads]:
            waiting.put(feed)

        def work(_: int) -> None:
            while feed := waiting.get():
                self._session.run(None, feed)

        self._session.run(None, longest_first[0])  # The first run allocates.
        with ThreadPoolExecutor(self._threads) as pool:
            return timed(lambda: drain(pool.map(work, range(self._threads))))


def count_pieces(feeds: Sequence[Feed]) -> int:
    return sum(feed["pieces"].size for feed in feeds)
