"""Score the windows of many documents: the encoder works ahead, on other threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

from infostatus.inference.decode import Given
from infostatus.inference.discourse import Discourse
from infostatus.inference.memory import Memory
from infostatus.inference.scores import Candidates, Network, Scores, find_candidates, score
from infostatus.inference.windows import Packer, Window

Scored = tuple[Candidates, Scores, Given | None, bool]
"""The arguments of `Annotation.add`."""

_Batch = list[tuple[Window, Given | None, bool]]


@dataclass(frozen=True)
class _Job:
    """Some windows of a discourse; none marks its end."""

    discourse: Discourse
    batch: _Batch
    found: Future[list[Candidates | None]] | None


def score_all(
    discourses: Iterable[Discourse], network: Network, packer: Callable[[], Packer], threads: int
) -> Iterator[tuple[Discourse, Scored | None]]:
    """Each discourse's scored windows in order, and then None.

    A batch never mixes documents, so that a document's labels do not depend on its neighbours.
    """
    with ThreadPoolExecutor(threads) as pool:

        def jobs() -> Iterator[_Job]:
            for discourse in discourses:
                windows = discourse.windows(packer())
                while batch := list(islice(windows, network.batch_size)):
                    inputs = [w for w, _, _ in batch], [given or () for _, given, _ in batch]
                    yield _Job(discourse, batch, pool.submit(find_candidates, network, *inputs))
                yield _Job(discourse, [], None)

        memory = Memory()
        # One thread means one core: the encoder then waits for the rest.
        for job in _ahead(jobs(), 4 * threads if threads > 1 else 0):
            if job.found is None:
                yield job.discourse, None
                memory = Memory()
                continue
            for (_, given, is_context), found in zip(job.batch, job.found.result(), strict=True):
                if found:
                    yield job.discourse, (found, score(network, memory, found), given, is_context)


def _ahead(jobs: Iterator[_Job], count: int) -> Iterator[_Job]:
    """Start some jobs early. If the source fails, those before the failure still come out."""
    waiting: deque[_Job] = deque()
    try:
        for job in jobs:
            waiting.append(job)
            if len(waiting) > count:
                yield waiting.popleft()
    except Exception:
        yield from waiting
        raise
    yield from waiting
