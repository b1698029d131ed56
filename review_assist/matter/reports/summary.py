"""What reports say of the matter and its model."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from review_assist.exchange.writers.wording import spell_date, spell_time
from review_assist.matter.demo import SYNTHETIC_NOTICE
from review_assist.matter.models import ModelInfo
from review_assist.models.registry import get_method, is_installed
from review_assist.plurals import counted

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter
    from review_assist.matter.validation import Attempt


def model_version(info: ModelInfo) -> str:
    return f"Model {info.id} ({info.method}), {info.finished_at:%Y-%m-%d %H:%M} UTC"


def model_facts(info: ModelInfo) -> list[tuple[str, str]]:
    sources = [f"{info.responsive:,} responsive and {info.not_responsive:,} not responsive documents"]
    sources += [f"{counted(info.presumed, 'uncoded document')}, presumed not responsive"] * bool(
        info.presumed
    )
    sources += [counted(info.marks, "marked passage")] * bool(info.marks)
    sources += ["the wording of the request"] * bool(info.request)
    summary = get_method(info.method).summary if is_installed(info.method) else "It came from a plugin"
    return [
        ("Model", f"Number {info.id}, trained {spell_time(info.finished_at)} by {info.trained_by}"),
        ("Method", f"{info.method.capitalize()}. {summary}."),
        ("Learnt from", "; ".join(sources)),
    ]


def validation_fact(attempts: "list[Attempt]") -> tuple[str, str]:
    """Of the last attempt that reached a result."""
    last = next((attempt for attempt in reversed(attempts) if attempt.figures), None)
    if last is None:
        return "Validation", "Recall has not been measured on a blind random sample."
    stale = " It is stale: the population or its coding has changed since." * bool(last.stale_because)
    basis = f"attempt {last.number} of {len(attempts)}, drawn {spell_date(last.drawn_at)}"
    return (
        "Validation",
        f"{last.verdict} That is {basis}, under {last.terms.convention.in_a_sentence}.{stale}",
    )


def prepared_fact(matter: "Matter") -> tuple[str, str]:
    return "Prepared", f"{spell_time(datetime.now(UTC))} by {matter.reviewer}, with Review Assist"


def matter_notices(matter: "Matter") -> list[str]:
    return [SYNTHETIC_NOTICE] * matter.is_synthetic
