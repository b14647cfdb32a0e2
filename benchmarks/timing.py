"""Clocks for calls and for whole processes."""

import gc
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple, TypeVar

import infostatus
from benchmarks.plan import SENTENCE, Plan, RunError

Key = TypeVar("Key")
Trial = Callable[[], float]
"""Does some work once, and returns the seconds that count."""

MEGABYTE = 1_000_000


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident memory."""


def timed(work: Callable[[], object]) -> float:
    gc.collect()
    start = perf_counter()
    work()
    return perf_counter() - start


def drain(items: Iterable[object]) -> None:
    deque(items, maxlen=0)


def medians(trials: Mapping[Key, Trial], rounds: int) -> dict[Key, float]:
    """The trials take turns, so that a slow spell of the machine falls on them all."""
    times = [{key: trial() for key, trial in trials.items()} for _ in range(rounds)]
    return {key: median(one[key] for one in times) for key in trials}


def time_pipe(plan: Plan, texts: list[str], model: str = "fast") -> float:
    """With a model that is loaded and has run, but has none of these words in its cache."""
    tagger = infostatus.load(model, threads=plan.threads)
    tagger(SENTENCE)
    return timed(lambda: drain(tagger.pipe(texts)))


def tag_command(path: Path, *options: str) -> list[str]:
    return [sys.executable, "-m", "infostatus", "tag", str(path), *options]


def launch(command: list[str]) -> Usage:
    """A whole process, from start to exit, with its output thrown away."""
    launcher = [sys.executable, "-I", "-S", str(Path(__file__).with_name("launch.py"))]
    result = subprocess.run([*launcher, *command], capture_output=True, text=True, check=False)
    if result.returncode:
        raise failure(result.returncode, result.stderr)
    seconds, peak = map(float, result.stdout.split())
    return Usage(seconds, peak / MEGABYTE)


def failure(status: int, errors: str) -> RunError:
    last_line = errors.strip().rpartition("\n")[2]
    return RunError(f"a process ended with status {status}: {last_line}")
