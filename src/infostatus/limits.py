"""The sizes past which input is refused. Each is far above what real texts need."""

from infostatus.errors import InputError

MAX_CHARACTERS = 20_000_000


def check_length(text: str, source: str | None = None) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"the document has {len(text):,} characters, over the limit of {MAX_CHARACTERS:,}: "
            "split it",
            source,
        )
