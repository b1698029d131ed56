"""The rationale report: on paper, in Excel and as CSV."""

from collections.abc import Iterator
from pathlib import Path

from review_assist.exchange.writers.contract import WORK_PRODUCT, Entry, Quotation, Results
from review_assist.exchange.writers.paper import Block, Card, FactList, Heading, Paper, Paragraph, Passage
from review_assist.exchange.writers.sheets import Cell, Column, Sheet, write_csv
from review_assist.exchange.writers.wording import spell_date
from review_assist.plurals import counted

_TITLE = "Rationale report"
_HOW_TO_READ = (
    "A score runs from 0 to 1: the higher, the likelier the model finds the document responsive. The "
    "quotations are the passages that it scored highest, best first. The score reduction is how far the "
    "score falls when they are all taken out: a large fall means that they carry the prediction. Scores "
    "are predictions; coding is a reviewer’s decision. Dates are in UTC."
)
_DOCUMENT_COLUMNS = (
    Column("Control Number", 17),
    Column("Title", 38, "wrapped"),
    Column("From", 26, "wrapped"),
    Column("Date (UTC)", 13, "date"),
    Column("Custodian", 16, "wrapped"),
    Column("Coding", 16),
    Column("Score", 9, "score"),
    Column("Score without rationales", 15, "score"),
    Column("Score reduction", 12, "score"),
    Column("Best quotation", 70, "wrapped"),
    Column("Remark", 28, "wrapped"),
)
_QUOTATION_COLUMNS = (
    Column("Control Number", 17),
    Column("Rank", 8, "whole"),
    Column("Page", 8, "whole"),
    Column("Passage score", 11, "score"),
    Column("Before", 40, "lead_in"),
    Column("Quotation", 70, "quoted"),
    Column("After", 40, "context"),
)
_WITHHELD = "Text left out: privileged, possibly privileged, or related to such a document."


def as_paper(results: Results) -> Paper:
    return Paper(_TITLE, f"{results.matter}: {results.issue}", WORK_PRODUCT, _blocks(results))


def write_excel_report(results: Results, path: Path) -> None:
    from review_assist.exchange.writers.excel import workbook

    facts = [("Matter", results.matter), ("Issue", results.issue), *results.summary]
    facts += [*(("Notice", notice) for notice in results.notices), ("How to read it", _HOW_TO_READ)]
    with workbook(path) as book:
        book.add_summary(_TITLE, WORK_PRODUCT, facts)
        add_document = book.add_sheet("Documents", _DOCUMENT_COLUMNS, WORK_PRODUCT)
        add_quotation = book.add_sheet("Quotations", _QUOTATION_COLUMNS, WORK_PRODUCT)
        for entry in results.entries:
            add_document(_document_row(entry))
            for rank, each in enumerate(entry.quotations, 1):
                add_quotation(
                    (
                        entry.control_number,
                        rank,
                        each.page,
                        _rounded(each.score),
                        each.before,
                        each.text,
                        each.after,
                    )
                )


def write_csv_report(results: Results, path: Path) -> None:
    """A row for each document, with nothing above the header: the model and the marking are columns."""

    def in_context(rank: int, each: Quotation) -> str:
        return f"{rank}. {each.before}«{each.text}»{each.after}{f' (page {each.page})' if each.page else ''}"

    def row(entry: Entry) -> list[Cell]:
        quotations = "\n".join(in_context(*each) for each in enumerate(entry.quotations, 1))
        return [*_document_row(entry), quotations, model, WORK_PRODUCT]

    model = ". ".join([results.model_version, *results.cautions])
    columns = [*_DOCUMENT_COLUMNS, *map(Column, ("Quotations in context", "Model", "Marking"))]
    write_csv(Sheet(_TITLE, columns, map(row, results.entries)), path)


def _document_row(entry: Entry) -> list[Cell]:
    remarks = "Text withheld" * entry.is_withheld, "No text" * (entry.score is None)
    return [
        entry.control_number,
        entry.title,
        entry.author,
        entry.date,
        entry.custodian,
        entry.coding,
        *map(_rounded, (entry.score, entry.score_without_rationales, entry.score_reduction)),
        entry.quotations[0].text if entry.quotations else "",
        "; ".join(filter(None, (*remarks, entry.duplicate_of and f"Duplicate of {entry.duplicate_of}"))),
    ]


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 4)


def _blocks(results: Results) -> Iterator[Block]:
    yield FactList(results.summary)
    yield from (Paragraph(notice, is_notice=True) for notice in results.notices)
    yield Heading("How to read this report")
    yield Paragraph(_HOW_TO_READ)
    yield Heading(
        f"{counted(results.count, 'document')}, highest score first" if results.count else "No documents"
    )
    quoted: set[str] = set()
    for entry in results.entries:
        yield _card(entry, is_repeat=entry.duplicate_of in quoted)
        if entry.quotations:
            quoted.add(entry.control_number)


def _card(entry: Entry, is_repeat: bool) -> Card:
    details = [
        entry.date and spell_date(entry.date),
        entry.author,
        entry.custodian and f"Custodian {entry.custodian}",
        f"Coded {entry.coding.lower()}" if entry.coding else "Not coded",
    ]
    passages = [
        Passage(each.before, each.text, each.after, f"Page {each.page}" if each.page else "")
        for each in entry.quotations
        if not is_repeat
    ]
    score = "No score" if entry.score is None else f"{entry.score:.2f}"
    remark = f"A duplicate of {entry.duplicate_of}, which is quoted above." if is_repeat else _remark(entry)
    return Card(
        entry.control_number, entry.title, score, [each for each in details if each], passages, remark
    )


def _remark(entry: Entry) -> str:
    if entry.is_withheld:
        return _WITHHELD
    if entry.score is None:
        return "It has no text for the model to read."
    if entry.score_without_rationales is None:
        return "No passage stands out."
    these = "this passage" if len(entry.quotations) == 1 else f"these {len(entry.quotations)} passages"
    score, without = round(entry.score, 2), round(entry.score_without_rationales, 2)
    change = f"a reduction of {score - without:.2f}" if score > without else "no reduction"
    return f"Without {these} the score is {without:.2f}: {change}."
