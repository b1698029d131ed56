"""The process report, which is written for the court: it holds no quotation, search term or note."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import fields
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

from review_assist.exchange.writers.paper import Block, FactList, Heading, Paper, Paragraph, Table
from review_assist.exchange.writers.wording import spell_date, spell_time
from review_assist.matter.coding import Decision, How
from review_assist.matter.exporting import cautions
from review_assist.matter.issues import Issue
from review_assist.matter.reports.summary import matter_notices, model_facts, prepared_fact, validation_fact
from review_assist.matter.validation import STRATA_HEADER, Attempt
from review_assist.models.registry import get_method, is_installed
from review_assist.plurals import counted
from review_assist.quality.intervals import percent, plain_percent
from review_assist.status import Status
from review_assist_storage import coding, loading, quality

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

_MOST_SOURCES = 4
_MANNERS = {
    How.REVIEW: "One by one, in this tool",
    How.FINAL: "One by one, by a manager",
    How.BLIND: "Only blind, in a random sample",
    How.IMPORT: "Imported from elsewhere",
    How.BULK: "In bulk",
    How.FAMILY: "Copied from a family member",
}
_EXCEPTIONS = {
    Status.EMPTY: "Read, but held no text",
    Status.ENCRYPTED: "Protected by a password",
    Status.NEEDS_OCR: "Held images of text that was not recognised",
    Status.CORRUPT: "Damaged, and read in part or not at all",
    Status.UNSUPPORTED: "In a format that is not read",
    Status.TOO_LARGE: "Past a limit of size or nesting",
    Status.MISSING: "Listed in a source, but not present",
}
_DEDUPLICATION = (
    "Whole families were compared, across custodians and never across parties. Two mails are copies if "
    "their sender, recipients, time, subject, body and attachments agree; other files, if their bytes or "
    "the hashes in their load file do. No copy was deleted, and each keeps its custodian and path."
)
_SAMPLING = (
    "Each validation froze the population, counting each distinct document once, and drew a simple random "
    "sample from each sampled group: the documents with the lowest SHA-256 hash of “seed:control number”. "
    "Coding made in bulk or copied across a family, and decisions of unsure, were treated as no review. "
    "The sample was shuffled, and only decisions entered in blind review count, which shows no score, "
    "highlight or earlier coding. No result is given until every sampled document is decided. Every "
    "attempt is listed here."
)
_EXACT = "Exact (Clopper-Pearson), two-sided, 95%"
_COMBINED = "Beta-binomial bounds for each group, combined by Monte Carlo; two-sided, 95%"


def process_paper(matter: "Matter", issue: Issue) -> Paper:
    subtitle = f"{matter.name}: {issue.name}"
    return Paper("Review process report", subtitle, "Confidential", _blocks(matter, issue))


def _blocks(matter: "Matter", issue: Issue) -> Iterator[Block]:
    attempts, totals = matter.validation.attempts(issue.name), matter.documents.reconcile()
    yield FactList([("Records", f"{totals}"), validation_fact(attempts), prepared_fact(matter)])
    yield from (Paragraph(notice, is_notice=True) for notice in matter_notices(matter))
    yield Heading("Sources")
    yield _sources(matter)
    yield Heading("Exceptions")
    if totals.exceptions:
        yield Paragraph("These records could not be read in full. None was taken as not responsive for that.")
        rows = [(_EXCEPTIONS[status], f"{count:,}") for status, count in totals.exceptions.items()]
        yield Table(("Outcome", "Records"), rows)
    else:
        yield Paragraph("Every record was read in full.")
    yield Heading("De-duplication and culling")
    yield Paragraph(f"{_DEDUPLICATION} Duplicates among the records that were read: {totals.duplicates:,}.")
    yield _culls(matter)
    yield Heading("Review")
    yield _review(matter, issue)
    yield from _method(matter, issue)
    yield Heading("Control set")
    control = matter.validation.control_set(issue.name)
    if control:
        drawn = f"Drawn at random on {spell_date(control.drawn_at)} with seed {control.seed}"
        yield Paragraph(f"{drawn}, and kept out of all training since. {control}")
    else:
        yield Paragraph("No control set was drawn.")
    yield Heading("Validation")
    yield Paragraph(_SAMPLING if attempts else "No validation has been attempted.")
    for attempt in attempts:
        yield from _attempt(attempt)


def _sources(matter: "Matter") -> Block:
    with matter.store.reading() as connection:
        loads = loading.all_loads(connection)
    rows = []
    for load in loads:
        names = [PureWindowsPath(source).name for source in load.sources]  # which takes either slash
        more = f", and {len(names) - _MOST_SOURCES:,} more" * (len(names) > _MOST_SOURCES)
        custodian = f" (custodian {load.custodian})" * bool(load.custodian)
        unfinished = " (the load was interrupted)" * (load.finished_at is None)
        source = f"{', '.join(names[:_MOST_SOURCES])}{more}{custodian}{unfinished}"
        totals = matter.documents.reconcile(load.id)
        counts = totals.found, totals.read, totals.duplicates, sum(totals.exceptions.values())
        rows.append((spell_date(load.started_at), source, load.party, *(f"{count:,}" for count in counts)))
    header = "Loaded", "Source", "Party", "Found", "Read", "Duplicates", "Exceptions"
    return Table(header, rows) if rows else Paragraph("Nothing has been loaded.")


def _culls(matter: "Matter") -> Block:
    rows = [
        (population.name, spell_date(cull.made_at), cull.reason, f"{cull.documents:,}")
        for population in matter.populations.all()
        for cull in population.culls
    ]
    return (
        Table(("Population", "Culled", "Reason", "Documents"), rows)
        if rows
        else Paragraph("Nothing was culled.")
    )


def _review(matter: "Matter", issue: Issue) -> Block:
    with matter.store.reading() as connection:
        standing, log = coding.coded_documents(connection, issue.id), quality.log(connection, issue.id)
    # A blind second look at a sampled document does not take away its first review.
    manners = {entry.document_id: entry.how for entry in log if entry.how != How.BLIND and entry.value}
    counts = Counter((manners.get(row.id, How.BLIND), row.value) for row in standing)
    if not counts:
        return Paragraph("No document has been coded.")
    rows = [
        (manner, *(f"{counts[how, decision]:,}" for decision in Decision))
        for how, manner in _MANNERS.items()
        if any((how, decision) in counts for decision in Decision)
    ]
    rows.append(("All coded records", *(f"{n:,}" for n in matter.coding.tally(issue.name).values())))
    return Table(
        ("How it was reviewed, and its coding now", *(decision.label for decision in Decision)), rows
    )


def _method(matter: "Matter", issue: Issue) -> Iterator[Block]:
    yield Heading("Method and settings")
    history = matter.models.history(issue.name)
    if not history:
        yield Paragraph("No model has been trained.")
        return
    latest = history[-1]
    yield FactList([*model_facts(latest), ("Cutoff", f"{issue.cutoff:g}")])
    declared = fields(get_method(latest.method).settings) if is_installed(latest.method) else ()
    meanings = {each.name: each.metadata.get("help", "") for each in declared}
    if settings := [(name, _spelt(value), meanings.get(name, "")) for name, value in latest.settings.items()]:
        yield Table(("Setting", "Value", "Meaning"), settings)
    used = {info.method: info for info in history if is_installed(info.method)}
    yield from (Paragraph(each, is_notice=True) for info in used.values() for each in cautions(info))
    yield Heading("Training history")
    rows = [
        (
            str(info.id),
            spell_time(info.finished_at),
            info.method,
            info.trained_by,
            *(f"{count:,}" for count in (info.responsive, info.not_responsive, info.marks)),
        )
        for info in history
    ]
    yield Table(("Model", "Trained", "Method", "By", "Responsive", "Not responsive", "Marked passages"), rows)


def _spelt(setting: object) -> str:
    return ("No", "Yes")[setting] if isinstance(setting, bool) else str(setting)


def _attempt(attempt: Attempt) -> Iterator[Block]:
    terms, ended = attempt.terms, attempt.conclusion
    yield Heading(f"Attempt {attempt.number}: {attempt.status.lower()}", level=2)
    yield Paragraph(attempt.verdict)
    if attempt.stale_because:
        yield Paragraph(f"This validation is stale. {' '.join(attempt.stale_because)}", is_notice=True)
    seed = f"{attempt.seed}, {'given by the user' if attempt.seed_was_given else 'chosen at random'}"
    facts = [
        ("Convention", f"{terms.convention.label}. {terms.convention.description}"),
        ("Target recall", plain_percent(terms.target)),
        ("Population", terms.population or "All of the producing party’s documents"),
        (
            "Drawn",
            f"{counted(attempt.size, 'document')}, {spell_time(attempt.drawn_at)} by {attempt.drawn_by}",
        ),
        ("Seed", seed),
        (
            "Cutoff",
            ""
            if terms.cutoff is None
            else f"Unreviewed documents were kept from a score of {terms.cutoff:g}",
        ),
    ]
    if ended:
        facts += [
            ("Ended", f"{spell_time(ended.ended_at)} by {ended.ended_by}"),
            ("Blind reviewers", ", ".join(ended.reviewers)),
            ("Reason given", ended.reason),
            ("Interval", "" if not ended.figures else _EXACT if ended.figures.is_exact else _COMBINED),
        ]
    yield FactList([(name, value) for name, value in facts if value])
    yield Table(STRATA_HEADER, attempt.strata_rows())
    if measures := attempt.measures():
        rows = [
            (
                name,
                percent(figure.value) if figure else "–",
                figure.interval if figure else "Not measured",
                meaning,
            )
            for name, figure, meaning in measures
        ]
        yield Table(("Measure", "Estimate", "95% interval", "Meaning"), rows)
    yield from map(Paragraph, attempt.caveats)
