"""The options that choose a model and say how it runs, for every command that needs one."""

import sys
from typing import TYPE_CHECKING

import click

from infostatus.schemes import DEFAULT_SCHEME, SCHEMES

if TYPE_CHECKING:
    from infostatus.tagger import Tagger

SCHEME_NAMES = click.Choice(list(SCHEMES))

model_option = click.option(
    "--model", metavar="fast|accurate|FOLDER", help="The model to tag with.  [default: fast]"
)
"""Passes None when it is not given, so that a command can tell."""

scheme_option = click.option(
    "--scheme",
    type=SCHEME_NAMES,
    default=DEFAULT_SCHEME,
    show_default=True,
    help="The set of labels.",
)
device_option = click.option(
    "--device",
    metavar="cpu|cuda|cuda:N",
    default="cpu",
    show_default=True,
    help="Where the encoder runs.",
)
threads_option = click.option(
    "--threads",
    metavar="N",
    type=click.IntRange(min=1),
    help="Threads in each process.  [default: all usable CPUs]",
)
jobs_option = click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(min=1),
    default=1,
    help="Processes that share the work and the CPUs.  [default: 1]",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Work on the Dask cluster at this address."
)


def load_tagger(
    model: str | None, scheme: str, device: str = "cpu", threads: int | None = None
) -> "Tagger":
    """The tagger that these options name. A first download shows its bar on a terminal."""
    from infostatus.storage.locate import DEFAULT_MODEL
    from infostatus.tagger import Tagger

    return Tagger(
        model or DEFAULT_MODEL,
        scheme=scheme,
        device=device,
        threads=threads,
        progress=sys.stderr.isatty(),
    )
