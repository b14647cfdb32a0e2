"""Each reader and writer, with no model."""

from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import infostatus
from benchmarks.plan import Plan, RunError, Workload
from benchmarks.report import Section, table
from benchmarks.samples import FILE_EACH, FILE_FOR_ALL
from benchmarks.timing import Trial, medians, timed
from infostatus import Document
from infostatus.formats import FORMATS, Format

_MOST_FILES = 50  # Making a Word or PDF file takes longer than reading it.


def measure(plan: Plan) -> Section:
    tagger = infostatus.load(threads=plan.threads)
    speeds: dict[str, list[float]] = {}
    for whole in plan.workloads:
        workload = Workload(whole.name, whole.texts[:_MOST_FILES])
        texts = (Document(text, f"text-{number}") for number, text in enumerate(workload.texts))
        trials = _trials(plan, list(tagger.pipe(texts)))
        if not speeds:
            medians(trials, 1)  # A format's first use imports its libraries.
        for name, seconds in medians(trials, plan.sizes.rounds).items():
            speeds.setdefault(name, []).append(workload.words / seconds / 1000)
    header = ["", *(workload.name for workload in plan.workloads)]
    rows = [(name, *values) for name, values in speeds.items()]
    note = f"Thousands of words a second, on at most {_MOST_FILES} texts of each kind."
    return Section("Readers and writers", [note, table(header, rows)])


def _trials(plan: Plan, documents: list[Document]) -> dict[str, Trial]:
    readers: dict[str, Trial] = {}
    writers: dict[str, Trial] = {}
    for name, format in FORMATS.items():
        if format.readable:
            readers[f"read `{name}`"] = partial(_read, _sample(plan, format, documents), documents)
        if format.writable:
            write = partial(_write, format, documents, Path(mkdtemp(dir=plan.folder)))
            writers[f"write `{name}`"] = partial(timed, write)
    return readers | writers


def _sample(plan: Plan, format: Format, documents: list[Document]) -> Path:
    """A folder that holds the documents in this format."""
    folder, extension = Path(mkdtemp(dir=plan.folder)), format.extensions[0]
    if format.name in FILE_EACH:
        for document in documents:
            FILE_EACH[format.name](document, folder / f"{document.id}{extension}")
    elif format.name in FILE_FOR_ALL:
        FILE_FOR_ALL[format.name](documents, folder / f"all{extension}")
    else:
        _write(format, documents, folder)
    return folder


def _write(format: Format, documents: list[Document], folder: Path) -> None:
    for group in [documents] if format.holds_many else [[document] for document in documents]:
        infostatus.write(group, folder / f"{group[0].id}{format.extensions[0]}")


def _read(folder: Path, expected: list[Document]) -> float:
    found: list[Document] = []
    seconds = timed(lambda: found.extend(infostatus.read(folder)))
    if len(found) != len(expected):
        name = min(folder.iterdir()).name
        raise RunError(f"{name}: {len(expected)} documents were written, and {len(found)} read")
    return seconds
