"""The `evomind` command: its groups, and how errors become exit statuses."""

import io
import logging
import sys
from collections import Counter
from contextlib import nullcontext
from typing import Annotated, Any

import typer

from evomind.cli.commands import (
    baseball,
    fallout,
    figures,
    games,
    lab,
    listings,
    people,
    reproduce,
    strategies,
)
from evomind.cli.output import stdout_for_json_only
from evomind.core.errors import InputError
from evomind.core.exits import allow_quick_exit

EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130

_HELP_OPTIONS = ["-h", "--help"]

app = typer.Typer(
    help="Genetic algorithms on code-breaking games and on problems of your own.\n\n"
    "Example: evomind bench --solver ga --solver knuth --runs 1000",
    no_args_is_help=True,
    rich_markup_mode=None,  # plain help needs no Rich, and so is instant
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": _HELP_OPTIONS, "max_content_width": 100},
)
for group in (games, listings, lab, figures, reproduce, strategies, people):
    app.add_typer(group.app)
app.add_typer(baseball.app, name="baseball")
app.add_typer(fallout.app, name="fallout")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"evomind {version('evomind')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    pass


class _Notices(logging.Handler):
    """Prints the library's log on whatever stderr is now, which a progress bar may have wrapped."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def _overridden(words: list[str]) -> list[str]:
    """The options that are given again although they hold one value."""
    if not (repeated := [w for w, count in Counter(words).items() if count > 1 and w[:2] == "--"]):
        return []
    command: Any = typer.main.get_command(app)
    for word in words:
        command = getattr(command, "commands", {}).get(word, command)
    single = [each for each in command.params if not (each.multiple or each.default is False)]
    return [option for option in repeated if any(option in each.opts for each in single)]


def main(arguments: list[str] | None = None) -> None:
    """Run one command and exit with its status."""
    if arguments is None:  # otherwise the process is a caller's
        allow_quick_exit()
    log = logging.getLogger("evomind")
    log.handlers = [_Notices()]
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    words = [word.partition("=")[0] for word in arguments or sys.argv[1:]]
    options = set(words)
    for option in _overridden(words):
        log.warning("This command takes one %s, so only the last one counts.", option)
    prints_json = "--json" in options and options.isdisjoint(_HELP_OPTIONS)
    try:
        with stdout_for_json_only() if prints_json else nullcontext():
            app(arguments, prog_name="evomind")
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(EXIT_BAD_INPUT)
    except (KeyboardInterrupt, SystemExit) as stop:
        if getattr(stop, "code", EXIT_INTERRUPTED) != EXIT_INTERRUPTED:
            raise
        if "--out" in options:
            print("Interrupted. The same command resumes.", file=sys.stderr)
        sys.exit(EXIT_INTERRUPTED)
