"""Borrowing a confirmed bug's program for a sighting that the bug explains, which saves minimizing it again.

The search is told nothing: it has to meet the bug by itself, and the program has to fail on this driver.
"""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct, structs

from clfuzz.findings import catalogue, promises
from clfuzz.findings.failure import Failure, Outcome
from clfuzz.findings.grouping import patterns_of
from clfuzz.findings.record import Finding
from clfuzz.findings.signature import driver_frames, plain_call, site
from clfuzz.findings.specimen import Specimen
from clfuzz.generate import frames
from clfuzz.model.errors import Rejected
from clfuzz.ops.base import Op
from clfuzz.ops.repeat import End, Repeat
from clfuzz.program.realign import realign
from clfuzz.program.simulate import Case, simulate
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage.causes import Cause
from clfuzz.triage.filing import seen_on

_RECENT = 1024  # programs of a history


class Precedent(Struct):
    case: Case
    cause: Cause  # with the one pattern that the sighting has
    failure: Failure  # on this driver
    sites: list[str]  # where else it is known to end, if it is a race


def _may_be(confirmed: Finding, failure: Failure) -> bool:
    """Only what is the same in every build counts here."""
    theirs = confirmed.failure
    if failure.lost_a_lock_like(theirs):
        return True
    if confirmed.promise or theirs.kind != failure.kind:
        return bool(confirmed.promise) and failure.kind in promises.SYMPTOMS
    if failure.kind == "crash":
        is_anywhere = theirs.own_thread or failure.own_thread or theirs.round
        return bool(is_anywhere) or plain_call(theirs.function) == plain_call(failure.function)
    return site(theirs) == site(failure)


class Precedents:
    def __init__(self, probed: ProbedTarget) -> None:
        self._probed, self._here = probed, seen_on(probed)
        self._unused = [
            (finding, specimen.ops, pattern)
            for finding, specimen in catalogue.possible_on(self._here, probed.target.driver)
            if finding.reproduced == finding.runs and not (finding.heap_check or finding.size_range)
            for pattern in patterns_of(finding)
        ]
        self._shown: dict[str, tuple[Case, Failure] | None] = {}
        self._kinds_met: set[type[Op]] = {Repeat, End}

    def _has_no_new_kind(self, ops: Sequence[Op], earlier: Sequence[bytes] = ()) -> bool:
        """Whatever the campaign was told to skip stays skipped."""
        kinds = {type(op) for op in ops if not op.routine}
        if not kinds <= self._kinds_met:
            self._kinds_met.update(type(op) for each in earlier[-_RECENT:] for op in frames.unpack(each))
        return kinds <= self._kinds_met

    def for_sighting(
        self,
        ops: Sequence[Op],
        failure: Failure,
        earlier: Sequence[bytes],
        run: Callable[[Case, Failure], Outcome],
    ) -> Iterator[Precedent]:
        """`run` is also given the failure to expect. It is called once for a confirmed bug."""
        is_placed = bool(driver_frames(failure, named=True))  # an offset means nothing in another build
        self._kinds_met.update(map(type, ops))
        for finding, program, pattern in list(self._unused):
            cause = Cause(finding, finding.driver, [pattern])
            if cause.may_reach(ops, failure) or (is_placed and cause.may_have_raced(ops, failure)):
                may_be = self._has_no_new_kind(program, earlier)
            else:
                is_alike = _may_be(finding, failure) or catalogue.fails_so_elsewhere(finding, ops, failure)
                may_be = is_alike and self._has_no_new_kind(program) and pattern.matches(ops)
            if not may_be:
                continue
            if finding.id not in self._shown:
                self._shown[finding.id] = self._try(finding, program, run)
            if shown := self._shown[finding.id]:
                label = self._probed.target.label
                sites = [each for each in finding.home.sites if cause.is_race and "+0x" not in each]
                seen = structs.replace(self._here, sites=sites)
                here = structs.replace(finding, failure=shown[1], drivers={label: seen})
                yield Precedent(shown[0], Cause(here, label, [pattern]), shown[1], sites)

    def _try(
        self, finding: Finding, program: Sequence[Op], run: Callable[[Case, Failure], Outcome]
    ) -> tuple[Case, Failure] | None:
        limits = self._probed.limits
        try:
            case = simulate(realign(program, limits.base_align), limits, strict=True)
        except Rejected:
            return None
        if not (failure := run(case, finding.failure).failure):
            return None
        specimen = Specimen(case.ops, failure, finding.promise)
        known = catalogue.known_as(specimen, self._here, self._probed.target.driver)
        return (case, failure) if known and known.id == (finding.known_as or finding).id else None

    def use_up(self, precedent: Precedent) -> None:
        """From here on the finding has its pattern, or the program has proved undependable."""
        self._unused = [each for each in self._unused if each[2] is not precedent.cause.patterns[0]]
