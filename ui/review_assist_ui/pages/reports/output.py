"""What the page's cards share: choosing documents, choosing a file, and writing it in the background."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QLayout

from review_assist import Matter, ReviewAssistError
from review_assist_ui.context import Context
from review_assist_ui.formats import file_name
from review_assist_ui.widgets import (
    STRETCH,
    Button,
    Card,
    Choice,
    JobProgress,
    Label,
    Notice,
    choose_save_path,
    column,
    confirm,
    row,
)


class Scope(NamedTuple):
    """Which documents. With nothing set, those that the card writes by default."""

    everything: bool = False
    saved_search: str = ""
    ids: tuple[int, ...] | None = None

    def resolve(self, matter: Matter) -> Sequence[int] | None:
        return (
            matter.search.select(matter.search.saved_as(self.saved_search)) if self.saved_search else self.ids
        )


class ScopeChoice(Choice):
    """The card's own options, then Review's list and selection, then the saved searches."""

    def __init__(self, context: Context, own: Mapping[Scope, str]) -> None:
        super().__init__("Documents")
        self._context, self._own = context, own
        self._scopes: dict[str, Scope] = {}
        self.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.offer(())

    @property
    def scope(self) -> Scope:
        return self._scopes[self.value]

    def offer(self, saved_searches: Sequence[str]) -> None:
        options = {text: (scope, text) for scope, text in self._own.items()}
        for name, ids in (
            ("Listed in Review", self._context.listed),
            ("Selected in Review", self._context.selection),
        ):
            if len(ids):
                options[name] = Scope(ids=tuple(ids)), f"{name} ({len(ids):,})"
        options |= {
            f"Saved: {name}": (Scope(saved_search=name), f"Saved search: {name}") for name in saved_searches
        }
        self._scopes = {key: scope for key, (scope, _) in options.items()}
        self.set_options({key: text for key, (_, text) in options.items()})


class OutputCard(Card):
    """A subclass lays out its controls with `arrange`, and says in `outlook` what would be written."""

    button_role = ""

    def __init__(self, context: Context, switch: QCheckBox, title: str, subtitle: str) -> None:
        super().__init__(title, subtitle)
        self.context, self.matter, self._switch = context, context.matter, switch
        self._reader, self._path = context.reader(self), Path()
        self._is_ready = False
        self.summary, self.progress = Label(wrap=True), JobProgress()
        self.result = Notice("", "positive", Button("Show the folder", self._show_folder, "link"))
        self.save = Button("Save as…", self.ask_where, self.button_role, icon="download")

    @property
    def issue(self) -> str:
        return self.context.issue or ""

    @property
    def includes_privileged(self) -> bool:
        return self._switch.isChecked()

    def arrange(self, *fields: tuple[QLayout, int]) -> None:
        controls = row(*fields, column(STRETCH, self.save, spacing=0), spacing=12)
        self.add(controls, self.summary, self.progress, self.result, STRETCH)

    def outlook(self) -> Callable[[], str]:
        """Reads the controls, and returns the work that finds the sentence."""
        raise NotImplementedError

    def ask_where(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self._is_ready = False
        self._enable()
        self._reader.run(self.outlook(), self._foresee, self._refuse)

    def ask_for_file(self, name: str, formats: Choice, on_chosen: Callable[[Path, bool], object]) -> None:
        """`on_chosen` is told whether the user agreed to replace the file."""
        extension = formats.value

        def chosen(path: Path) -> None:
            if path.suffix.lower() == extension:  # the dialog has asked about replacing it
                on_chosen(path, path.exists())
            elif (path := path.with_name(path.name + extension)).exists():
                text = "A file of that name is already in the folder."
                confirm(self, f"Replace {path.name}?", text, "Replace", lambda: on_chosen(path, True))
            else:
                on_chosen(path, False)

        suggestion = file_name(f"{self.matter.name} {name}") + extension
        kinds = f"{formats.currentText().partition(' (')[0]} (*{extension})"
        choose_save_path(self, self.title.text(), suggestion, kinds, chosen)

    def write(self, work: str | Callable[..., Any], path: Path, *arguments: object, **options: Any) -> None:
        job = self.context.run_job(f"Writing {path.name}", work, path, *arguments, **options)
        self._path = path
        self.result.set("")
        self.progress.watch(job)
        job.done.connect(lambda outcome: self.result.set(str(outcome)))
        job.ended.connect(self._enable)
        self._enable()
        self._switch.setChecked(False)

    def _foresee(self, sentence: str) -> None:
        self.summary.show_text(sentence)
        self._is_ready = True
        self._enable()

    def _refuse(self, error: BaseException) -> None:
        if isinstance(error, ReviewAssistError):
            self.summary.show_text(str(error))
        else:
            self.context.show_error(error)

    def _enable(self) -> None:
        self.save.setEnabled(self._is_ready and not self.progress.is_running)

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._path.parent))
