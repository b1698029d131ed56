"""The commands, gathered from a module per subject. Those modules import the library only when run."""

from typing import Annotated

import typer

from review_assist.cli import (
    coding,
    documents,
    learning,
    loading,
    quality,
    queue,
    reports,
    reviewing,
    safekeeping,
    search,
    team,
    validation,
    window,
)
from review_assist.cli.common import print_table, say

app = typer.Typer(
    help="Legal document review that learns what is responsive, and shows why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_REVIEW = window, loading, documents, search, reviewing, coding, learning, queue
for subject in (*_REVIEW, quality, validation, reports, team, safekeeping):
    app.add_typer(subject.commands)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        say(f"Review Assist {version('review-assist')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


@app.command()
def plugins() -> None:
    """List the plugins, and fail if any is broken.

    Example: review-assist plugins
    """
    from review_assist.plugins import GROUPS, load_plugins, reported

    rows = [(group.rpartition(".")[2], name) for group in GROUPS for name in load_plugins(group)]
    print_table(("Kind", "Plugin"), rows)
    raise typer.Exit(bool(reported()))
