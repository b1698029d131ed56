"""Commands that bring documents in."""

from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from review_assist.cli.common import MatterPath, Scheduler, open_matter, pairs, print_table, progress_bar, say

if TYPE_CHECKING:
    from review_assist.matter.loading.report import LoadReport

commands = typer.Typer()

Custodian = Annotated[str, typer.Option(metavar="NAME", help="Whose files these are.")]
Party = Annotated[str, typer.Option(metavar="NAME", help="The side that produced them, if not ours.")]
Ocr = Annotated[bool, typer.Option("--ocr/--no-ocr", help="Read scans now, or leave them for `retry`.")]
Passwords = Annotated[
    Path | None,
    typer.Option("--passwords", metavar="FILE", help="A text file of passwords to try, one on each line."),
]


@commands.command()
def ingest(
    matter_path: MatterPath,
    sources: Annotated[list[Path], typer.Argument(metavar="SOURCE...", help="Files and folders.")],
    custodian: Custodian = "",
    custodian_folders: Annotated[
        bool, typer.Option("--custodian-folders", help="Each source is named after its custodian.")
    ] = False,
    party: Party = "",
    ocr: Ocr = True,
    password_file: Passwords = None,
    scheduler: Scheduler = None,
) -> None:
    """Read files, folders and containers into a matter.

    Creates the matter if need be. Run it again to finish a load that was stopped.

    Example: review-assist ingest Acme.matter mailboxes/ --custodian "Pat Doe"
    """
    from review_assist.matter.loading.ingest import existing_paths

    paths, passwords = existing_paths(_expanded(sources)), _passwords(password_file)
    with open_matter(matter_path, create=True, scheduler=scheduler) as matter, progress_bar() as progress:
        report = matter.ingest(
            paths,
            custodian=custodian,
            custodian_folders=custodian_folders,
            party=party,
            ocr=ocr,
            passwords=passwords,
            progress=progress,
        )
    _tell(report)


@commands.command("import")
def import_load_file(
    matter_path: MatterPath,
    path: Annotated[Path, typer.Argument(metavar="LOADFILE", help="A DAT, CSV or OPT file.")],
    custodian: Custodian = "",
    party: Party = "",
    ocr: Ocr = True,
    mapping: Annotated[
        list[str] | None, typer.Option("--map", metavar="COLUMN=ROLE", help="Correct a column's role.")
    ] = None,
    root: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Where the listed files are.")] = None,
    day_first: Annotated[
        bool | None,
        typer.Option("--day-first/--month-first", help="How to read 01/02/2020.", show_default=False),
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Show each column's role; import nothing.")
    ] = False,
    scheduler: Scheduler = None,
) -> None:
    """Read a load file, keeping its control numbers.

    Creates the matter if need be. Families, custodians, natives and coding come along.

    Example: review-assist import Acme.matter VOL01/DATA/VOL01.dat
    """
    from review_assist import Matter

    table = Matter.open_load_file(path, pairs("--map", mapping), root=root, day_first=day_first)
    if preview:
        first = next(iter(table.preview(1)), [""] * len(table.columns))
        rows = (
            (name, table.mapping[name], value[:60]) for name, value in zip(table.columns, first, strict=True)
        )
        print_table(("Column", "Role", "First row"), rows)
        return
    table.count()  # a faulty file leaves no empty matter behind
    with open_matter(matter_path, create=True, scheduler=scheduler) as matter, progress_bar() as progress:
        report = matter.import_load_file(table, custodian=custodian, party=party, ocr=ocr, progress=progress)
    _tell(report)


@commands.command()
def retry(
    matter_path: MatterPath, password_file: Passwords = None, ocr: Ocr = True, scheduler: Scheduler = None
) -> None:
    """Read again what was encrypted, damaged or needed OCR.

    Example: review-assist retry Acme.matter --passwords passwords.txt
    """
    with open_matter(matter_path, scheduler=scheduler) as matter:
        with progress_bar() as progress:
            count = matter.retry(passwords=_passwords(password_file), ocr=ocr, progress=progress)
        say(f"{count:,} read further. In the matter: {matter.documents.reconcile()}.")


def _expanded(sources: list[Path]) -> list[Path]:
    """Windows's shells leave wildcards to the program."""
    matches = ([each] if each.exists() else sorted(glob(str(each))) or [each] for each in sources)  # noqa: PTH207
    return [Path(match) for found in matches for match in found]


def _passwords(path: Path | None) -> list[str]:
    from review_assist.matter.loading.passwords import read_passwords

    return read_passwords(path) if path else []


def _tell(report: "LoadReport") -> None:
    for warning in report.warnings:
        say(warning, aside=True)
    say(report)
    if report.added.exceptions:
        say("`review-assist exceptions` gives the reason for each exception.")
