"""Commands for reading a document and deciding it."""

from pathlib import Path
from typing import Annotated

import typer

from review_assist.cli.common import (
    AsJson,
    ControlNumber,
    IssueName,
    MatterPath,
    Overwrite,
    open_matter,
    print_json_lines,
    print_table,
    say,
)
from review_assist.cli.filters import choose_decisions
from review_assist.errors import ReviewAssistError
from review_assist.plurals import counted

commands = typer.Typer()


@commands.command()
def show(matter_path: MatterPath, control_number: ControlNumber, as_json: AsJson = False) -> None:
    """Print a document, its coding and its history.

    Example: review-assist show Acme.matter RA-0000412
    """
    with open_matter(matter_path) as matter:
        document, coding = matter.documents[control_number], matter.coding.of(control_number)
        history = matter.coding.history(control_number)
    if as_json:
        standing = {"coding": coding.decisions, "privileged": coding.privileged, "note": coding.note}
        print_json_lines([document.to_json() | standing | {"history": history}])
        return
    facts = {
        document.control_number: document.title,
        "Custodian": document.custodian,
        "Source": document.source,
        document.status.label.capitalize(): document.reason,
        **{issue: decision.label for issue, decision in coding.decisions.items()},
        "Privileged": {True: "Yes", False: "No", None: ""}[coding.privileged],
        "Note": coding.note,
    }
    say("\n".join(f"{name}: {value}" for name, value in facts.items() if value))
    say(f"\n{document.text}\n")
    if history:
        rows = (
            (f"{e.made_at:%Y-%m-%d %H:%M}", e.reviewer, e.how, e.field, e.new_value or "cleared")
            for e in history
        )
        print_table(("Time (UTC)", "Reviewer", "How", "Field", "Value"), rows)


@commands.command()
def native(
    matter_path: MatterPath,
    control_number: ControlNumber,
    out: Annotated[Path, typer.Argument(help="The file to write.")],
    overwrite: Overwrite = False,
) -> None:
    """Save a document's original file.

    Example: review-assist native Acme.matter RA-0000413 bid.xlsx
    """
    with open_matter(matter_path) as matter:
        if out.resolve().is_relative_to(matter.store.folder):
            raise ReviewAssistError(f"{out} is inside the matter; choose another place.")
        matter.documents.save_native(control_number, out, overwrite=overwrite)
    say(f"{control_number} is written to {out}.")


@commands.command()
def code(
    matter_path: MatterPath,
    control_numbers: Annotated[list[str], typer.Argument(metavar="CONTROL_NUMBER...")],
    issue: Annotated[str | None, typer.Option(metavar="NAME", help="The issue that --as decides.")] = None,
    decision: Annotated[
        str | None, typer.Option("--as", metavar="HOW", help="responsive, not-responsive, unsure or uncoded.")
    ] = None,
    privileged: Annotated[
        bool | None, typer.Option("--privileged/--not-privileged", show_default=False)
    ] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Replace one document's note.")] = None,
) -> None:
    """Decide documents for an issue, or for privilege.

    Several at once are logged as coded in bulk, which validation does not count as reviewed.

    Example: review-assist code Acme.matter RA-0000412 --issue Pricing --as responsive
    """
    if (issue is None) != (decision is None) or (decision, privileged, note) == (None, None, None):
        raise ReviewAssistError("Say what to record: --issue with --as, --privileged, or --note.")
    if note is not None and len(control_numbers) > 1:
        raise ReviewAssistError("A note belongs to one document; give one control number.")
    overruled: list[int] = []
    with open_matter(matter_path) as matter:
        if issue is not None and decision is not None:
            overruled += matter.coding.decide(control_numbers, issue, *choose_decisions("--as", [decision]))
        if privileged is not None:
            overruled += matter.coding.set_privileged(control_numbers, privileged)
        if note is not None:
            matter.coding.set_note(control_numbers[0], note)
    stands = f" A manager's decision stands on {len(set(overruled)):,} of these." * bool(overruled)
    say(f"Recorded.{stands}")


@commands.command()
def mark(
    matter_path: MatterPath,
    control_number: ControlNumber,
    passage: Annotated[str, typer.Argument(help="Its words, as they stand in the document.")],
    issue: IssueName,
    is_evidence: Annotated[bool, typer.Option("--evidence/--not-evidence")] = True,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take back any mark on it.")] = False,
) -> None:
    """Accept or reject a passage as evidence.

    Example: review-assist mark Acme.matter RA-0000412 "we hold the list price" --issue Pricing
    """
    with open_matter(matter_path) as matter:
        document = matter.documents[control_number]
        start, end = document.find(passage)
        if not withdraw:
            matter.coding.mark(control_number, issue, start, end, is_evidence=is_evidence)
            say("Marked; --withdraw takes it back. Only the passage method learns from marks.")
            return
        marks = [
            m for m in matter.coding.marks(document.text_id or 0, issue) if m.start < end and start < m.end
        ]
        for each in marks:
            matter.coding.withdraw_mark(each.id)
    say(f"{counted(len(marks), 'mark')} withdrawn.")


@commands.command()
def undo(
    matter_path: MatterPath,
    is_sure: Annotated[bool, typer.Option("--yes", help="Even if it changed several documents.")] = False,
) -> None:
    """Take back your last decision, flag, note or import.

    It takes back one of these at a time, and never a mark.

    Example: review-assist undo Acme.matter
    """
    from review_assist.matter.overview import next_undo

    with open_matter(matter_path) as matter:
        if (last := next_undo(matter)) is None:
            raise ReviewAssistError("There is nothing of yours to undo.")
        description, count = last
        if count > 1 and not is_sure:
            raise ReviewAssistError(f"“{description}” changed {count:,} documents; add --yes to undo it.")
        matter.coding.undo()
    say(f"Undid “{description}” on {counted(count, 'document')}.")
