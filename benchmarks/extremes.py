"""Texts with no sentence ends, or no word ends."""

import random
import re
import string
from functools import partial
from itertools import cycle, islice

from benchmarks.plan import Plan
from benchmarks.report import Section, Target, table
from benchmarks.timing import launch, medians, tag_command, time_pipe

_HEADER = ("text", "a quarter of it, s", "all of it, s", "the command, s", "peak MB")
_BASE64 = string.ascii_letters + string.digits + "+/"


def measure(plan: Plan) -> Section:
    count, size = plan.sizes.unpunctuated_words, plan.sizes.token_bytes
    words = re.findall(r"[^\W_]+", plan.books[-1].texts[0].lower())
    cases = {
        f"{count:,} words with no punctuation": (" ".join(islice(cycle(words), count)), 1),
        f"a token of {size:,} letters": (_token(string.ascii_lowercase, size), plan.sizes.rounds),
        f"a token of {size:,} bytes of base64": (_token(_BASE64, size), plan.sizes.rounds),
    }
    rows, targets = [], []
    for name, (text, rounds) in cases.items():
        trials = {part: partial(time_pipe, plan, [text[: len(text) // part]]) for part in (4, 1)}
        seconds = medians(trials, rounds)
        usage = launch(tag_command(plan.save("extreme.txt", text)))
        rows.append((name, seconds[4], seconds[1], *usage))
        # Linear growth gives 4, and quadratic 16.
        targets += [
            Target(f"{name}: time against a quarter of it", seconds[1] / seconds[4], most=5),
            Target(f"{name}: peak memory", usage.megabytes, "MB", most=1_000),
        ]
    return Section("Extreme texts", [table(_HEADER, rows)], targets)


def _token(alphabet: str, size: int) -> str:
    return "".join(random.Random(0).choices(alphabet, k=size))
