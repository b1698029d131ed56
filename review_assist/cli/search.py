"""Commands that find documents."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from review_assist.cli.common import (
    AsJson,
    ControlNumber,
    MatterPath,
    Overwrite,
    open_matter,
    print_json_lines,
    print_table,
    progress_bar,
    say,
)
from review_assist.cli.documents import print_documents
from review_assist.cli.filters import Filters, choices, with_filters
from review_assist.errors import ReviewAssistError

commands = typer.Typer()

_CONTEXT_CHARACTERS = 50


@commands.command()
@with_filters
def search(
    matter_path: MatterPath,
    query: Annotated[str, typer.Argument(metavar="QUERY", help="In dtSearch's syntax.")] = "",
    as_json: AsJson = False,
    count: Annotated[bool, typer.Option("--count", help="Print only how many match.")] = False,
    sort: Annotated[
        str | None, typer.Option(metavar="BY", help="score, date, title, author, custodian, coding or kind.")
    ] = None,
    reverse: Annotated[bool, typer.Option("--reverse", help="In the opposite order.")] = False,
    save: Annotated[str | None, typer.Option(metavar="NAME", help="Keep this search under a name.")] = None,
    *,
    filters: Filters,
) -> None:
    """List the documents that match a query and filters.

    Adjacent words are a phrase. Join terms with AND, OR, NOT, W/5 (within five words) or PRE/5 (and in that
    order). * and ? are wildcards. Fields are written from:lay or date:2001-01..2001-06. Repeat a filter to
    allow several values.

    Example: review-assist search Acme.matter "price w/5 (fix* OR agree*)" --coded uncoded --sort score
    """
    from review_assist.matter.search import Sort

    with open_matter(matter_path) as matter, _pointing_at_mistakes(query):
        criteria = filters.criteria(matter, query)
        for order in choices("--sort", [sort] if sort else [], lambda: list(Sort)):
            criteria = replace(criteria, sort=Sort(order), descending=order == Sort.SCORE)
        criteria = replace(criteria, descending=criteria.descending != reverse)
        ids = matter.search.select(criteria)
        if save is not None:
            matter.search.save(save, criteria)
        if count:
            say(len(ids))
            return
        if ids:
            print_documents(matter.documents.by_ids(ids), as_json)
        if not as_json:
            say(f"{len(ids):,} of {len(matter.documents):,} documents match.", aside=True)


@commands.command()
def saved(
    matter_path: MatterPath,
    forget: Annotated[str | None, typer.Option(metavar="NAME", help="Delete a saved search.")] = None,
    highlight: Annotated[
        list[str] | None,
        typer.Option(metavar="QUERY", help='The terms to mark in every document. Repeat it; "" clears them.'),
    ] = None,
) -> None:
    """List the saved searches and highlighted terms.

    Example: review-assist saved Acme.matter --highlight "rebate*" --highlight "list price"
    """
    with open_matter(matter_path) as matter:
        if forget is not None:
            matter.search.forget(forget)
        if highlight:
            matter.search.set_highlight_terms(highlight)
        searches, terms = matter.search.saved(), matter.search.highlight_terms()
    rows = (
        (name, "; ".join(f"{part}: {value}" for part, value in each.to_json().items()))
        for name, each in searches.items()
    )
    print_table(("Saved search", "Criteria"), rows)
    say(f"\nHighlighted: {'; '.join(terms) or 'nothing'}")


@commands.command()
@with_filters
def hit_report(
    matter_path: MatterPath,
    terms_path: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A term on each line, or a table with a column Term."),
    ] = None,
    term: Annotated[list[str] | None, typer.Option(metavar="QUERY", help="A term, if not in a file.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write it, as .xlsx or .csv.")] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
    *,
    filters: Filters,
) -> None:
    """Count each search term's hits.

    For each term: the documents, those with their families, and those that no other term hits.

    Example: review-assist hit-report Acme.matter terms.txt --hide-duplicates
    """
    from review_assist.matter.search import read_terms

    terms = [*(read_terms(terms_path) if terms_path else ()), *(term or ())]
    if not terms:
        raise ReviewAssistError("There are no terms to count; name a file of them, or pass --term.")
    with open_matter(matter_path) as matter, progress_bar() as progress:
        report = matter.search.hit_report(terms, filters.criteria(matter), progress)
    if out:
        report.write(out, overwrite=overwrite)
    if as_json:
        print_json_lines([asdict(report)])
        return
    rows = [
        (each.term, f"{each.documents:,}", f"{each.with_families:,}", f"{each.unique:,}") for each in report
    ]
    total = "Any term", f"{report.documents:,}", f"{report.with_families:,}", ""
    print_table(("Term", "Documents", "With families", "Unique"), [*rows, total])
    say(f"Searched {report.searched:,} documents, of which {report.without_text:,} have no text.")


@commands.command()
def related(
    matter_path: MatterPath,
    control_number: ControlNumber,
    as_json: AsJson = False,
) -> None:
    """List a document's family, thread, copies and near-copies.

    Example: review-assist related Acme.matter RA-0000412
    """
    with open_matter(matter_path) as matter:
        matter.documents.ids_of([control_number])  # a slip is reported before the wait, not after
        with progress_bar() as progress:
            matter.related.prepare(progress)
        found = matter.related.of(control_number)
        kinds = "family", "thread", "duplicates", "similar"
        rows = {kind: matter.search.rows(getattr(found, kind) or []) for kind in kinds}
    if as_json:
        print_json_lines(
            [asdict(found) | {kind: [row.control_number for row in rows[kind]] for kind in kinds}]
        )
        return
    lines = [
        (kind.capitalize(), row.control_number, row.date.date() if row.date else "", row.title[:70])
        for kind in kinds
        for row in rows[kind]
    ]
    if lines:
        print_table(("Relation", "Control number", "Date", "Title"), lines)
    else:
        say("No other document is related to it.")
    say(f"Custodians: {'; '.join(found.custodians) or 'none'}")
    say(f"Paths: {'; '.join(found.paths)}")


@commands.command()
def counsel(
    matter_path: MatterPath,
    names: Annotated[
        list[str] | None, typer.Argument(help="Names, firms, addresses or domains to add.")
    ] = None,
    file: Annotated[Path | None, typer.Option("--file", help="Add those in a text file or a table.")] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Take one off the list.")] = None,
    flagged: Annotated[bool, typer.Option("--flagged", help="List the documents, with reasons.")] = False,
    as_json: AsJson = False,
) -> None:
    """List or change the counsel who flag possible privilege.

    Example: review-assist counsel Acme.matter "Jane Doe" doe-law.example --flagged
    """
    from review_assist.matter.search import read_counsel

    added = [*(names or ()), *(read_counsel(file) if file else ())]
    with open_matter(matter_path) as matter:
        privilege = matter.privilege
        if added or remove:
            removed = choices("--remove", remove, privilege.counsel)
            privilege.set_counsel([each for each in privilege.counsel() if each not in removed] + added)
        entries, reasons = privilege.counsel(), privilege.possibly_privileged()
        rows = matter.search.rows(list(reasons)) if flagged else []
    if as_json and flagged:
        print_json_lines({"control_number": row.control_number, "reason": reasons[row.id]} for row in rows)
    elif as_json:
        print_json_lines([{"counsel": entries, "possibly_privileged": len(reasons)}])
    else:
        if rows:
            print_table(
                ("Control number", "Title", "Reason"),
                ((r.control_number, r.title[:50], reasons[r.id]) for r in rows),
            )
        else:
            say("\n".join(entries) or "No counsel is listed; give names and domains after the matter.")
        say(f"Possibly privileged: {len(reasons):,}.", aside=True)


@commands.command()
@with_filters
def population(
    matter_path: MatterPath,
    name: Annotated[str | None, typer.Argument(help="A population to show, create or cull.")] = None,
    create: Annotated[bool, typer.Option("--create", help="Create it, of --party or of our own.")] = False,
    cull: Annotated[
        str | None,
        typer.Option(metavar="REASON", help="Remove, for good, the families that match throughout."),
    ] = None,
    query: Annotated[
        str, typer.Option("--query", metavar="QUERY", help="What to cull, with the filters.")
    ] = "",
    as_json: AsJson = False,
    *,
    filters: Filters,
) -> None:
    """List, create or cull populations.

    Queues and validation work on one.

    Example: review-assist population Acme.matter Review --create --cull "Before the period" --until 2017
    """
    if name is None and (create or cull is not None):
        raise ReviewAssistError("Name the population, after the matter.")
    if cull is None and (query or replace(filters, party=None if create else filters.party) != Filters()):
        raise ReviewAssistError("A query or a filter says what to cull; add --cull and the reason.")
    if create and len(filters.party or ()) > 1:
        raise ReviewAssistError("A population holds one party's documents; give --party once.")
    with open_matter(matter_path) as matter, _pointing_at_mistakes(query):
        criteria = filters.criteria(matter, query)
        if name is not None and create:
            matter.populations.create(name, *criteria.parties[:1])
        if name is not None and cull is not None:
            matter.populations.cull(name, criteria, cull)
        found = matter.populations.all() if name is None else [matter.populations[name]]
    if as_json:
        print_json_lines(
            asdict(each) | {"culls": [asdict(c) | {"criteria": c.criteria.to_json()} for c in each.culls]}
            for each in found
        )
        return
    if not found:
        say("There are no populations, so review covers all our own documents; make one with NAME --create.")
    for each in found:
        say(f"{each.name}: {each.size:,} documents of {each.party}")
        for c in each.culls:
            say(f"  {c.documents:,} culled by {c.made_by} on {c.made_at.date()}: {c.reason}")


@contextmanager
def _pointing_at_mistakes(query: str) -> Iterator[None]:
    """Show the place in the query, above the message."""
    from review_assist.text.query import QueryError

    try:
        yield
    except QueryError as error:
        from rich.cells import cell_len

        start = max(0, error.position - _CONTEXT_CHARACTERS)
        shown = query[start : error.position + _CONTEXT_CHARACTERS // 2].translate({9: " ", 10: " "})
        if shown:
            say(f"  {shown}\n  {' ' * cell_len(shown[: error.position - start])}^", aside=True)
        raise
