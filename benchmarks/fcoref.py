"""F-coref, in a process of its own: it needs an older transformers than training does."""

import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from benchmarks.timing import failure

_PART_WORDS = 400
_LONGEST_WORDS = 2_000


class FCoref:
    def __init__(self, python: Path, threads: int, folder: Path) -> None:
        worker = Path(__file__).with_name("fcoref_worker.py")
        limits = dict.fromkeys(["OMP_NUM_THREADS", "RAYON_NUM_THREADS"], str(threads))
        self._log = folder / "fcoref.log"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [python.absolute(), "-I", worker, folder / "fcoref"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=os.environ | limits,
                text=True,
            )
        self.description = (
            f"{self._answer()} A text of over {_LONGEST_WORDS:,} words is given to it in parts of "
            f"{_PART_WORDS}, since its memory grows with the square of a text's length."
        )

    def time(self, texts: list[str]) -> float:
        parts = [part for text in texts for part in _parts(text)]
        with suppress(BrokenPipeError):  # The missing answer says why.
            print(json.dumps(parts), file=self._process.stdin, flush=True)
        return float(self._answer())

    def _answer(self) -> Any:
        assert self._process.stdout
        if line := self._process.stdout.readline():
            return json.loads(line)
        raise failure(self._process.wait(), self._log.read_text())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()


def _parts(text: str) -> list[str]:
    """Unwrapped too: F-coref would spend a word piece on each line break."""
    words = text.split()
    size = _PART_WORDS if len(words) > _LONGEST_WORDS else len(words)
    return [" ".join(words[start : start + size]) for start in range(0, len(words), size)]
