"""Commands that measure recall."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from review_assist.cli.common import (
    AsJson,
    IssueName,
    MatterPath,
    open_matter,
    print_json_lines,
    print_table,
    say,
)
from review_assist.errors import ReviewAssistError

if TYPE_CHECKING:
    from review_assist import Matter
    from review_assist.matter.validation import Attempt

commands = typer.Typer()
validate = typer.Typer(
    help="""Measure recall with a blind random sample.

    Example: review-assist validate start Acme.matter --issue Pricing
    """,
    no_args_is_help=True,
)
commands.add_typer(validate, name="validate")


def _count(typed: str) -> int:
    if not re.fullmatch(r"\d{1,12}|\d{1,3}(,\d{3}){1,3}", typed.strip()):
        raise ReviewAssistError(f"{typed!r} is not a count of documents; give a whole number, such as 1534.")
    return int(typed.replace(",", ""))


def _share(typed: str) -> float:
    """0.75, 75 and 75% are the same."""
    if not (match := re.fullmatch(r"(\d*\.?\d+) ?(%?)", str(typed).strip())):
        raise ReviewAssistError(f"{typed!r} is not a recall; give one such as 0.75 or 75%.")
    return float(match[1]) / 100 if match[2] or float(match[1]) > 1 else float(match[1])


Target = Annotated[float, typer.Option(parser=_share, metavar="RECALL", help="The recall to prove.")]
Population = Annotated[str | None, typer.Option(metavar="NAME", help="By default, our own documents.")]


@commands.command()
def recall(
    found: Annotated[int, typer.Option(parser=_count, metavar="F", help="Responsive documents found.")],
    discarded: Annotated[int, typer.Option(parser=_count, metavar="D", help="Documents left unreviewed.")],
    sampled: Annotated[int, typer.Option(parser=_count, metavar="N", help="Those read at random.")],
    responsive: Annotated[int, typer.Option(parser=_count, metavar="K", help="Responsive ones among them.")],
    as_json: AsJson = False,
) -> None:
    """Work out recall from an elusion sample, with its exact two-sided 95% interval.

    Example: review-assist recall --found 8000 --discarded 92000 --sampled 1534 --responsive 5
    """
    from review_assist.quality.recall import recall_from_elusion

    estimate = recall_from_elusion(found, discarded, sampled, responsive)
    if as_json:
        print_json_lines([{"recall": estimate.value, "low": estimate.low, "high": estimate.high}])
    else:
        say(f"Recall {estimate}.")


@commands.command()
def control_set(
    matter_path: MatterPath,
    issue: IssueName,
    draw: Annotated[int | None, typer.Option(metavar="SIZE", help="Draw it, or change its size.")] = None,
    population: Population = None,
) -> None:
    """Draw a control set, or show the richness that it measures.

    Read its documents with `validate next` and `validate decide`. No model learns from them.

    Example: review-assist control-set Acme.matter --issue Pricing --draw 400
    """
    with open_matter(matter_path) as matter:
        validation = matter.validation
        drawn = (
            validation.control_set(issue)
            if draw is None
            else validation.draw_control_set(issue, draw, population)
        )
    say(drawn or f"{issue} has no control set; draw one with --draw 400.")


@validate.command()
def advice(
    matter_path: MatterPath, issue: IssueName, target: Target = 0.75, population: Population = None
) -> None:
    """Say whether the stopping rules suggest that it is time to validate.

    Example: review-assist validate advice Acme.matter --issue Pricing --target 80%
    """
    with open_matter(matter_path) as matter:
        given = matter.validation.advice(issue, target, population)
    say(f"{given.headline} {given.progress}")
    for name, is_met, reading in given.rules():
        say(f"{name}, {'met' if is_met else 'not met'}: {reading}")


@validate.command()
def no_text(matter_path: MatterPath, issue: IssueName, population: Population = None) -> None:
    """List the documents that no figure covers, since they have no usable text.

    Example: review-assist validate no-text Acme.matter --issue Pricing
    """
    with open_matter(matter_path) as matter:
        documents = matter.documents.by_ids(matter.validation.without_text(issue, population))
        rows = [(each.control_number, each.name, each.status.label) for each in documents]
    if rows:
        print_table(("Document", "Name", "Status"), rows)
    else:
        say("Every document has text.")


@validate.command()
def start(
    matter_path: MatterPath,
    issue: IssueName,
    convention: Annotated[str, typer.Option(metavar="NAME", help="relativity or broiler.")] = "relativity",
    target: Target = 0.75,
    population: Population = None,
    size: Annotated[int | None, typer.Option(help="How many discarded documents to sample.")] = None,
    cutoff: Annotated[
        float | None, typer.Option(help="The score from which unreviewed documents will be produced.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="A seed that the parties agreed.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what the sample could prove.")] = False,
) -> None:
    """Freeze the population, and draw a sample sized for the recall to prove.

    Example: review-assist validate start Acme.matter --issue Pricing --target 80% --dry-run
    """
    from review_assist.matter.validation import Convention, Terms

    terms = Terms(Convention.named(convention), target, population, size, cutoff)
    with open_matter(matter_path) as matter:
        say(matter.validation.plan(issue, terms))
        if not dry_run:
            attempt = matter.validation.start(issue, terms, seed=seed)
            say(f"Validation {attempt.number} has seed {attempt.seed}; read it with `validate next`.")


@validate.command("next")
def next_documents(
    matter_path: MatterPath,
    issue: IssueName,
    most: Annotated[int, typer.Option("--count", min=1, help="How many to show.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Show the next sampled documents, without their scores or coding.

    They are the open validation's or, if there is none, the control set's.

    Example: review-assist validate next Acme.matter --issue Pricing
    """
    with open_matter(matter_path) as matter:
        taken, waiting = matter.validation.take(issue, most), matter.validation.waiting(issue)
        for document in matter.documents.by_ids(taken):
            if as_json:
                print_json_lines([{"control_number": document.control_number, "text": document.text}])
            else:
                say(f"{document.control_number}  {document.title}\n\n{document.text}\n")
    held = ", which colleagues are reading" if waiting and not taken else ""
    say(f"{len(waiting):,} to decide{held}.", aside=True)


@validate.command()
def decide(
    matter_path: MatterPath,
    control_number: Annotated[str, typer.Argument(help="A sampled document.")],
    decision: Annotated[str, typer.Argument(help="responsive, not-responsive or unsure.")],
    issue: IssueName,
) -> None:
    """Record a blind decision on a sampled document.

    Example: review-assist validate decide Acme.matter RA-0000412 not-responsive --issue Pricing
    """
    from review_assist.exchange.coding_values import parse_coding

    with open_matter(matter_path) as matter:
        matter.validation.decide(control_number, issue, parse_coding(decision) or decision)
        say(f"{len(matter.validation.waiting(issue)):,} to decide.")


@validate.command()
def finish(matter_path: MatterPath, issue: IssueName, as_json: AsJson = False) -> None:
    """Work out recall, elusion and precision, once every sampled document is decided.

    Example: review-assist validate finish Acme.matter --issue Pricing
    """
    with open_matter(matter_path) as matter:
        _print_attempts(matter, [matter.validation.finish(issue)], as_json)


@validate.command()
def abandon(
    matter_path: MatterPath,
    issue: IssueName,
    reason: Annotated[str, typer.Option(help="Why. The process report quotes it.")],
) -> None:
    """Give up the open validation. It stays in the record.

    Example: review-assist validate abandon Acme.matter --issue Pricing --reason "A new custodian was added"
    """
    with open_matter(matter_path) as matter:
        say(matter.validation.abandon(issue, reason).verdict)


@validate.command()
def status(matter_path: MatterPath, issue: IssueName, as_json: AsJson = False) -> None:
    """Show every validation, the documents that it found missed, and whether it is stale.

    Example: review-assist validate status Acme.matter --issue Pricing
    """
    with open_matter(matter_path) as matter:
        attempts = matter.validation.attempts(issue)
        _print_attempts(matter, attempts, as_json)
    if not attempts:
        say(f"{issue} has not been validated; begin with `validate start`.", aside=True)


def _print_attempts(matter: "Matter", attempts: "list[Attempt]", as_json: bool) -> None:
    from review_assist.matter.validation import STRATA_HEADER

    for attempt in attempts:
        missed_ids = attempt.conclusion.missed if attempt.conclusion else []
        missed = [document.control_number for document in matter.documents.by_ids(missed_ids)]
        if as_json:
            print_json_lines([attempt.to_json() | {"missed": missed}])
            continue
        say(f"Validation {attempt.number}, {attempt.terms.convention.label}: {attempt.status.lower()}")
        say(attempt.verdict)
        for reason in attempt.stale_because:
            say(f"Stale: {reason}")
        print_table(STRATA_HEADER, attempt.strata_rows())
        for name, figure, meaning in attempt.measures():
            say(f"{name}: {figure or 'not measured'}. {meaning}")
        for caveat in attempt.caveats:
            say(caveat)
        say(f"Missed: {', '.join(missed)}\n" if missed else "")
