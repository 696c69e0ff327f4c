"""The name that the history gives to changes which no account made."""

COMMAND_LINE = "command line"
