"""Starting to train, from whichever page."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QWidget

from review_assist.matter.models import ModelInfo
from review_assist.matter.training import estimate, spell_estimate
from review_assist.models.registry import get_method
from review_assist_ui.context import Change, Context
from review_assist_ui.jobs import Job
from review_assist_ui.widgets import confirm


def start_training(
    parent: QWidget,
    context: Context,
    issue: str,
    method: str,
    settings: Mapping[str, Any],
    watch: Callable[[Job], object],
) -> None:
    """A slow method first says how long it will take. `watch` is given each job."""

    def train() -> None:
        job = context.run_job("Training", "train", issue, method, settings, changes=Change.MODEL)
        job.done.connect(tell)
        watch(job)

    def tell(model: ModelInfo) -> None:
        context.notify(" ".join([f"The {method} model is now in use, {trained_on(model)}.", *model.notes]))

    def ask(seconds: float) -> None:
        confirm(parent, f"Train the {method} model?", spell_estimate(seconds), "Train", train)

    if get_method(method).is_slow:
        estimating = context.run_job("Estimating the time", estimate, issue, method, settings)
        estimating.done.connect(ask)
        watch(estimating)
    else:
        train()


def trained_on(model: ModelInfo) -> str:
    return f"trained on {model.responsive:,} responsive and {model.not_responsive:,} not responsive documents"
