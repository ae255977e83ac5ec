"""What all work on one target's sightings shares: its trials, its control, and filing with an announcement."""

from collections.abc import Callable, Sequence

from msgspec import structs

from clfuzz.findings.failure import Outcome
from clfuzz.findings.record import Finding, Sighting
from clfuzz.findings.specimen import Specimen
from clfuzz.findings.store import Store
from clfuzz.ops.base import Op
from clfuzz.program.simulate import Case
from clfuzz.runner.runner import Runner
from clfuzz.targets import probes
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage import causes, filing
from clfuzz.triage.blocks import BlockFinder
from clfuzz.triage.filing import Filed
from clfuzz.triage.loan import Loan
from clfuzz.triage.reduce import Reduced
from clfuzz.triage.sighting import sight
from clfuzz.triage.trial import Trial

_MOST_ON_THE_WAY = 2  # from one sighting; a damaged heap fails in dozens of ways


class DeviceTrouble(Exception):
    """The machine or the device is at fault, and not one program."""


class Desk:
    def __init__(self, store: Store, runner: Runner, probed: ProbedTarget) -> None:
        self.store, self.runner, self.probed = store, runner, probed
        self.pending = store.pending(probed.target.label)
        self.known = causes.Known(store, probed.target.label)
        self.blocks = BlockFinder(runner, probed.limits)
        self.loan: Loan | None = None
        self.keeps_program = False  # nothing can tell whether a smaller one's `expect` lines would be right
        self.is_beside_search = False  # which keeps the cores busy
        self.on_filed: Callable[[Filed], None] = lambda filed: None
        # Nothing of the sighting can be lost now.
        self.on_settled: Callable[[Filed], None] = lambda filed: None
        self.on_dependable: Callable[[], None] = lambda: None  # it fails every time, so minimizing will end
        self.on_unexplained: Callable[[], None] = lambda: None
        self.on_nearly_filed: Callable[[], None] = lambda: None
        self.on_joined: Callable[[str, Finding], None] = lambda former_id, finding: None
        self._met: set[str] = set()
        # The compiler has worked since these sightings, so it is not to blame for one that comes again.
        self._seen_before_a_build: set[tuple[str, float]] = set()

    def trial(self, ops: Sequence[Op], sighting: Sighting) -> Trial:
        room = 0 if sighting.on_the_way else _MOST_ON_THE_WAY

        def on_other(case: Case, outcome: Outcome) -> None:
            nonlocal room
            room -= room > 0 and self._queue_other(case, outcome, sighting.seen_at_s)

        trial = Trial(self.runner, self.probed.limits, ops, sighting.failure, on_other)

        def accepts(case: Case) -> bool:
            """Minimizing must not slide from this bug into a known one that looks the same."""
            others = (cause for cause in self.known.causes() if cause.id != trial.saved_as)
            alike = (
                c for c in others if c.looks_like(trial.failure) or (trial.is_wild and c.kind == "crash")
            )
            slides = any(
                cause.is_in(case.ops) and not any(map(cause.is_in, trial.origins)) for cause in alike
            )
            return not slides and not self.keeps_program

        trial.accepts, trial.may_crowd = accepts, not self.is_beside_search
        if self.loan and any(op.builds_quickly() for op in ops) and self.loan.renew():
            trial.loan = self.loan
        return trial

    def _queue_other(self, case: Case, outcome: Outcome, seen_at_s: float) -> bool:
        """A failure that turned up on the way, unless it looks like a known one. The search will tell."""
        other = sight(case, outcome, seen_at_s, on_the_way=True)
        if other.signature in self._met or other.key in self.pending or self.keeps_program:
            return False
        for cause in self.known.causes():
            may_be_behind = cause.looks_like(other.failure) or cause.may_have_damaged(other.failure)
            if other.signature in cause.signatures or (may_be_behind and cause.is_in(case.ops)):
                return False
        self._met.add(other.signature)
        self.pending.put(structs.replace(other, heap_check=self.probed.options.heap_check))
        return True

    def require_control(self, ops: Sequence[Op], sighting: Sighting) -> None:
        may_be_the_toolchain = sighting.failure.kind != "wrong-data" and any(op.builds for op in ops)
        builds = may_be_the_toolchain and (sighting.key, sighting.seen_at_s) not in self._seen_before_a_build
        waiting = {
            (each.key, each.seen_at_s) for each in self.pending.all() if builds and not each.on_the_way
        }
        self.runner.restart()
        if problem := probes.trouble(self.runner, self.probed.limits, build=builds):
            raise DeviceTrouble(f"a trivial program or build fails too ({problem})")
        if builds:
            self._seen_before_a_build = waiting

    def count(
        self, blamed: Sequence[causes.Cause], sighting: Sighting, sites: Sequence[str] = ()
    ) -> Filed | None:
        filed = None
        for cause in blamed:
            self.on_filed(filed := filing.add_sighting(self.store, self.probed, cause.id, sighting, sites))
        return filed

    def is_a_face(self, trial: Trial, ops: Sequence[Op]) -> bool:
        return filing.is_a_face(self.store, self.probed, Specimen(ops, trial.failure), self.blocks.own_code)

    def file(self, trial: Trial, reduced: Reduced, sighting: Sighting) -> Filed:
        self.require_control(reduced.result.ops, sighting)
        extras = {"original.clp": sighting.program, "stderr.txt": filing.scrub(trial.stderr)}
        filed = filing.file(
            self.store, self.probed, sighting, reduced, trial.failure, extras, self.blocks.own_code
        )
        trial.saved_as = filed.finding.id
        if filed.former_id:
            self.on_joined(filed.former_id, filed.finding)
        self.on_filed(filed)
        return filed
