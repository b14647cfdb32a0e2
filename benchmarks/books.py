"""The whole command on each book: its time against the floor, and its peak memory."""

from statistics import median
from typing import NamedTuple

from benchmarks.floor import Encoder
from benchmarks.plan import Plan, Workload
from benchmarks.report import Section, Target, table
from benchmarks.startup import one_sentence
from benchmarks.timing import launch, tag_command

_HEADER = (
    "book", "words", "command, s", "bare encoder, s", "ratio", "µs a word, less start-up",
    "peak MB",
)  # fmt: skip


class _Row(NamedTuple):
    name: str
    words: int
    seconds: float
    floor: float
    ratio: float
    microseconds: float
    megabytes: float


def measure(plan: Plan) -> Section:
    encoder = Encoder("fast", plan.threads)
    start = median(one_sentence(plan)() for _ in range(plan.sizes.starts))
    rows = [_row(plan, encoder, book, start) for book in plan.books]
    first, last = rows[0], rows[-1]
    targets = [
        Target(
            f"the command against the bare encoder, {last.words:,} words", last.ratio, most=1.25
        ),
        Target(f"peak memory, {last.words:,} words", last.megabytes, "MB", most=600),
    ]
    if first is not last:
        name = f"time per word, {last.words:,} words against {first.words:,}"
        targets.append(Target(name, last.microseconds / first.microseconds, most=1.2))
    return Section("Books", [table(_HEADER, rows)], targets)


def _row(plan: Plan, encoder: Encoder, book: Workload, start: float) -> _Row:
    command, windows = tag_command(plan.save("book.txt", *book.texts)), encoder.windows(book.texts)
    usages, floors = zip(
        *((launch(command), encoder.time(windows)) for _ in range(plan.sizes.rounds)), strict=True
    )
    seconds, floor = median(usage.seconds for usage in usages), median(floors)
    # Start-up would make the short book's words look dear, and so hide any growth.
    per_word = 1e6 * (seconds - start) / book.words
    peak = max(usage.megabytes for usage in usages)
    return _Row(book.name, book.words, seconds, floor, seconds / floor, per_word, peak)
