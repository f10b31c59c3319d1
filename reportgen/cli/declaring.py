"""Give click the options that `reportgen.options` declares, and show errors without tracebacks."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

from reportgen.cli.terminal import say
from reportgen.errors import UsageError, message_of
from reportgen.options import DECLARED, EVERY_COLUMN, checked, flag
from reportgen.shell import readable

Function = TypeVar("Function", bound=Callable[..., Any])

_FAILED = 1
# As shells report a command that Ctrl-C ended.
_INTERRUPTED = 130

plugins_dir = click.option("--plugins-dir", multiple=True, metavar="DIR", help="Also load the plugins in this folder.")


def declared(*purposes: str) -> Callable[[Function], Function]:
    """Add the options with these purposes or names. Those not given arrive as None, so a plugin's defaults hold."""

    def decorate(function: Function) -> Function:
        for name, each in reversed(DECLARED.items()):
            if each.purpose in purposes or name in purposes:
                function = _click_option(name)(function)
        return function

    return decorate


def _click_option(name: str) -> Callable[[Function], Function]:
    each = DECLARED[name]
    if not each.metavar:
        return click.option(f"{flag(name)}/{flag('no_' + name)}", name, help=each.help, default=None)
    settings: dict[str, Any] = {"metavar": each.metavar, "multiple": each.repeats, "nargs": 2 if each.takes_two else 1}
    if name == "log":
        settings |= {"is_flag": False, "flag_value": EVERY_COLUMN}
    return click.option(flag(name), name, help=each.help, **settings)


def given_options(values: Mapping[str, Any]) -> dict[str, Any]:
    return checked({name: value for name, value in values.items() if value != ()})


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the options under their purposes."""
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for each in self.get_params(ctx):
            if isinstance(each, click.Option) and (record := each.get_help_record(ctx)):
                purpose = DECLARED[each.name].purpose if each.name in DECLARED else "Options"
                sections.setdefault(purpose, []).append(record)
        for purpose, records in sections.items():
            with formatter.section(purpose):
                formatter.write_dl(records)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise click.UsageError(readable(str(error)), ctx) from error
        except KeyboardInterrupt:
            say("\nInterrupted. No file was left half-written.", err=True)
            ctx.exit(_INTERRUPTED)
        except SystemExit:
            raise
        # A panic in Polars is no Exception.
        except BaseException as error:
            say(f"Error: {message_of(error)}", err=True)
            ctx.exit(_FAILED)


class Group(click.Group):
    command_class = Command
