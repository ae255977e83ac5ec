"""What a search does about a program that did not pass: count it as a known bug, or hand it to triage."""

from collections import Counter
from collections.abc import Callable, Sequence

from clfuzz.findings.failure import Outcome
from clfuzz.findings.record import Sighting
from clfuzz.findings.signature import culprit
from clfuzz.findings.store import Store, StoreError
from clfuzz.program.simulate import Case
from clfuzz.search.narrowing import narrowed
from clfuzz.search.reporter import Reporter
from clfuzz.search.steering import Steering
from clfuzz.search.unblocking import with_nothing_held_back
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage import causes, history
from clfuzz.triage.filing import count_sighting
from clfuzz.triage.sighting import SlowSort, sight, slow_sort

_ALWAYS_TRIAGED = 3  # sightings of a signature that a finding has already; then only at each doubling
_RECENT, _RECENT_IF_LARGE = 60, 240  # seconds
_BLOCKING = "a call blocks behind a user event"


class FailureHandler:
    def __init__(
        self,
        probed: ProbedTarget,
        store: Store,
        steering: Steering,
        run: Callable[[Case], Outcome],
        reporter: Reporter,
    ) -> None:
        self._probed, self._store, self._steering = probed, store, steering
        self._run, self._reporter = run, reporter
        self._pending = store.pending(probed.target.label)
        self._known = causes.Known(store, probed.target.label)
        self._counts = Counter[str]()  # sightings not yet written, by finding
        self._unexplained = Counter[str]()  # by signature
        self._slow: list[Sighting] = []  # those of this lane that still wait
        self._shrinking_since: dict[str, float] = {}
        self._reasons = Counter[str]()

    def waiting(self, sort: SlowSort) -> int:
        """Recent ones only, so that a stubborn one cannot keep a source from its work.

        A large finding counts while it is being minimized, since that takes the memory.
        """
        now = self._reporter.elapsed_s
        since = [sighting.seen_at_s for sighting in self._slow if slow_sort(sighting) == sort]
        for cause in self._steering.causes if sort == "large" else ():
            if cause.is_large_and_unminimized:
                since.append(self._shrinking_since.setdefault(cause.id, now))
        return sum(now - then < (_RECENT_IF_LARGE if sort == "large" else _RECENT) for then in since)

    def refresh(self) -> None:
        if (known := self._known.causes()) is not self._steering.causes:
            self._steering.know(known)
        suspects = self._steering.suspects
        for signature in suspects.signatures:
            if signature != _BLOCKING and signature not in self._pending and not self._unexplained[signature]:
                suspects.acquit(signature)
        self._slow = [sighting for sighting in self._slow if sighting.key in self._pending]
        self._steering.refresh()

    def handle(self, case: Case, outcome: Outcome, earlier: Sequence[bytes], cost: float) -> None:
        if outcome.failure is None:
            self._note_inconclusive(case, outcome, cost)
            free = with_nothing_held_back(case.ops, self._probed.limits) if outcome.hung else None
            if free and (again := self._run(free)).failure:
                self.handle(free, again, (), cost)
            return
        self.refresh()
        kind = outcome.failure.kind
        known, began = self._steering.causes, self._reporter.elapsed_s
        explained, rest = causes.explain(case, outcome, known, self._probed.limits, self._run, earlier)
        cost += self._reporter.elapsed_s - began
        for cause in known:
            is_present = (cause.kind == kind or cause.promise or cause in explained) and cause.is_in(case.ops)
            if is_present or (cause.promise and cause in explained):
                self._steering.avoid(cause, cost)
        for cause in explained:
            self._counts[cause.id] += 1
            self._reporter.log("sighting", signature=sight(case, outcome).signature, finding=cause.id)
        if rest and (small := narrowed(*rest, self._probed.limits, self._run))[1] is not rest[1]:
            self.handle(*small, (), cost)
        elif rest:
            self._hand_on(
                *rest, earlier if rest[0] is case else (), cost, hasty=outcome.hasty or rest[1].hasty
            )
        self._steering.refresh()

    def _note_inconclusive(self, case: Case, outcome: Outcome, cost: float) -> None:
        if outcome.hung:  # it blocks while work is held back, which is allowed, but slow to find out
            gate = next((op for op in case.ops if op.holds_work_back), None)
            self._steering.suspects.note(_BLOCKING, case.ops, gate, cost)
        reason = outcome.inconclusive
        self._reasons[reason] += 1
        if self._reasons[reason].bit_count() == 1:
            self._reporter.log("inconclusive", reason=reason, count=self._reasons[reason])

    def _hand_on(
        self, case: Case, outcome: Outcome, earlier: Sequence[bytes], cost: float, *, hasty: bool
    ) -> None:
        sighting = sight(case, outcome, self._reporter.elapsed_s)
        sighting.hasty, sighting.heap_check = hasty, self._probed.options.heap_check
        if slow_sort(sighting) in (None, "large"):  # small programs have a large object now and then
            self._steering.suspects.note(sighting.key, case.ops, culprit(case.ops, sighting.failure), cost)
        queued = sighting.key not in self._pending and self._is_worth_triage(sighting)
        self._reporter.log("sighting", signature=sighting.signature, finding=None, queued=queued)
        if queued:
            self._reporter.patiently(lambda: self._pending.put(sighting, history.pack(earlier)))
            self._slow += [sighting] * bool(slow_sort(sighting))

    def _is_worth_triage(self, sighting: Sighting) -> bool:
        """A known signature on a program that no finding explains may be a new bug, but less so each time."""
        if sighting.variant or not any(
            sighting.signature in cause.signatures for cause in self._steering.causes
        ):
            return True
        self._unexplained[sighting.signature] += 1
        count = self._unexplained[sighting.signature]
        return count <= _ALWAYS_TRIAGED or count.bit_count() == 1

    def write_counts(self) -> None:
        target = self._probed.target
        for finding_id, count in list(self._counts.items()):
            try:
                with self._store.editing(finding_id) as finding:
                    seen = finding.drivers[target.label]
                    came_back = count_sighting(seen, self._store.origin, target.build, count)
            except (StoreError, KeyError):
                came_back = False  # somebody has deleted it
            del self._counts[finding_id]
            if came_back:
                self._reporter.log(
                    "finding", news="regression", id=finding.id, title=finding.title, reproduced=True
                )
