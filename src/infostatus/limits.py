"""The sizes past which input is refused. Each is far above what real texts need."""

from infostatus.errors import InputError

MAX_CHARACTERS = 20_000_000
MAX_GIVEN_MENTIONS = 1_000  # In one window, where each is compared with every other.
MAX_BYTES = 500_000_000
"""What is held in memory at once, unpacked: a file that is not streamed, a line, an archive."""
MAX_DEPTH = 100
"""Of JSON, and of Markdown's lists and quotations."""
MAX_HTML_DEPTH = 5_000
"""Old pages leave many elements unclosed, each of which is one more level."""
MAX_SPANS = 500_000
"""Of one sentence, for the paper's models, which run the encoder once for each."""
MAX_VIEW_DEPTH = 400  # Overlapping mentions in the HTML view: browsers nest 512 elements.


def check_length(text: str, source: str | None = None) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"the document has {len(text):,} characters, over the limit of {MAX_CHARACTERS:,}: "
            "split it",
            source,
        )


def check_size(size: int, what: str, source: str | None = None) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} is over the limit of {MAX_BYTES:,} bytes: split it", source)


def too_deep(what: str, limit: int) -> InputError:
    return InputError(f"{what} is nested deeper than the limit of {limit:,} levels")
