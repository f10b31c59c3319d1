"""Print, without letting a reader who has gone away stop the work."""

import os
import sys
import textwrap

import click

from reportgen.shell import readable

_WIDTH = 110


def say(text: str, err: bool = False) -> None:
    """Print a line on standard output, or with `err` on standard error."""
    try:
        click.echo(readable(text), err=err)
    except OSError as error:
        # Later lines, and Python's last flush, would fail too.
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, (sys.stderr if err else sys.stdout).fileno())
        os.close(nowhere)
        if not err and not isinstance(error, BrokenPipeError):
            say(f"Warning: Nothing more can be printed on standard output: {error.strerror}.", err=True)


def say_wrapped(text: str, indent: str) -> None:
    """Wrap for a terminal. In a pipe or a log, one line per fact is easier to search."""
    if sys.stdout.isatty():
        text = f"\n{indent}  ".join(textwrap.wrap(text, _WIDTH - len(indent), break_on_hyphens=False))
    say(indent + text)
