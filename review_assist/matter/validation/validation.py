"""`matter.validation`."""

import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING

from review_assist.errors import ReviewAssistError
from review_assist.matter.coding import Decision, How
from review_assist.matter.team.leases import Leases
from review_assist.matter.validation import evidence
from review_assist.matter.validation.advice import Advice, advise
from review_assist.matter.validation.attempts import Attempt, Conclusion
from review_assist.matter.validation.control import ControlSet, read_control_set, read_labels
from review_assist.matter.validation.conventions import figures_of
from review_assist.matter.validation.frame import Frame, Group, survey
from review_assist.matter.validation.planning import DEFAULT_TARGET, Plan, Terms, check_target, make_plan
from review_assist.quality.sampling import draw
from review_assist_storage import Connection, Row, coding, models, samples

if TYPE_CHECKING:
    from review_assist.matter.issues import Issue
    from review_assist.matter.matter import Matter

DEFAULT_CONTROL_SIZE = 400
_WHOLE = "population"
_SEEDS = 10**9


class Validation:
    """A validation is `start`ed, each document that you `take` is `decide`d blind, and it is `finish`ed."""

    def __init__(self, matter: "Matter") -> None:
        self._matter, self._store = matter, matter.store
        self._surveyed = lru_cache(maxsize=2)(lambda _version, *arguments: survey(matter, *arguments))

    def decide(self, control_number: str, issue: str, decision: Decision | str | None) -> None:
        """Code a sampled document that was shown blind. The decision also becomes its coding."""
        found, (document_id,) = self._matter.issues[issue], self._matter.documents.ids_of([control_number])
        with self._store.reading() as connection:
            drawn = _open_sample(connection, found), _control_sample(connection, found)
            is_sampled = any(samples.holds(connection, each.id, document_id) for each in drawn if each)
        if not is_sampled:  # or the process report would say that it was drawn at random
            raise ReviewAssistError(
                f"{control_number} is in neither an open validation nor the control set; code it as usual."
            )
        self._matter.coding.decide(control_number, issue, decision, how=How.BLIND)

    def waiting(self, issue: str) -> list[int]:
        """Ids of the documents to read blind: the open validation's or, failing that, the control set's."""
        found = self._matter.issues[issue]
        with self._store.reading() as connection:
            return next(_waiting_lists(connection, found), [])

    def take(self, issue: str, count: int = 1, among: Sequence[int] | None = None) -> list[int]:
        """The next of the `waiting` documents, or of those `among` either sample's.

        In a shared matter they are leased, in place of the last lot, so that no colleague is served them.
        Take none to hand the last lot back.
        """
        wanted = self.waiting(issue) if among is None else among
        if not self._matter.is_shared:
            return list(wanted[:count])
        found = self._matter.issues[issue]
        with self._store.reading() as connection:
            undecided = set(chain.from_iterable(_waiting_lists(connection, found)))
            as_of = coding.last_coding_id(connection)
        waiting = [each for each in wanted if each in undecided]
        return Leases(self._store, self._matter.reviewer).take_blind(found.id, waiting, as_of, count)

    def draw_control_set(
        self, issue: str, size: int = DEFAULT_CONTROL_SIZE, population: str | None = None
    ) -> ControlSet:
        """Drawing again keeps the seed, so it enlarges the set, or brings it up to date with new loads."""
        if size < 1:
            raise ReviewAssistError(f"A control set cannot have {size:,} documents; give 1 or more.")
        found = self._matter.issues[issue]
        frame = self._frame(found, population)
        candidates = frame.with_text
        if 2 * size > len(candidates):
            raise ReviewAssistError(
                f"A control set of {size:,} would keep more than half of the {len(candidates):,} documents "
                f"with text from training; choose {len(candidates) // 2:,} or fewer."
            )
        with self._store.writing() as connection:
            earlier = _control_sample(connection, found)
            seed = earlier.design["seed"] if earlier else secrets.randbelow(_SEEDS)
            samples.add(
                connection,
                [(candidates[number], _WHOLE) for number in draw(candidates, size, seed)],
                {_WHOLE: evidence.pack(list(candidates.values()))},
                issue_id=found.id,
                purpose=samples.CONTROL,
                design={"seed": seed, "population": population},
                drawn_by=self._matter.reviewer,
            )
        control_set = self.control_set(issue)
        assert control_set is not None
        return control_set

    def control_set(self, issue: str) -> ControlSet | None:
        found = self._matter.issues[issue]
        with self._store.reading() as connection:
            if not (sample := _control_sample(connection, found)):
                return None
            frozen = evidence.unpack(samples.frozen(connection, sample.id)[_WHOLE])
            now = self._frame(found, sample.design["population"])
            return read_control_set(connection, sample, now, frozen)

    def control_labels(self, issue: str) -> dict[int, bool]:
        """Whether each document is responsive, for the unbroken reviewed start of the control set."""
        found = self._matter.issues[issue]
        with self._store.reading() as connection:
            sample = _control_sample(connection, found)
            return read_labels(connection, sample)[0] if sample else {}

    def advice(self, issue: str, target: float = DEFAULT_TARGET, population: str | None = None) -> Advice:
        """What the stopping rules make of the review so far."""
        check_target(target)
        found = self._matter.issues[issue]
        frame = self._frame(found, population)
        with self._store.reading() as connection:
            log = list(samples.log_since(connection, found.id, 0))
            predicted = models.ranking(connection, found.model_id, found.cutoff) if found.model_id else ()
        return advise(frame, log, {row.id for row in predicted}, target)

    def without_text(self, issue: str, population: str | None = None) -> list[int]:
        """Ids of the documents that no figure covers, since they have no usable text."""
        return list(self._frame(self._matter.issues[issue], population).groups[Group.NO_TEXT].values())

    def plan(self, issue: str, terms: Terms | None = None) -> Plan:
        """The sample that `start` would draw, and what it could prove."""
        terms = terms or Terms()
        return make_plan(self._frame(self._matter.issues[issue], terms.population, terms.cutoff), terms)

    def start(self, issue: str, terms: Terms | None = None, *, seed: int | None = None) -> Attempt:
        """Freeze the population, and draw a sample from it. Give a `seed` only if the parties agreed one."""
        if seed is not None and not 0 <= seed < 2**63:
            raise ReviewAssistError(f"A seed is a whole number of up to 18 digits, not {seed}.")
        found, terms = self._matter.issues[issue], terms or Terms()
        chosen_seed = secrets.randbelow(_SEEDS) if seed is None else seed
        frame = self._frame(found, terms.population, terms.cutoff)
        plan = make_plan(frame, terms)
        drawn = {
            number: (frame.groups[group][number], group)
            for group, stratum in plan.strata.items()
            for number in draw(frame.groups[group], stratum.sampled, chosen_seed)
        }
        # The order of the draw would give away the large groups, whose hashes are the lowest.
        members = [drawn[number] for number in draw(drawn, len(drawn), f"{chosen_seed}:order")]
        design = {
            "terms": asdict(terms),
            "seed": chosen_seed,
            "seed_was_given": seed is not None,
            "strata": {str(group): (each.size, each.sampled) for group, each in plan.strata.items()},
            "without_text": plan.without_text,
            "unread_without_text": frame.unread_without_text,
            "last_coding_id": frame.last_coding_id,
            "last_text_id": frame.last_text_id,
            "model_id": frame.model_id,
        }
        frozen = {str(group): evidence.pack(list(ids.values())) for group, ids in frame.groups.items()}
        with self._store.writing() as connection:
            if _open_sample(connection, found):
                raise ReviewAssistError(
                    f"{found.name} has a validation under way; finish or abandon it first."
                )
            samples.add(
                connection,
                members,
                frozen,
                issue_id=found.id,
                purpose=samples.VALIDATION,
                design=design,
                drawn_by=self._matter.reviewer,
            )
        return self.attempts(issue)[-1]

    def finish(self, issue: str) -> Attempt:
        """Work out the figures, which can never be changed. Every sampled document must be decided."""
        return self._conclude(issue, None)

    def abandon(self, issue: str, reason: str) -> Attempt:
        """Give up the open validation. It stays in the record, with the reason and what it had found."""
        if not reason.strip():
            raise ReviewAssistError("The process report says why a validation was abandoned; give a reason.")
        return self._conclude(issue, reason.strip())

    def attempts(self, issue: str) -> list[Attempt]:
        """Every validation of the issue, failed and abandoned ones too, oldest first."""
        found, attempts = self._matter.issues[issue], []
        with self._store.reading() as connection:
            for number, row in enumerate(samples.drawn(connection, found.id, samples.VALIDATION), 1):
                waiting = [] if row.result else evidence.blind_answers(connection, row).waiting
                stale_because = []
                if not row.result or row.result["figures"]:
                    now = self._frame(found, row.design["terms"]["population"])
                    stale_because = evidence.stale_because(connection, row, now, found.model_id)
                attempts.append(Attempt.of(row, number, waiting, stale_because))
        return attempts

    def _frame(self, issue: "Issue", population: str | None, cutoff: float | None = None) -> Frame:
        """Surveyed again only once the documents, the culls, the coding or the model have changed."""
        with self._store.reading() as connection:
            last_coding_id = coding.last_coding_id(connection)
        size = len(self._matter.populations.members(population))
        return self._surveyed(
            (self._matter.search.catalog().version, size, last_coding_id), issue, population, cutoff
        )

    def _conclude(self, issue: str, abandoned_because: str | None) -> Attempt:
        found = self._matter.issues[issue]
        with self._store.writing() as connection:
            if not (sample := _open_sample(connection, found)):
                raise ReviewAssistError(f"{found.name} has no validation under way; start one first.")
            answers, figures = evidence.blind_answers(connection, sample), None
            responsive = [row for row in answers.members if answers.values.get(row.id) == Decision.RESPONSIVE]
            counts = Counter(Group(row.stratum) for row in responsive)
            if abandoned_because is None:
                if waiting := answers.waiting:
                    raise ReviewAssistError(
                        f"{len(waiting):,} of the sampled documents are unread or unsure; decide each "
                        "blind, since leaving any out would bias the result."
                    )
                strata = Attempt.of(sample, 0, [], []).strata
                figures = figures_of({g: replace(each, responsive=counts[g]) for g, each in strata.items()})
            conclusion = Conclusion(
                ended_by=self._matter.reviewer,
                ended_at=datetime.now(UTC),
                reviewers=sorted(answers.reviewers),
                answers=[
                    (i, value) for i, value in answers.values.items() if value and value in evidence.DECIDED
                ],
                responsive=counts,
                missed=[row.id for row in responsive if not Group(row.stratum).is_kept],
                revised=len(answers.revised),
                figures=figures,
                reason=abandoned_because or "",
            )
            samples.conclude(connection, sample.id, conclusion.to_json())
        return self.attempts(issue)[-1]


def _waiting_lists(connection: Connection, issue: "Issue") -> Iterator[list[int]]:
    if sample := _open_sample(connection, issue):
        yield evidence.blind_answers(connection, sample).waiting
    if sample := _control_sample(connection, issue):
        yield read_labels(connection, sample)[1]


def _open_sample(connection: Connection, issue: "Issue") -> Row | None:
    return next(
        (row for row in samples.drawn(connection, issue.id, samples.VALIDATION) if not row.result), None
    )


def _control_sample(connection: Connection, issue: "Issue") -> Row | None:
    return next(reversed(samples.drawn(connection, issue.id, samples.CONTROL)), None)
