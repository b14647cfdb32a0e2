"""`infostatus evaluate`"""

from functools import partial

import click

from infostatus.cli import models
from infostatus.cli.analysis import as_json, read_whole, seed_option, show
from infostatus.cli.inputs import read_options
from infostatus.formats.source import ReadOptions


@click.command("evaluate")
@click.argument("paths", metavar="GOLD...", nargs=-1, required=True)
@models.model_option
@click.option(
    "--predictions",
    metavar="FILE|FOLDER",
    multiple=True,
    help="Score these saved predictions, not a model. Can be repeated.",
)
@click.option(
    "--scheme",
    type=models.SCHEME_NAMES,
    help="[default: the predictions'; else isnotes if it can be had; else the gold's]",
)
@click.option("--format", type=click.Choice(["table", "json"]), default="table", show_default=True)
@click.option("--by", metavar="FIELD", help="Break the scores down by a field, such as genre.")
@seed_option
@models.device_option
@models.threads_option
@read_options
def command(
    paths: tuple[str, ...],
    model: str | None,
    predictions: tuple[str, ...],
    scheme: str | None,
    format: str,
    by: str | None,
    seed: int,
    device: str,
    threads: int | None,
    options: ReadOptions,
) -> None:
    """Score a model, or saved predictions, against annotated documents.

    A model is scored twice: end to end from the raw text, and on the gold mentions.

    \b
    Examples:
      infostatus evaluate gum/dev --scheme gum --by genre
      infostatus evaluate corrected.conllu --predictions tagged.jsonl --format json
    """
    if model and predictions:
        raise click.UsageError("give --model or --predictions, not both")
    from tqdm import tqdm

    from infostatus.evaluation import report
    from infostatus.stats import sources
    from infostatus.storage.config import Config
    from infostatus.storage.locate import DEFAULT_MODEL, find

    gold, guesses = read_whole(options, paths, predictions)
    if predictions:
        evaluation = report.evaluate(gold, guesses, scheme=scheme, by=by, seed=seed)
    else:
        known = [scheme] if scheme else list(Config.read(find(model or DEFAULT_MODEL)).schemes)
        scheme, labelled = sources.in_best_scheme(report.checked(gold, by), known)
        tagger = models.load_tagger(model, scheme, device, threads)
        progress = partial(tqdm, unit=" documents", disable=None, leave=False)
        evaluation = report.score_tagger(labelled, tagger, by, seed, progress)
    show(as_json(evaluation.to_json()) if format == "json" else f"{evaluation}\n")
