"""What every kind of load does around its reading."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from review_assist.errors import CancelledError, ReviewAssistError
from review_assist.failures import explain_failure
from review_assist.matter import index
from review_assist.matter.loading.records import Item, storable
from review_assist.matter.loading.report import OUR_PARTY
from review_assist.matter.loading.threads import link_threads
from review_assist.matter.loading.writer import Origin, Writer
from review_assist.plugins import plugin_behind
from review_assist.progress import Progress
from review_assist.readers.contract import ReadOptions
from review_assist_storage import loading

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter


class Session:
    def __init__(self, matter: "Matter", options: ReadOptions, progress: Progress) -> None:
        self.writer = Writer(matter.store)
        self.load_id: int | None = None
        self.warnings: list[str] = []
        self._matter, self._options, self._progress = matter, options, progress

    def party_named(self, name: str) -> str:
        """As the matter already spells it, so that a slip of letter case does not make another party."""
        name = " ".join(storable(name).split()) or OUR_PARTY
        known = [*self._matter.documents.parties(), OUR_PARTY]
        return next((party for party in known if party.casefold() == name.casefold()), name)

    def start(self, kind: str, sources: Iterable[Path], party: str, custodian: str) -> int:
        with self._matter.store.writing() as connection:
            self.load_id = loading.start_load(
                connection,
                kind=kind,
                sources=[storable(str(source)) for source in sources],
                party=party,
                custodian=storable(custodian).strip(),
                loaded_by=self._matter.reviewer,
            )
        return self.load_id

    def read(self, work: Iterable[tuple[Item, Origin]], count: int) -> None:
        """Read and store these items. If it is cancelled, the families read so far are kept."""
        from review_assist.matter.loading.pipeline import Pipeline

        origins: deque[Origin] = deque()

        def items() -> Iterator[Item]:
            for item, origin in work:
                origins.append(origin)
                yield item

        spool, reported = self._matter.store.cache_folder / "spool", 0
        self._progress("Reading", 0, count)
        try:
            pipeline = Pipeline(spool, self.writer.vocabulary, self._options, count, self._matter.cluster)
            with closing(pipeline):
                for record in pipeline.read(items()):
                    if record.depth == 0:
                        self.writer.begin(origins.popleft())
                    self.writer.add(record)
                    if pipeline.done != reported:
                        reported = pipeline.done
                        self._progress("Reading", reported, pipeline.found)
        except CancelledError:
            self.writer.commit()
            raise
        self.writer.finish()
        self.warnings += sorted(pipeline.warnings)


@contextmanager
def load_session(matter: "Matter", options: ReadOptions, progress: Progress) -> Iterator[Session]:
    """One load at a time. Afterwards the new documents are threaded, indexed and, if it is quick, scored."""
    store = matter.store
    with store.exclusively("load", "Another load is running in this matter; wait for it to finish."):
        session = Session(matter, options, progress)
        try:
            yield session
        except OSError as error:
            message = f"The load stopped ({error.strerror}); put that right, then load again to carry on."
            raise ReviewAssistError(message) from error
        progress("Linking threads", 0, 0)
        link_threads(store)
        index.catch_up(store, progress)
        for issue in matter.issues.all():
            if issue.model_id and not matter.models.is_slow(issue.name):
                try:
                    matter.models.score_new(matter.models.current(issue.name), progress)
                except Exception as error:
                    if not plugin_behind(error) or isinstance(error, CancelledError):
                        raise
                    session.warnings.append(f"{issue.name} has no new scores. {explain_failure(error)}")
        if session.load_id:
            with store.writing() as connection:
                loading.finish_load(connection, session.load_id)
