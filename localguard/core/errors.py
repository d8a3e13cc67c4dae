"""Failures whose message is meant for the person who can fix them."""


class LocalGuardError(Exception):
    """Something that the user can put right. The message says what."""


class BadInputError(LocalGuardError):
    """A file or request that cannot be read. `code` lets an interface say why in its own language."""

    def __init__(self, message: str, code: str = "bad_input") -> None:
        super().__init__(message)
        self.code = code


class LimitError(BadInputError):
    """Input past one of the documented limits."""


class StoreError(LocalGuardError):
    """The viewer's data cannot be read or written."""


class ModelError(LocalGuardError):
    """A model's files are missing or damaged."""
