"""The errors that are meant for users."""

CHECK_THE_DISK = "Check that the disk has room and can be written to."


class LoketError(Exception):
    """Says in one line what went wrong and what to do. Each edge (command line, web) shows it once."""


class ChangeRefused(LoketError):
    """Says why staff's change cannot be made: in English, and in `indonesian` for the site and the staff group."""

    def __init__(self, english: str, indonesian: str) -> None:
        super().__init__(english)
        self.indonesian = indonesian
