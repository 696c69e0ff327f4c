"""Runs a parser in a process of its own, under a cap on memory and time.

A workbook of two cells can ask its parser for 500 GB, and native parsers abort instead of raising. In the
server's process that would take the bot down.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from knowledge_base.formats import limits
from knowledge_base.formats.notices import Kind, Place, Refused

Given = TypeVar("Given")
Result = TypeVar("Result")

_DAMAGED = 3  # the child's exit code
_LIBXML_NO_MEMORY = 2  # which lxml reports as a syntax error


def capped(parser: Callable[[Given], Result], given: Given, place: Place, *, memory: int = 0) -> Result:
    """Calls `parser(given)` in a capped process.

    Any failure of it comes back as a refusal of `place`. The parser must be a function at the top of its module, so
    that the child can import it.
    """
    memory = memory or limits.READER_BYTES
    too_costly = place.refusal(Kind.TOO_COSTLY, megabytes=memory // limits.MEGABYTE, seconds=limits.READER_SECONDS)
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", f"import {__name__} as child; child.serve()"],
            input=pickle.dumps((parser, given, memory)),
            capture_output=True,
            timeout=limits.READER_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise too_costly from None
    if child.returncode == _DAMAGED:
        raise place.refusal(Kind.DAMAGED) from RuntimeError(child.stderr.decode(errors="replace"))
    if child.returncode:
        raise too_costly from RuntimeError(child.stderr.decode(errors="replace"))
    outcome: Result | Refused = pickle.loads(child.stdout)
    if isinstance(outcome, Refused):
        raise outcome
    return outcome


def serve() -> None:
    """Runs in the child: reads the job from standard input, and writes its result or refusal to standard output."""
    parser, given, cap = pickle.load(sys.stdin.buffer)
    if sys.platform != "win32":
        import resource

        with suppress(ValueError):  # macOS refuses, and so does a host whose own limit is lower
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    try:
        outcome = parser(given)
    except Refused as refusal:
        outcome = refusal
    except MemoryError:
        raise
    except BaseException as error:  # parsers of damaged files raise anything, Rust's panics included
        if isinstance(error, SyntaxError) and getattr(error, "code", None) == _LIBXML_NO_MEMORY:
            raise
        print(repr(error), file=sys.stderr)
        sys.exit(_DAMAGED)
    pickle.dump(outcome, sys.stdout.buffer)
