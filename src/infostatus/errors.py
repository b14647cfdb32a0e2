"""The errors that users are meant to read: one line, with the place and the cause."""


class InfostatusError(Exception):
    """Anything that the user can put right."""


class InputError(InfostatusError, ValueError):
    """A file or a document that cannot be used."""

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause, self.source, self.line = cause, source, line

    def __str__(self) -> str:
        place = [self.source, self.line and f"line {self.line}"]
        return ": ".join(" ".join(part.splitlines()) for part in [*place, self.cause] if part)

    def at(self, source: str | None = None, line: int | None = None) -> "InputError":
        """The same error, with the parts of its place that it did not know yet."""
        return InputError(self.cause, self.source or source, self.line or line)


class ModelError(InfostatusError):
    """A model that cannot be found, read or run as asked."""


class MissingExtraError(InfostatusError, ImportError):
    """A feature whose libraries are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the extra '{extra}': "
            f"in a checkout of infostatus, run pip install '.[{extra}]'"
        )
