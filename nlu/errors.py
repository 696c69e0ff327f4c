"""Errors that are meant for the person who runs Loket."""


class ModelError(Exception):
    """A model could not be fetched, built or loaded. The message is one line that says what to do."""


def first_line(error: BaseException) -> str:
    """Shortens a library's error to fit inside a one-line message."""
    return (str(error).strip() or type(error).__name__).splitlines()[0][:160].rstrip(". ")
