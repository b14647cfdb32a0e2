"""From a new process to the result for one sentence."""

import sys
from functools import partial

from benchmarks.plan import SENTENCE, Plan
from benchmarks.report import Section, Target, bundled, table
from benchmarks.timing import Trial, launch, medians, tag_command

_IMPORTS, _COMMAND, _PYTHON = "`import onnxruntime, tokenizers`", "the command", "`infostatus.tag`"


def measure(plan: Plan) -> Section:
    trials = {
        _IMPORTS: partial(_seconds, [sys.executable, "-c", _IMPORTS.strip("`")]),
        _COMMAND: one_sentence(plan),
        _PYTHON: partial(
            _seconds, [sys.executable, "-c", f"import infostatus; infostatus.tag({SENTENCE!r})"]
        ),
    }
    if "accurate" in bundled():
        trials["the command, `--model accurate`"] = one_sentence(plan, "--model", "accurate")
    medians(trials, 1)  # Fills the disk cache, and downloads what a first use needs.
    seconds = medians(trials, plan.sizes.starts)
    ratios = {name: value / seconds[_IMPORTS] for name, value in seconds.items()}
    rows = [(name, seconds[name], ratios[name]) for name in trials]
    targets = [
        Target(f"one sentence through {name}, against the imports", ratios[name], most=3)
        for name in (_COMMAND, _PYTHON)
    ]
    return Section("Start-up", [table(["a new process", "seconds", "ratio"], rows)], targets)


def one_sentence(plan: Plan, *options: str) -> Trial:
    return partial(_seconds, tag_command(plan.save("sentence.txt", SENTENCE), *options))


def _seconds(command: list[str]) -> float:
    return launch(command).seconds
