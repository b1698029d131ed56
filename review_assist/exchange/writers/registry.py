"""The table of formats. A format's library is imported only when a file is written."""

from collections.abc import Sequence
from pathlib import Path

from review_assist.exchange.writers.contract import Exporter, Results, unknown_format
from review_assist.exchange.writers.overlay import field_sheet_path, write_overlay
from review_assist.exchange.writers.paper import write_paper
from review_assist.exchange.writers.rationales import as_paper, write_csv_report, write_excel_report
from review_assist.plugins import EXPORTERS, load_plugins

_MOST_ON_PAPER = 20_000
_MOST_IN_EXCEL = 1_000_000


def _on_paper(results: Results, path: Path) -> Sequence[str]:
    return write_paper(as_paper(results), path)


_BUILT_IN = (
    Exporter(".pdf", "PDF", _on_paper, most_documents=_MOST_ON_PAPER),
    Exporter(".docx", "Word", _on_paper, most_documents=_MOST_ON_PAPER),
    Exporter(".html", "Web page", _on_paper),
    Exporter(".xlsx", "Excel", write_excel_report, most_documents=_MOST_IN_EXCEL),
    Exporter(".csv", "CSV", write_csv_report),
    Exporter(".jsonl", "JSON Lines", None),
    Exporter(".dat", "Concordance DAT", write_overlay, is_overlay=True, companion=field_sheet_path),
    Exporter(".csv", "CSV", write_overlay, is_overlay=True, companion=field_sheet_path),
)


def exporters() -> list[Exporter]:
    return [*_BUILT_IN, *load_plugins(EXPORTERS).values()]


def exporter_for(path: Path, *, overlay: bool = False) -> Exporter:
    """The first that takes the path's extension; with `overlay`, the first such overlay."""
    choices = [each for each in exporters() if each.is_overlay or not overlay]
    for exporter in choices:
        if exporter.extension.lower() == path.suffix.lower():
            return exporter
    raise unknown_format(path, [each.extension for each in choices])
