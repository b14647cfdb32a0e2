"""`infostatus tag`"""

import click

from infostatus.cli import models
from infostatus.cli.inputs import Inputs, read_options
from infostatus.formats import FORMATS
from infostatus.formats.source import ReadOptions
from infostatus.writing import write


@click.command("tag")
@click.argument("paths", metavar="[FILE|FOLDER|-]...", nargs=-1)
@click.option("-o", "--output", default="/dev/stdout")
@click.option("--format", type=click.Choice([f.name for f in FORMATS.values() if f.writable]))
@click.option("--keep-mentions", is_flag=True)
@models.model_option
@models.scheme_option
@models.device_option
@models.threads_option
@read_options
def command(
    paths: tuple[str, ...],
    output: str,
    format: str | None,
    keep_mentions: bool,
    model: str | None,
    scheme: str,
    device: str,
    threads: int | None,
    options: ReadOptions,
) -> None:
    """Find the mentions in texts and label them.

    \b
    Example:
      infostatus tag article.txt
    """
    inputs = Inputs(paths or ("-",), options)
    tagger = models.load_tagger(model, scheme, device, threads)
    write(tagger.pipe(inputs, keep_mentions=keep_mentions), output, format)
    if inputs.failed:
        raise SystemExit(1)
