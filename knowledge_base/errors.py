"""The one error that is meant for users."""

CHECK_THE_DISK = "Check that the disk has room and can be written to."


class LoketError(Exception):
    """Says in one line what went wrong and what to do. Each edge (command line, web) shows it once."""
