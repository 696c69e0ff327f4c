"""The one error that is meant for users."""


class LoketError(Exception):
    """Says in one line what went wrong and what to do. Each edge (command line, web) shows it once."""
