"""Print, without letting a reader who has gone away stop the work."""

import os
import sys

import click

from reportgen.shell import readable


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
