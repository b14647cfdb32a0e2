"""The `infostatus` command. Each subcommand is a module here, imported only when it is run."""

from importlib import import_module

import click

from infostatus.errors import InfostatusError

COMMANDS = ("tag", "convert", "stats", "evaluate", "compare", "train", "experiment")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InfostatusError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="infostatus")
def main() -> None:
    """Find the mentions in English text, and say whether each is old, mediated or new.

    \b
    Example:
      infostatus tag article.txt
    """
