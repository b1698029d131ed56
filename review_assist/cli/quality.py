"""Commands that measure a model and the coding."""

import textwrap
from collections import defaultdict
from dataclasses import asdict, replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated

import typer

from review_assist.cli.common import (
    AsJson,
    IssueName,
    MatterPath,
    open_matter,
    pairs,
    print_json_lines,
    print_table,
    progress_bar,
    say,
)
from review_assist.errors import ReviewAssistError

if TYPE_CHECKING:
    from review_assist.matter.quality.diagnosis import Diagnosis
    from review_assist.matter.quality.tables import Table

commands = typer.Typer()

Seed = Annotated[int, typer.Option(help="Seed for the folds and for whatever else is random.")]

_PROSE_COLUMNS = 100
_MOST_CELL_CHARACTERS = 160


def _say_prose(text: str, bullet: str = "") -> None:
    say(textwrap.fill(text, _PROSE_COLUMNS, initial_indent=bullet, subsequent_indent=" " * len(bullet)))


def _show(table: "Table") -> None:
    say(f"\n{table.title.upper()}")
    _say_prose(table.caption)
    say("")
    if table.lines:
        rows = ([_shortened(cell) for cell in line.cells] for line in table.lines)
        print_table(table.header, rows)
    else:
        say(table.when_empty)


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _MOST_CELL_CHARACTERS else f"{cell[:_MOST_CELL_CHARACTERS]}..."


def _print_diagnosis(diagnosis: "Diagnosis") -> None:
    from review_assist.matter.quality import tables

    _say_prose(f"{diagnosis.issue}. {diagnosis.measured_on}")
    _show(tables.ranking(diagnosis))
    _show(tables.precision_by_recall(diagnosis))
    for table in (tables.totals, tables.bands_side_by_side, tables.bands_in_full, tables.budgets):
        _show(table(diagnosis, False))
    for table in (tables.totals, tables.budgets):
        _show(table(diagnosis, True))
    terms = diagnosis.methods[diagnosis.method].terms
    sides = [[term.words for term in side] for side in (terms.in_favour, terms.against)]
    if any(sides):
        say(f"\nTERMS THAT WEIGH MOST ({diagnosis.method})\n")
        print_table(("For", "Against"), zip_longest(*sides, fillvalue=""))
    say(f"\nVERDICT ({diagnosis.scope})")
    _say_prose(diagnosis.verdict.headline)
    for sentence in filter(
        None, (*diagnosis.verdict.findings, *diagnosis.notes, diagnosis.warning, diagnosis.stale)
    ):
        _say_prose(sentence, "- ")


@commands.command()
def diagnose(
    matter_path: MatterPath,
    issue: IssueName,
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", metavar="NAME", help="Measure only these, beside `document`. Repeat it."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="METHOD.NAME=VALUE", help="Try another setting for a method."),
    ] = None,
    basis: Annotated[
        str | None,
        typer.Option(
            "--on", metavar="BASIS", help="control-set, or cross-validation of the coded documents."
        ),
    ] = None,
    seed: Seed = 0,
    last: Annotated[bool, typer.Option("--last", help="Show the last result, without measuring.")] = False,
    as_json: AsJson = False,
) -> None:
    """Measure each method's ranking and rationales.

    Example: review-assist diagnose Acme.matter --issue Pricing
    """
    changes: dict[str, dict[str, object]] = defaultdict(dict)
    for key, value in pairs("--set", settings).items():
        method, dot, name = key.rpartition(".")
        if not dot:
            raise ReviewAssistError(f"Say which method {key} is for, as in --set snippet.{key}={value}.")
        changes[method][name] = value
    with open_matter(matter_path) as matter, progress_bar() as progress:
        if last:
            diagnosis = matter.quality.last_diagnosis(issue)
        else:
            diagnosis = matter.quality.diagnose(
                issue, methods, settings=changes, basis=basis, seed=seed, progress=progress
            )
    if diagnosis is None:
        raise ReviewAssistError(f"{issue} has not been measured yet; run this without --last.")
    if as_json:
        print_json_lines([diagnosis.to_json()])
    else:
        _print_diagnosis(diagnosis)


@commands.command()
def qc(
    matter_path: MatterPath,
    issue: IssueName,
    confidence: Annotated[
        float, typer.Option(help="How sure the model must be to dispute a decision.")
    ] = 0.9,
    model: Annotated[bool, typer.Option(help="Compare the coding with a model, which takes longer.")] = True,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """List the coding that deserves a second look.

    Also gives each reviewer's pace and overturn rate.

    Example: review-assist qc Acme.matter --issue Pricing
    """
    from review_assist.matter.quality import tables
    from review_assist.matter.training import TooLittleCodingError

    disputed = None
    with open_matter(matter_path) as matter, progress_bar() as progress:
        check = matter.quality.check_coding(issue)
        try:
            if model:
                disputed = matter.quality.find_disagreements(
                    issue, confidence=confidence, seed=seed, progress=progress
                )
        except TooLittleCodingError as error:
            say(error, aside=True)
    if as_json:
        print_json_lines([{"disagreements": disputed and disputed.found} | asdict(check)])
        return
    if disputed:
        _show(tables.disagreements(disputed))
    for table in (tables.conflicts, tables.inconsistencies, tables.reviewers):
        _show(table(check))


@commands.command()
def scores(
    matter_path: MatterPath,
    issue: IssueName,
    cutoff: Annotated[
        float | None, typer.Option(min=0, max=1, help="A cutoff to try. The issue's own is not changed.")
    ] = None,
    population: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default, every document.")
    ] = None,
    pace: Annotated[float | None, typer.Option(help="Documents reviewed in an hour.")] = None,
    cost: Annotated[float | None, typer.Option(help="The cost of an hour.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the scores, the cutoff's effect and the gain curve.

    Example: review-assist scores Acme.matter --issue Pricing --cutoff 0.3
    """
    from review_assist.matter.quality import tables

    given = {"documents_per_hour": pace, "cost_per_hour": cost}
    with open_matter(matter_path) as matter:
        quality, cutoff = matter.quality, matter.issues[issue].cutoff if cutoff is None else cutoff
        rates = replace(
            quality.rates(), **{name: value for name, value in given.items() if value is not None}
        )
        found, gain = quality.score_distribution(issue, population), quality.gain_curve(issue)
    if as_json:
        above, below = found.sides(cutoff, rates)
        print_json_lines(
            [{"cutoff": cutoff, "above": above, "below": below, "bins": found.bins(), "gain": gain}]
        )
    else:
        for table in (tables.distribution(found), tables.sides(found, cutoff, rates), tables.gain(gain)):
            _show(table)


@commands.command()
def models(matter_path: MatterPath, issue: IssueName, as_json: AsJson = False) -> None:
    """List an issue's models, newest first.

    Example: review-assist models Acme.matter --issue Pricing
    """
    from review_assist.matter.quality import tables

    with open_matter(matter_path) as matter:
        history = matter.models.history(issue)
    if as_json:
        print_json_lines(reversed(history))
    else:
        _show(tables.history(history))
