"""Putting a failure down to a known finding, without minimizing it again.

A finding explains a failure only if the failure goes once the finding's cause is taken out of the program.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress

from clfuzz.api.limits import Limits
from clfuzz.choices import SeededChoices
from clfuzz.findings import promises
from clfuzz.findings.deaths import same_compiler_crash
from clfuzz.findings.failure import DEATHS, Failure, Outcome
from clfuzz.findings.gist import gist_of
from clfuzz.findings.grouping import specimen_of
from clfuzz.findings.needs import needs_of
from clfuzz.findings.pattern import Pattern, read_patterns
from clfuzz.findings.record import Face, Finding
from clfuzz.findings.signature import PLUMBING, driver_frames, identity, is_erratic, same_stuck_thread, site
from clfuzz.findings.specimen import Specimen
from clfuzz.findings.store import Store, StoreError
from clfuzz.generate import frames
from clfuzz.generate.builder import Builder, Policy
from clfuzz.kernels.compiled import Compile
from clfuzz.kernels.ir.needs import RANDOM_KERNEL
from clfuzz.model.errors import LeftOut, Rejected
from clfuzz.ops.base import Command, Op
from clfuzz.ops.repeat import End, Repeat
from clfuzz.program.repeat import body_of, repeated
from clfuzz.program.simulate import Case, salvage, simulate
from clfuzz.program.text import ProgramError
from clfuzz.triage.trial import LARGE_FOOTPRINT

Failing = tuple[Case, Outcome]
_RECENT, _JUST_NOW = 256, 8  # programs of a history
_UNUSED_NUMBERS = 100_000  # for the names of what mending adds


def _for_any_command(patterns: Sequence[Pattern]) -> list[Pattern]:
    """A driver that has died of two commands in one rare setting is taken to die of any."""
    by_setting = defaultdict[frozenset[str], dict[type[Op], Pattern]](dict)
    for pattern in patterns:
        *stage, last = pattern.templates or (None,)
        needs = needs_of(pattern.templates)
        is_single = isinstance(last, Command) and not any(isinstance(op, Command) for op in stage)
        if (
            last
            and is_single
            and needs.is_rare
            and any(op.makes and op.defined()[0] in last.used() for op in stage)
        ):
            by_setting[needs.setting].setdefault(type(last), pattern)
    shortest = (
        min(each.values(), key=lambda p: len(p.templates)) for each in by_setting.values() if len(each) > 1
    )
    return [Pattern(pattern.templates, any_command=True) for pattern in shortest]


class Cause:
    """A reproduced finding, as one driver shows it in one kind of failure."""

    def __init__(
        self, finding: Finding, label: str, patterns: Sequence[Pattern], failure: Failure | None = None
    ) -> None:
        seen, failure = finding.drivers[label], failure or finding.failure
        wider = _for_any_command(patterns) if failure.kind in DEATHS and finding.minimized else []
        self.id, self.kind, self.patterns = finding.id, failure.kind, [*patterns, *wider]
        self._dies_anyhow = bool(wider)
        self.signatures, self.fixed = frozenset(seen.signatures), seen.state == "fixed"
        self.promise, self.is_minimized = finding.promise, finding.minimized
        self.version = (
            self.id,
            self.kind,
            self.is_minimized,
            len(patterns),
        )  # differs once it may explain more
        self._sites, self._failure = frozenset((*seen.sites, site(failure))), failure
        # What made a race likely, or carried its bytes, need not be there.
        core = {word for each in patterns[:1] for word in needs_of(each.templates).core}
        keywords = frozenset(finding.identity.keywords) - PLUMBING
        self.keywords = keywords & core if len(keywords & core) > 1 else keywords
        self.is_large_and_unminimized = not finding.minimized and finding.memory > LARGE_FOOTPRINT
        self._is_compilers = RANDOM_KERNEL in finding.identity.traits
        self.is_race = failure.kind == "crash" and (failure.round > 0 or finding.reproduced < finding.runs)

    def is_in(self, ops: Sequence[Op]) -> bool:
        return any(pattern.matches(ops) for pattern in self.patterns)

    def ends_like(self, failure: Failure) -> bool:
        return site(failure) in self._sites

    def looks_like(self, failure: Failure) -> bool:
        if self.promise and failure.kind in promises.SYMPTOMS:
            return True
        if (self._dies_anyhow and failure.kind in DEATHS) or failure.lost_a_lock_like(self._failure):
            return True
        return failure.kind == self.kind and (self.ends_like(failure) or failure.crashed_like(self._failure))

    def taken_out(self, ops: Sequence[Op], limits: Limits) -> Case | None:
        if self.promise:  # the call stays, since it may have another bug too
            return salvage(promises.not_relying_on(self.promise, ops), limits)
        return without(ops, self.patterns, limits)

    def is_surely(self, ops: Sequence[Op], failure: Failure) -> bool:
        """A compiler that stops at the same place has the same bug, whatever kernel it was given."""
        return (
            self._is_compilers
            and RANDOM_KERNEL in identity(ops).traits
            and same_compiler_crash(failure, self._failure)
        )

    def may_have_damaged(self, failure: Failure) -> bool:
        """Bytes that go to the wrong place may go outside their object, and then anything can crash."""
        return self.kind == "wrong-data" and failure.kind == "crash"

    def may_have_overrun(self, ops: Sequence[Op], failure: Failure) -> bool:
        """Whether damage to the heap ends a process depends on what happens to lie there."""
        damages_heap = (
            site(self._failure) == "heap corruption" and self.is_minimized and failure.kind == "crash"
        )
        return damages_heap and any(
            each.matches(ops) or gist_of(each.templates).may_be_within(gist_of(ops)) for each in self.patterns
        )

    def is_likely(self, ops: Sequence[Op], failure: Failure) -> bool:
        return self.looks_like(failure) and (self.is_in(ops) or self.may_reach(ops, failure))

    def may_reach(self, ops: Sequence[Op], failure: Failure) -> bool:
        """Beyond its pattern: by other commands in its scene, or a thread that an earlier program left stuck."""
        if self.is_minimized and self.kind == failure.kind == "wrong-data":
            return any(gist_of(ops).has_scene_of(gist_of(each.templates)) for each in self.patterns[:1])
        return same_stuck_thread(failure, self._failure)

    def may_have_raced(self, ops: Sequence[Op], failure: Failure) -> bool:
        """A race needs less than its minimized program spells out, which was kept to make it likely."""
        ends_alike = self.is_race and failure.kind == "crash" and self.ends_like(failure)
        return (ends_alike and self.keywords <= {op.keyword for op in ops}) or self.may_reach(ops, failure)


class Known:
    """A store's findings, read again whenever one has changed."""

    def __init__(self, store: Store, label: str) -> None:
        self._store, self._label = store, label
        self._revision: str | None = None
        self._causes: list[Cause] = []
        self._patterns: dict[tuple[object, ...], list[Pattern]] = {}
        self._findings: list[Finding] = []
        self._specimens: dict[tuple[str, Failure], Specimen] = {}

    def _refresh(self) -> None:
        if (revision := self._store.revision()) == self._revision:
            return
        self._revision, self._findings = revision, self._store.findings()
        before, self._patterns, self._causes = self._patterns, {}, []
        for finding in self._findings:
            if finding.reproduced and self._label in finding.drivers:
                largest = finding.size_range[1] if finding.size_range else None
                kinds: list[Finding | Face] = [finding, *(face for face in finding.faces if face.patterns)]
                for each in kinds:
                    key = (largest, *each.patterns)
                    self._patterns[key] = before.get(key) or read_patterns(each.patterns, largest)
                    self._causes.append(Cause(finding, self._label, self._patterns[key], each.failure))

    def causes(self) -> Sequence[Cause]:
        """On this driver. It is the same list until a finding changes."""
        self._refresh()
        return self._causes

    def specimens(self) -> list[tuple[str, Specimen]]:
        """The minimized programs of this driver's findings, each with its id."""
        found = [f for f in self.findings() if f.reproduced and f.minimized and self._label in f.drivers]
        for finding in found:
            if (key := (finding.id, finding.failure)) not in self._specimens:
                with suppress(ProgramError, StoreError):
                    self._specimens[key] = specimen_of(finding, self._store.program(finding).ops)
        return [(f.id, known) for f in found if (known := self._specimens.get((f.id, f.failure)))]

    def findings(self) -> Sequence[Finding]:
        """On any driver."""
        self._refresh()
        return self._findings


class _Without(Policy):
    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self._patterns = patterns

    def admit(self, op: Op, earlier: Sequence[Op], compiling: Compile | None) -> None:
        if any(pattern.completed_by(op, earlier) for pattern in self._patterns):
            raise LeftOut("a known bug")


def without(ops: Sequence[Op], patterns: Sequence[Pattern], limits: Limits) -> Case | None:
    """The program without what completes these patterns, mended so that all else is still run and checked."""
    body, repeat = body_of(ops)
    if any(isinstance(op, Repeat | End) for op in body):
        return None
    builder = Builder(limits, SeededChoices(0), frozenset({"buffers"}), _Without(patterns), _UNUSED_NUMBERS)
    for pattern in [pattern for pattern in patterns if pattern.matches(body)]:
        body = list(map(pattern.pared, body))
    builder.keep(body)
    case = builder.close()
    try:
        return simulate(repeated(case.ops, repeat.count, leaks=repeat.leaks), limits) if repeat else case
    except Rejected:
        return None


def _damage_behind(
    case: Case, failure: Failure, causes: Sequence[Cause], limits: Limits, run: Callable[[Case], Outcome]
) -> Cause | None:
    """A cause of wrong data without which a program passes that otherwise crashes here and there."""
    suspects = [cause for cause in causes if cause.may_have_damaged(failure) and cause.is_in(case.ops)]
    if not suspects or not (again := run(case).failure):
        return None
    if not is_erratic(failure) and not is_erratic(again) and site(again) == site(failure):
        return None
    for cause in suspects:
        if (rest := cause.taken_out(case.ops, limits)) and (not rest.ops or run(rest).passed):
            return cause
    return None


def _latest_in(suspects: Sequence[Cause], programs: Sequence[bytes]) -> Cause | None:
    unpacked = map(frames.unpack, reversed(programs)) if suspects else ()
    return next((each for ops in unpacked for each in suspects if each.is_in(ops)), None)


def _damage_before(failure: Failure, causes: Sequence[Cause], earlier: Sequence[bytes]) -> Cause | None:
    """A driver's thread may still be cleaning up after a program when the next has begun.

    And a call that did not wait may have left a command to write into freed memory, long after its program.
    """
    if failure.kind != "crash":
        return None
    is_late = failure.own_thread and bool(driver_frames(failure, named=False))
    ending_here = [each for each in causes if is_late and each.ends_like(failure)]
    not_waiting = [each for each in causes if each.promise]
    return _latest_in(ending_here, earlier[-_JUST_NOW:]) or _latest_in(not_waiting, earlier[-_RECENT:])


def explain(
    case: Case,
    outcome: Outcome,
    causes: Sequence[Cause],
    limits: Limits,
    run: Callable[[Case], Outcome],
    earlier: Sequence[bytes] = (),
) -> tuple[list[Cause], Failing | None]:
    """The causes that are to blame, and what still fails without them, if anything does."""
    blamed: list[Cause] = []
    untried = list(causes)
    while failure := outcome.failure:
        if sure := next((each for each in untried if each.is_surely(case.ops, failure)), None):
            return [*blamed, sure], None
        cause = next((each for each in untried if each.looks_like(failure) and each.is_in(case.ops)), None)
        if cause is None:
            race = next((each for each in untried if each.may_have_raced(case.ops, failure)), None)
            race = race or _damage_before(failure, untried, earlier)
            if race and run(case).passed:  # if it fails every time, it is something else
                return [*blamed, race], None
            if damage := _damage_behind(case, failure, untried, limits, run):
                return [*blamed, damage], None
            break
        untried = [
            each for each in untried if each is not cause and not (each.promise and each.id == cause.id)
        ]
        if rest := cause.taken_out(case.ops, limits):
            after = run(rest) if rest.ops else Outcome()
            if after.inconclusive:
                break
            if not (after.failure and cause.looks_like(after.failure)):
                blamed.append(cause)
            # Waits that made no difference would only be in the way.
            if not (cause.promise and after.failure):
                case, outcome, earlier = rest, after, ()
    return blamed, (case, outcome) if outcome.failure else None
