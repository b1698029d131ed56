"""The frame of the Model page: what is in use, the jobs that it starts, and its tabs."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QTabBar

from review_assist.matter.quality.diagnosis import SYNTHETIC_WARNING
from review_assist_ui import formats
from review_assist_ui.context import Change, Context
from review_assist_ui.jobs import Job
from review_assist_ui.pages.base import Page
from review_assist_ui.pages.model.checks import ChecksTab, HistoryTab
from review_assist_ui.pages.model.overview import OverviewTab
from review_assist_ui.pages.model.parts import MEASURE, State, Tab
from review_assist_ui.pages.model.rationales import RationalesTab
from review_assist_ui.pages.model.training import TrainingDialog
from review_assist_ui.shell.training import start_training, trained_on
from review_assist_ui.widgets import STRETCH, Button, JobProgress, Label, Notice, column, row, rule

_TABS: dict[str, type[Tab]] = {
    "Overview": OverviewTab,
    "Rationales": RationalesTab,
    "Quality control": ChecksTab,
    "History": HistoryTab,
}


class ModelPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.state: State | None = None
        self._reader, self._tabs = context.reader(self), dict[str, Tab]()
        self.measure = Button(
            "Measure",
            lambda: self._run(*MEASURE),
            tip="Train every method on part of the coding, and test it on the rest. The model in use stays.",
        )
        self.train = Button("Train…", self.ask_to_train, "primary")
        self.progress, self.stale = JobProgress(), Notice(tone="warning")
        self.caution = Notice(tone="warning")
        self.synthetic = Label(SYNTHETIC_WARNING, "small", tone="warning")
        self.tab_bar = QTabBar(expanding=False, usesScrollButtons=False)
        self.tab_bar.setAccessibleName("Sections of the Model page")
        for name in _TABS:
            self.tab_bar.addTab(name)
        self.tab_bar.currentChanged.connect(lambda: self._fill_tab())
        self.lay_out("Model", tools=[self.measure, self.train])
        tabs = column(row(self.tab_bar, STRETCH, self.synthetic), rule(), spacing=0)
        self.add(tabs, self.progress, self.caution, self.stale)
        self.synthetic.hide()

    def refresh(self) -> None:
        if (issue := self.context.issue) is None:
            self.show_no_issue("model", "No model yet")
        else:
            self._reader.run(lambda: State.read(self.matter, issue), self._take)

    def ask_to_train(self) -> TrainingDialog | None:
        return TrainingDialog(self, self.state, self._start_training) if self.state else None

    def _take(self, state: State) -> None:
        self.state = state
        if not state.has_coding and not state.model:
            text = f"Code a few documents for {state.issue.name}, or import coding, and a model can learn."
            review = Button("Start reviewing", lambda: self.context.go_to("Review"), "primary")
            self.show_empty("model", "Nothing to learn from yet", text, review)
            return
        if model := state.model:
            when = formats.local_time(model.finished_at)
            self.subtitle.setText(
                f"In use for {state.issue.name}: {model.method}, {trained_on(model)} ({when})."
            )
        else:
            self.subtitle.setText(f"No model has been trained for {state.issue.name} yet.")
        self.synthetic.setVisible(state.is_synthetic)
        self.caution.set(state.method.caution if state.method else "")
        self.measure.setText("Measure again" if state.diagnosis else "Measure")
        self._fill_tab()
        self.show_content()

    def _fill_tab(self) -> None:
        if self.state is None:
            return
        name = list(_TABS)[self.tab_bar.currentIndex()]
        if name not in self._tabs:
            self._tabs[name] = _TABS[name](self.context)
            self._tabs[name].job_wanted.connect(self._run)
            self._tabs[name].training_wanted.connect(self.ask_to_train)
            self.add(self._tabs[name])
        for each, tab in self._tabs.items():
            tab.setVisible(each == name)
        diagnosis = self.state.diagnosis if self._tabs[name].shows_diagnosis else None
        self.stale.set(
            f"{diagnosis.stale} Measure again for today's figures." if diagnosis and diagnosis.stale else ""
        )
        self._tabs[name].take(self.state)

    def _start_training(self, issue: str, method: str, settings: Mapping[str, Any], request: str) -> None:
        self.context.write(
            lambda: self.matter.issues.update(issue, request=request),
            lambda _: start_training(self, self.context, issue, method, settings, self._watch),
            changes=Change.ISSUE,
        )

    def _run(self, title: str, work: str, arguments: Sequence[object]) -> None:
        if not self.progress.is_running:
            job = self.context.run_job(title, work, self.context.issue, *arguments)
            job.done.connect(lambda: self.refresh())
            self._watch(job)

    def _watch(self, job: Job) -> None:
        def enable() -> None:
            for button in (self.measure, self.train):
                button.setEnabled(not job.is_running)

        self.progress.watch(job)
        job.ended.connect(enable)
        enable()
