"""Commands that open the window."""

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from review_assist.cli.common import open_matter, progress_bar, say
from review_assist.cli.learning import print_explanation
from review_assist.errors import ReviewAssistError, SignInError

if TYPE_CHECKING:
    from review_assist.matter.location import Location

commands = typer.Typer()

OptionalMatter = Annotated[str | None, typer.Argument(metavar="[MATTER]", help="A folder, or an address.")]
_DEMO_DOCUMENTS_SHOWN = 3


@commands.command()
def demo(
    matter_path: OptionalMatter = None,
    no_window: Annotated[bool, typer.Option("--no-window", help="Print the top rationales instead.")] = False,
) -> None:
    """Build a fictional matter, train on it, and open it.

    Example: review-assist demo
    """
    from review_assist.matter.demo import SYNTHETIC_NOTICE, build_demo

    with progress_bar() as progress:
        path = build_demo(matter_path, progress=progress)
    if not no_window and _has_screen():
        _show(path)
        return
    with open_matter(path) as matter:
        say(f"{matter.name}, in {path}\n{SYNTHETIC_NOTICE}\n{matter.documents.reconcile()}.")
        for issue in matter.issues.all():
            say(f"\n{issue.name}: the likeliest documents that nobody has coded")
            ranked = (matter.documents[number] for number, _ in matter.models.ranking(issue.name))
            unread = (
                d for d in ranked if not d.duplicate_of and not matter.coding.of(d.control_number).decisions
            )
            for _, document in zip(range(_DEMO_DOCUMENTS_SHOWN), unread, strict=False):
                say(f"\n{document.control_number}  {document.title}")
                if explanation := matter.explain(document.control_number, issue.name):
                    print_explanation(explanation)


@commands.command("open")
def open_window(matter_path: OptionalMatter = None) -> None:
    """Open the window.

    Example: review-assist open Acme.matter
    """
    from review_assist.matter.location import locate

    location = locate(matter_path) if matter_path else None
    if location:  # a wrong path is better told here than in a dialog; the window can ask for a password
        with suppress(SignInError), open_matter(location) as matter:
            location = matter.path
    if not _has_screen():
        raise ReviewAssistError("There is no screen to open a window on; run this from a desktop.")
    _show(location)


def _has_screen() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _show(path: "Location | None") -> None:
    from importlib.metadata import entry_points

    raise typer.Exit(entry_points(group="review_assist.window")["qt"].load()(path))
