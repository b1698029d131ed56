"""Commands that keep a matter safe."""

from typing import Annotated

import typer

from review_assist.cli.common import MatterPath, open_matter, print_table, progress_bar, say
from review_assist.errors import ReviewAssistError

commands = typer.Typer()

_MOST_FAULTS_SHOWN = 50


@commands.command()
def check(matter_path: MatterPath) -> None:
    """Verify the database, natives, index and audit trail.

    Example: review-assist check Acme.matter
    """
    from review_assist.matter.checking import summary

    with open_matter(matter_path) as matter, progress_bar() as progress:
        faults = matter.check(progress=progress)
    for fault in faults[:_MOST_FAULTS_SHOWN]:
        say(fault)
    if faults:
        raise ReviewAssistError(summary(faults))
    say(summary(faults))


@commands.command()
def backup(
    matter_path: MatterPath,
    list_only: Annotated[bool, typer.Option("--list", help="List the backups instead.")] = False,
) -> None:
    """Keep the matter as it is now, in its own folder. For another disk, use copy.

    Example: review-assist backup Acme.matter
    """
    from review_assist.matter.backups import backups_of

    if list_only:
        rows = [(each.name, f"{each.path.stat().st_size / 1e6:,.1f}") for each in backups_of(matter_path)]
        print_table(("Backup", "MB"), rows)
        return
    with open_matter(matter_path) as matter:
        say(f"Backed up to {matter.back_up().path}")


@commands.command()
def restore(
    matter_path: MatterPath,
    to: Annotated[str, typer.Argument(help="A new folder.")],
    name: Annotated[
        str | None,
        typer.Option("--backup", metavar="NAME", help="Its name, or how that starts, such as a date."),
    ] = None,
) -> None:
    """Make a new matter from a backup, by default the latest, and check it.

    Example: review-assist restore Acme.matter Restored.matter --backup 2027-01-04
    """
    from review_assist.matter import backups

    restored = backups.restore(matter_path, to, name)
    say(f"Restored {to} as it was on {restored.made_at:%Y-%m-%d at %H:%M} UTC.")
    check(to)
