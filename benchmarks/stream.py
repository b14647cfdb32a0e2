"""The command's memory as it works through many JSONL documents."""

import subprocess
from contextlib import suppress
from itertools import cycle, islice
from time import perf_counter

import psutil

from benchmarks.plan import Plan, RunError, as_jsonl
from benchmarks.report import Section, Target, number, table
from benchmarks.timing import MEGABYTE, failure, tag_command

_WORDS = 2  # What leaks by the document leaks from short ones too, and they are quick.
_SAMPLES, _PARTS = 1_000, 10


def measure(plan: Plan) -> Section:
    count = plan.sizes.documents
    words = cycle(plan.books[-1].texts[0].split())
    texts = (" ".join(islice(words, _WORDS)) for _ in range(count))
    command = tag_command(plan.save("stream.jsonl", as_jsonl(texts)), "--format", "jsonl")
    start = perf_counter()
    peaks = _watch(plan, command, count)
    seconds = perf_counter() - start

    header = ["documents", *(f"{count * (part + 1) // _PARTS:,}" for part in range(_PARTS))]
    note = (
        f"One command reads and writes {count:,} JSONL documents of {_WORDS} words, at "
        f"{number(count / seconds)} a second. Its highest memory in each tenth of the run:"
    )
    name = f"memory over {count:,} documents, last tenth against first"
    target = Target(name, peaks[-1] / peaks[0], most=1.1)
    return Section("Many documents", [note, table(header, [["MB", *peaks]])], [target])


def _watch(plan: Plan, command: list[str], count: int) -> list[float]:
    """Resident megabytes, sampled as the results come out."""
    peaks, done, log = [0.0] * _PARTS, 0, plan.folder / "stream.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as process,
    ):
        assert process.stdout
        watched = psutil.Process(process.pid)
        for done, _ in enumerate(process.stdout, 1):
            if done % max(1, count // _SAMPLES) == 0 and done <= count:
                part = (done - 1) * _PARTS // count
                with suppress(psutil.NoSuchProcess):
                    peaks[part] = max(peaks[part], watched.memory_info().rss / MEGABYTE)
    if process.returncode:
        raise failure(process.returncode, log.read_text())
    if done != count:
        raise RunError(f"{count:,} documents went in, and {done:,} came out")
    if not all(peaks):
        raise RunError("the command ended before its memory could be read")
    return peaks
