"""Commands that write results, reports and volumes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from review_assist.cli.common import IssueName, MatterPath, Overwrite, open_matter, progress_bar, say
from review_assist.cli.learning import MethodName

if TYPE_CHECKING:
    from review_assist import Matter

commands = typer.Typer()

Query = Annotated[
    str | None, typer.Option("--search", metavar="QUERY", help="Only the documents that match.")
]
Saved = Annotated[str | None, typer.Option("--saved", metavar="NAME", help="Only those of a saved search.")]
Numbers = Annotated[
    str | None, typer.Option("--documents", metavar="A,B,…", help="Only those with these control numbers.")
]
IncludePrivileged = Annotated[
    bool, typer.Option("--include-privileged", help="Keep the text that would be withheld for privilege.")
]
SheetPath = Annotated[Path, typer.Argument(help="The file to write: .xlsx, .csv or .dat.")]


def _chosen(
    matter: "Matter", issue: str, query: str | None, saved: str | None, numbers: str | None
) -> set[int] | None:
    """The documents that meet every option that was given; None if none was."""
    choices = []
    if query is not None:
        from review_assist.matter.search import Criteria

        choices.append(matter.search.select(Criteria(query, issue, hide_containers=True)))
    if saved is not None:
        choices.append(matter.search.select(matter.search.saved_as(saved)))
    if numbers is not None:
        choices.append(matter.documents.ids_of(filter(str.strip, numbers.split(","))))
    return set(choices[0]).intersection(*choices) if choices else None


@commands.command()
def export(
    matter_path: MatterPath,
    out: Annotated[
        Path,
        typer.Argument(
            help="The file to write: .pdf, .docx, .html, .xlsx, .csv, .jsonl, or .dat (an overlay)."
        ),
    ],
    issue: IssueName,
    everything: Annotated[
        bool,
        typer.Option("--all", help="Every scored document; in .jsonl, with its best passages however weak."),
    ] = False,
    query: Query = None,
    saved: Saved = None,
    numbers: Numbers = None,
    detailed: Annotated[
        bool, typer.Option("--detailed", help="In .jsonl, add identity, coding, context and driving words.")
    ] = False,
    method: MethodName = None,
    include_privileged: IncludePrivileged = False,
    overwrite: Overwrite = False,
) -> None:
    """Write the predicted documents, with their rationales.

    Example: review-assist export Acme.matter pricing.pdf --issue Pricing --search "from:lay"
    """
    with open_matter(matter_path) as matter, progress_bar() as progress:
        written = matter.export(
            out,
            issue,
            ids=_chosen(matter, issue, query, saved, numbers),
            method=method,
            everything=everything,
            detailed=detailed,
            include_privileged=include_privileged,
            overwrite=overwrite,
            progress=progress,
        )
    say(written)


@commands.command()
def overlay(
    matter_path: MatterPath,
    out: Annotated[Path, typer.Argument(help="The file to write: .dat or .csv.")],
    issue: IssueName,
    everything: Annotated[bool, typer.Option("--all", help="Quote documents below the cutoff too.")] = False,
    query: Query = None,
    saved: Saved = None,
    numbers: Numbers = None,
    method: MethodName = None,
    include_privileged: IncludePrivileged = False,
    overwrite: Overwrite = False,
) -> None:
    """Write scores and rationales for a review platform.

    A sheet beside the file defines its fields.

    Example: review-assist overlay Acme.matter pricing.dat --issue Pricing
    """
    with open_matter(matter_path) as matter, progress_bar() as progress:
        written = matter.reports.results(
            out,
            issue,
            ids=_chosen(matter, issue, query, saved, numbers),
            method=method,
            everything=everything,
            overlay=True,
            include_privileged=include_privileged,
            overwrite=overwrite,
            progress=progress,
        )
    say(written)


@commands.command()
def volume(
    matter_path: MatterPath,
    folder: Annotated[Path, typer.Argument(help="The folder to make, such as VOL001.")],
    issue: IssueName,
    query: Query = None,
    saved: Saved = None,
    numbers: Numbers = None,
    include_privileged: IncludePrivileged = False,
) -> None:
    """Write the responsive families: a DAT, text and natives.

    These are the documents coded responsive. A draft privilege log of those withheld is written beside them.

    Example: review-assist volume Acme.matter VOL001 --issue Pricing
    """
    from review_assist.matter.reports import privilege_log_path

    with open_matter(matter_path) as matter, progress_bar() as progress:
        ids = _chosen(matter, issue, query, saved, numbers)
        delivery = matter.reports.volume(
            folder, issue, ids=ids, include_privileged=include_privileged, progress=progress
        )
    say(f"{delivery} The volume is in {folder}, and the draft privilege log in {privilege_log_path(folder)}.")


@commands.command()
def process_report(
    matter_path: MatterPath,
    out: Annotated[Path, typer.Argument(help="The file to write: .pdf, .docx or .html.")],
    issue: IssueName,
    overwrite: Overwrite = False,
) -> None:
    """Write how the review was done, for the court.

    Example: review-assist process-report Acme.matter process.pdf --issue Pricing
    """
    with open_matter(matter_path) as matter:
        say(matter.reports.process(out, issue, overwrite=overwrite))


@commands.command()
def export_coding(
    matter_path: MatterPath,
    out: SheetPath,
    include_privileged: IncludePrivileged = False,
    overwrite: Overwrite = False,
) -> None:
    """Write the coding as import-coding reads it.

    Example: review-assist export-coding Acme.matter coded.csv
    """
    with open_matter(matter_path) as matter:
        say(matter.reports.coding(out, include_privileged=include_privileged, overwrite=overwrite))


@commands.command()
def audit_trail(
    matter_path: MatterPath,
    out: SheetPath,
    include_privileged: IncludePrivileged = False,
    overwrite: Overwrite = False,
) -> None:
    """Write every change of coding: who, when, what and how.

    Example: review-assist audit-trail Acme.matter audit.xlsx
    """
    with open_matter(matter_path) as matter:
        say(matter.reports.audit_trail(out, include_privileged=include_privileged, overwrite=overwrite))
