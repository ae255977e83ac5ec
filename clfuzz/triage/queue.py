"""The order of triage: the cheap and certain first, and nothing for long while anything else waits."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from enum import IntEnum
from functools import partial
from typing import Any, Protocol

from msgspec import Struct, field

from clfuzz.findings.record import Finding, Sighting
from clfuzz.findings.signature import signature
from clfuzz.findings.store import StoreError
from clfuzz.kernels.ir.needs import RANDOM_KERNEL
from clfuzz.model.errors import Rejected
from clfuzz.ops import FLAGGED, OPERATIONS
from clfuzz.ops.programs import Kernel
from clfuzz.program import text
from clfuzz.runner.target import TargetError
from clfuzz.triage import history, polish
from clfuzz.triage.causes import Cause
from clfuzz.triage.caution import DeviceFault
from clfuzz.triage.desk import DeviceTrouble
from clfuzz.triage.filing import Filed
from clfuzz.triage.guesses import handicap, is_slow_to_start, kin_of, line_of
from clfuzz.triage.pipeline import Triage
from clfuzz.triage.precedents import Precedents
from clfuzz.triage.sighting import slow_sort
from clfuzz.triage.trial import LARGE_FOOTPRINT
from clfuzz.triage.work import Work

_MINIMIZE_SECONDS = 60
_TURN = 1.5  # seconds; changing tasks costs a worker
_CHEAP, _DEAR = 1.5, 6  # seconds: what a shallow bug takes, and one with a kernel or a leak
_STUBBORN_AFTER = 9
_TO_SAVE, _TO_SHRINK, _TO_FILE = 9, 16, 8  # seconds that it may take, for a failure that comes every time
_TO_CONFIRM = 3  # seconds, for one that no known bug explains
_AGEING, _MOST_AGEING = 0.06, 2  # of rank, for each second that a sighting goes without a turn
_MAX_ATTEMPTS = 3
_LONGEST_LEAD = 30  # seconds, after which a task no longer holds its kin back
_SLOW_START = 0.5  # seconds; only for a first turn, or every launch would wait for all else
_WARM = 0.4  # seconds that the present task is credited, as its worker has built its kernels
_QUICK_SHRINK = 3  # seconds; until it is minimal, the search cannot steer round it, and its like keep coming
_QUICK_CHECK = -1  # its repro.c is tried aside, which holds nothing up, and then a finding can be sent
_COMPARE_EVERY = 60  # seconds; starting the other drivers costs the most, so findings are gathered for it


class Stage(IntEnum):
    """The value is the seconds that a task of this stage counts as having had already."""

    RECOGNIZING = -2  # a sighting that has waited since before its likely finding was known
    SIGHTING = 0
    STUBBORN = 1  # a sighting that its first turns have not settled: a race, or one that needs a history
    LOOKING_BEHIND = 6  # for a second bug in a program whose first is saved
    IMPROVING = 12  # its finding is saved; but `_QUICK_SHRINK` if no try compiles anew or is large
    VERIFYING = 20  # but `_QUICK_CHECK` for a new bug's minimized program that ends
    COMPARING = 40


WAITING, REPORTS = (Stage.SIGHTING, Stage.STUBBORN), (Stage.VERIFYING, Stage.COMPARING)


class Listener(Protocol):
    def notice(self, message: str) -> None: ...
    def log(self, name: str, **fields: Any) -> None: ...


class _Task(Struct, eq=False):
    stage: Stage
    subject: str  # a sighting's key, or which findings
    work: Work[Any]
    sighting: Sighting | None = None  # until it is filed
    handicap: float = 0
    kin: str = ""  # of tasks that are likely to be about one bug, one goes on at a time
    spent: float = 0
    lead: float = _LONGEST_LEAD
    awaited: Future[Any] | None = None
    kept_ranks: dict[float, float] = {}  # each of which it has at the worst, until it has spent so much
    waits_since: float = field(default_factory=time.monotonic)

    def seniority(self) -> float:
        """Or a stream of cheap sightings would starve the others."""
        waited = time.monotonic() - self.waits_since
        return min(waited * _AGEING, _MOST_AGEING) if self.stage is Stage.SIGHTING else 0

    def rank(self) -> float:
        if self.sighting and not self.spent:
            return _SLOW_START * is_slow_to_start(self.sighting)
        return min(
            [_rank(self.spent), *(rank for rank, until in self.kept_ranks.items() if self.spent < until)]
        )


def _head_start(finding: Finding) -> float:
    """The handicap of minimizing a finding that is saved."""
    compiles = any(trait == RANDOM_KERNEL or trait.endswith(" struct") for trait in finding.identity.traits)
    return 0 if compiles or finding.memory > LARGE_FOOTPRINT else _QUICK_SHRINK - Stage.IMPROVING


def _is_awaited(finding: Finding) -> bool:
    """Its reproducer is quick to try, and somebody will want to send it."""
    return finding.minimized and finding.kind != "hang" and not finding.known_as


def _rank(spent: float) -> float:
    """Among tasks of one rank the oldest is finished first, since taking turns would delay them all."""
    return 0 if spent < _CHEAP else _CHEAP if spent < _DEAR else spent / 2


def _version(finding: Finding) -> str:
    """Names a finding as it is now, since a better program needs its report finished again."""
    return f"{finding.id}/{hash((finding.title, finding.operations, finding.minimized, finding.failure)) & 0xFFFF:x}"


class TriageQueue:
    def __init__(self, triage: Triage, families: frozenset[str], listener: Listener) -> None:
        """Findings that need a flagged family are run only if that is among `families`."""
        self._triage, self._families, self._listener = triage, families, listener
        self._tasks: list[_Task] = []
        self._begun: set[tuple[Stage, str]] = set()  # work on a finding is not taken up twice
        self._lost = defaultdict[str, float](float)  # seconds, so that trouble with one task stops no other
        self._known: Sequence[Cause] = ()  # with which the waiting sightings have been compared
        self._present: _Task | None = None
        self._compared_at = self._turn_began = time.monotonic()
        triage.recognition.precedents = Precedents(triage.probed)
        triage.on_filed, triage.on_settled = self._announce, self._settle
        triage.on_dependable, triage.on_joined = self._see_through, self._announce_joining
        triage.on_unexplained = lambda: self._keep_rank(0, _TO_CONFIRM)
        triage.on_nearly_filed = lambda: self._keep_rank(0, _TO_FILE)

    def count(self, stages: Sequence[Stage] = tuple(Stage)) -> int:
        return sum(task.stage in stages for task in self._tasks)

    def take_turn(self, stages: Sequence[Stage] = tuple(Stage), *, ending: bool = False) -> Stage | None:
        """Returns what it worked on, if anything. When `ending`, nothing waits for later findings.

        Raises DeviceTrouble and TargetError.
        """
        self._take_in(ending)
        if not (task := self._most_pressing(stages)):
            return None
        if task is not self._present and task.stage is not Stage.VERIFYING:
            self._triage.runner.restart()
            self._present = task
        task.awaited, stage = None, task.stage
        self._turn_began = began = time.monotonic()
        try:
            while task.stage is stage and not task.awaited and time.monotonic() - began < _TURN:
                task.awaited = next(task.work)
        except StopIteration:
            self._finish(task)
        except BaseException as error:
            self._abandon(task, error)
        task.spent += time.monotonic() - began
        if not any(task.spent < until for rank, until in task.kept_ranks.items() if not rank):
            task.waits_since = time.monotonic()
        is_stubborn = task.spent > max([_STUBBORN_AFTER, *task.kept_ranks.values()])
        if task.sighting and stage is Stage.SIGHTING and is_stubborn and task in self._tasks:
            task.stage = Stage.STUBBORN
            self._triage.pending.mark_as_patient(task.sighting)
        return stage

    def _most_pressing(self, stages: Sequence[Stage]) -> _Task | None:
        """A sighting waits for one of its kin that has begun, and that one goes on in its place."""
        leaders = {task.kin: task for task in self._tasks if task.kin and 0 < task.spent < task.lead}
        options, is_verifying = [], any(task.stage is Stage.VERIFYING and task.spent for task in self._tasks)
        for task in self._tasks:
            if task.stage is Stage.VERIFYING and is_verifying and not task.spent:
                continue  # they run aside, one at a time
            chosen = task if task.spent else leaders.get(task.kin, task)
            # The likeness is a guess, and a first turn settles most.
            is_let_past = chosen is not task and chosen.spent > _DEAR and task.kin != "random"
            chosen = task if is_let_past else chosen
            if task.stage in stages and (not chosen.awaited or chosen.awaited.done()):
                rank = task.stage + task.handicap + chosen.rank() - chosen.seniority() + _CHEAP * is_let_past
                if task.kin == "random" and task.lead > _DEAR and 0 < task.spent < task.lead:
                    rank = _DEAR
                options.append((rank - _WARM * (chosen is self._present), chosen))
        return min(options, key=lambda option: option[0])[1] if options else None

    def _spent_on(self, present: _Task) -> float:
        return round(present.spent + time.monotonic() - self._turn_began, 1)

    def _finish(self, task: _Task) -> None:
        self._tasks.remove(task)
        if task.sighting:
            self._triage.pending.remove(task.sighting)
        self._listener.log(
            "triaged", stage=task.stage.name.lower(), subject=task.subject, seconds=self._spent_on(task)
        )

    def _abandon(self, task: _Task, error: BaseException) -> None:
        self._tasks.remove(task)
        sighting = task.sighting
        if isinstance(error, text.ProgramError | Rejected | StoreError):
            if sighting:
                self._listener.notice(
                    f"a sighting that awaited triage cannot be run here, and is set aside: {error}"
                )
                self._triage.pending.set_aside(sighting)
            return
        if sighting and isinstance(error, DeviceFault):  # if it went on waiting, it would be run again
            self._triage.keep_as_seen(sighting, self._history_of(sighting), 0)
            self._triage.pending.remove(sighting)
            raise error
        # Trouble of the machine's is not the task's doing, and counts for nothing.
        if not isinstance(error, Exception) or isinstance(error, DeviceTrouble | TargetError | OSError):
            self._begun.discard((task.stage, task.subject))
            self._lost[task.subject] += task.spent + _TURN
        elif sighting:
            sighting.attempts += 1  # so that one which ends this process cannot do so forever
            self._triage.pending.put(sighting)
        raise error

    def _announce(self, filed: Filed) -> None:
        finding = filed.finding
        if filed.news:
            fields = {"id": finding.id, "title": finding.title, "reproduced": bool(finding.reproduced)}
            fields["known_as"] = str(finding.known_as or "")
            self._listener.log("finding", news=filed.news, **fields)

    def _announce_joining(self, former_id: str, finding: Finding) -> None:
        self._listener.notice(
            f"{former_id} has turned out to be the same bug as {finding.id}, and is now part of it"
        )

    def _see_through(self) -> None:
        """Random kernels come faster than they shrink, so one that is put aside might never be taken up again."""
        if (task := self._present) and task.kin == "random":
            task.lead = task.spent + _MINIMIZE_SECONDS + _DEAR
        else:
            self._keep_rank(0, _TO_SAVE)  # no known bug explains it, while one will explain most newcomers
            self._keep_rank(_CHEAP, _TO_SHRINK)

    def _keep_rank(self, rank: float, seconds: float) -> None:
        """What a task has taken says little of what is left, once it is known how far it has come."""
        if (task := self._present) and task.sighting:
            task.kept_ranks[rank] = self._spent_on(task) + seconds

    def _settle(self, filed: Filed) -> None:
        """What is left of the present task can wait."""
        if (task := self._present) and task.sighting:
            self._triage.pending.remove(task.sighting)
            self._listener.log(
                "triaged", stage="sighting", subject=task.subject, seconds=self._spent_on(task)
            )
            task.kept_ranks.clear()
            task.sighting, task.kin = None, task.kin * (not filed.finding.minimized)
            if filed.finding.minimized:
                task.stage, task.subject = Stage.LOOKING_BEHIND, f"behind {task.subject}"
            else:
                task.stage, task.subject = Stage.IMPROVING, filed.finding.id
                task.handicap = _head_start(filed.finding)
                self._begun.add((task.stage, task.subject))

    def close(self) -> None:
        for task in self._tasks:
            task.work.close()
        self._triage.blocks.close()

    # What there is to do

    def _take_in(self, ending: bool) -> None:
        triage, busy_with = self._triage, {task.subject for task in self._tasks}
        for sighting in triage.pending.all():
            if sighting.key not in busy_with:
                work, kin = (
                    self._process(sighting),
                    line_of(sighting),
                )
                lead = _DEAR if kin == "random" else _LONGEST_LEAD
                self._tasks.append(_Task(Stage.SIGHTING, sighting.key, work, sighting, kin=kin, lead=lead))
        # A finding's other signatures often name what only carried its wrong bytes.
        known_kin = {
            kin_of(signature(each.ops, each.failure), each.failure) for _, each in triage.known.specimens()
        }
        findings = triage.known.findings()
        first_of_kin = {task.kin: task for task in self._tasks if task.spent}
        for task in self._tasks:
            if task.sighting and not task.spent:
                task.handicap = handicap(task.sighting, known_kin, findings) + self._lost[task.subject]
                if task.handicap > _CHEAP or first_of_kin.setdefault(task.kin, task) is not task:
                    triage.pending.mark_as_patient(task.sighting)
        self._look_for_known()
        store, probed, unasked = triage.store, triage.probed, []
        for finding in filter(self._may_run, triage.known.findings()):
            may_improve = not finding.minimized and finding.heap_check == probed.options.heap_check
            if finding.id in busy_with or (
                may_improve
                and self._begin(
                    Stage.IMPROVING, finding.id, partial(self._improve, finding), _head_start(finding)
                )
            ):
                continue
            if finding.native is None:
                self._begin(
                    Stage.VERIFYING,
                    _version(finding),
                    partial(polish.verify_reproducer, store, probed, finding),
                    (_QUICK_CHECK - Stage.VERIFYING) * _is_awaited(finding),
                )
            unasked += [finding] * (finding.elsewhere is None)
        is_due = ending or time.monotonic() - self._compared_at > _COMPARE_EVERY
        if unasked and is_due and not self.count([Stage.COMPARING]):
            self._compared_at = time.monotonic()
            work_on = partial(
                polish.compare_drivers, store, probed.target, probed.options, unasked, triage.runner.on_tick
            )
            self._begin(Stage.COMPARING, " ".join(map(_version, unasked)), work_on)

    def _look_for_known(self) -> None:
        """Those that look familiar go last, though most of them would take only a moment."""
        if (known := self._triage.known.causes()) is self._known:
            return
        self._known = known
        for task in list(self._tasks):
            if (sighting := task.sighting) and not task.spent and not slow_sort(sighting):
                versions = [cause.version for cause in self._triage.recognition.suspected(sighting)]
                if versions:
                    work = partial(self._recognize, task, sighting)
                    self._begin(Stage.RECOGNIZING, f"{sighting.key} as {versions}", work)

    def _recognize(self, waiting: _Task, sighting: Sighting) -> Work[None]:
        yield None
        # An error here will come again in its own turn, which counts the attempts.
        with suppress(Exception):
            if waiting in self._tasks and not waiting.spent and self._triage.recognition.recognize(sighting):
                self._tasks.remove(waiting)
                self._triage.pending.remove(sighting)

    def _begin(self, stage: Stage, subject: str, work: Callable[[], Work[Any]], handicap: float = 0) -> bool:
        if is_new := (stage, subject) not in self._begun:
            self._begun.add((stage, subject))
            self._tasks.append(_Task(stage, subject, work(), handicap=handicap))
        return is_new

    def _may_run(self, finding: Finding) -> bool:
        """Calls that need a flag are made only under that flag, whatever an earlier campaign here did."""
        kinds = filter(None, map(OPERATIONS.get, finding.identity.keywords))
        allowed = all(kind.family in self._families for kind in kinds if kind.family in FLAGGED)
        return allowed and bool(finding.reproduced) and finding.driver == self._triage.probed.target.label

    def _history_of(self, sighting: Sighting) -> Sequence[bytes]:
        return history.unpack(self._triage.pending.history(sighting))

    def _process(self, sighting: Sighting) -> Work[Filed | None]:
        earlier = self._history_of(sighting)
        if sighting.attempts >= _MAX_ATTEMPTS:
            return self._triage.keep_as_seen(sighting, earlier, 0)
        return (yield from self._triage.process(sighting, earlier, _MINIMIZE_SECONDS))

    def _improve(self, finding: Finding) -> Work[Finding | None]:
        ops = self._triage.store.program(finding).ops
        if any(isinstance(op, Kernel) and op.source for op in ops):
            return None  # only `run` can check that a smaller program's expect lines still hold
        return (yield from self._triage.minimize_again(finding, ops, _MINIMIZE_SECONDS, may_join=True))
