"""From something that looks wrong in a trace to a small program that the driver gets wrong.

Nothing here blames anybody. What is cut out stands by itself, and is judged as any program is.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, takewhile

from msgspec import Struct, structs

from clfuzz.api.limits import MIB
from clfuzz.findings.failure import Failure
from clfuzz.judge.comparison import Comparison
from clfuzz.judge.hearing import Hearing
from clfuzz.judge.references import Panel
from clfuzz.judge.verdict import Faulty, Verdict
from clfuzz.model.errors import Rejected
from clfuzz.ops.base import Op
from clfuzz.ops.launch import Launch
from clfuzz.ops.ordering import Flush, Wait
from clfuzz.ops.programs import Kernel
from clfuzz.program.simulate import salvage, simulate
from clfuzz.program.text import Program
from clfuzz.record import cutting
from clfuzz.record.cutting import Cut
from clfuzz.record.following import Follower
from clfuzz.record.history import Entry
from clfuzz.record.log import Site
from clfuzz.record.oracle import TraceOracle
from clfuzz.runner.runner import Runner
from clfuzz.targets.probes import ProbedTarget

_HEAVY = MIB  # bytes of data; with more, a cut is first tried without the application's own
_NEAR, _ALL, _FEW = 64, 1 << 20, 8  # entries
_MOST_ALONE = 1000  # launches
_PATIENCE = 12  # times the timeout, for one suspicion
_HANG_GUESS = 3  # seconds; a hearing then takes the whole timeout
_HEARINGS = 3  # of one cut, since a race need not show each time

Window = Sequence[Entry]


class Result(Struct):
    verdict: Verdict
    hearing: Hearing
    site: Site  # of the call at fault
    is_exact: bool


class _Failing(Struct):
    window: Window
    cut: Cut
    failure: Failure | None  # None if only a hearing can tell
    site: Site | None = None  # of the call at fault, where that is known


class Pursuit:
    def __init__(
        self,
        follower: Follower,
        runner: Runner,
        probed: ProbedTarget,
        panel: Panel,
        progress: Callable[[str], None],
    ) -> None:
        self._follower, self._runner, self._probed, self._panel = follower, runner, probed, panel
        self._progress = progress
        self._tried_alone: dict[str, int] = {}  # up to which entry, by the root
        self.compared = 0  # bytes, in cuts that passed
        self.skipped = 0  # cuts that could not be run to their end

    def _backwards(self) -> Iterator[Entry]:
        return reversed(self._follower.history.entries)

    def _alone(self, root: str) -> Result | None:
        """Each launch behind these bytes by itself, which leaves no room for errors that add up."""
        entries = takewhile(lambda entry: entry.index >= self._tried_alone.get(root, 0), self._backwards())
        launches = (
            (op.kernel, entry)
            for entry in cutting.related(entries, [root])
            for op in entry.ops
            if isinstance(op, Launch)
        )
        doubts, deadline = dict[str, Result](), self._deadline()
        for kernel, entry in list(islice(launches, _MOST_ALONE))[::-1]:
            if kernel in doubts or time.monotonic() > deadline:
                continue
            cut = cutting.cut(self._follower, [entry], reading=True)
            if failing := self._tried([entry], cut, compares=True, fresh=False):
                doubts[kernel] = result = self._heard_lighter(failing) or self._heard(failing, tries=1)
                if result.verdict.result == "driver-fault":
                    return result
        self._tried_alone[root] = self._follower.history.count
        return next((result for result in doubts.values() if result.verdict.result != "pass"), None)

    def _deadline(self) -> float:
        return time.monotonic() + _PATIENCE * self._probed.options.timeout

    def wrong_bytes(self, root: str, *, is_certain: bool) -> Result | None:
        """Where a snapshot is not enough, the fault may need history: of these bytes, or of any."""
        near = cutting.windows(cutting.related(self._backwards(), [root]), 1, _NEAR if is_certain else _FEW)
        far = chain(
            cutting.windows(self._backwards(), _FEW, 4 * _NEAR),
            cutting.windows(cutting.related(self._backwards(), [root]), 4 * _NEAR, _ALL),
            cutting.windows(self._backwards(), 16 * _NEAR, _ALL),
        )
        results = []
        for search in (partial(self._first, near, compares=True), partial(self._alone, root)):
            results.append(result := search())
            if result and result.verdict.result != "no-verdict":
                return result
        return next(filter(None, results), None) or self._first(far if is_certain else (), compares=True)

    def bad_end(self, *, is_abrupt: bool) -> Result | None:
        """For an application that has died; or that has given up, which is a weaker sign."""
        if not is_abrupt:
            return self._first([list(islice(self._backwards(), 16 * _NEAR))[::-1]], compares=False)
        result = self._first(cutting.windows(self._backwards(), 1, _ALL), compares=False)
        failure = result and result.hearing.evidence and result.hearing.evidence.outcome.failure
        return (
            None if failure and failure.kind not in ("crash", "hang") else result
        )  # that is not what ended it

    def stretch(self, start: int) -> Result | None:
        """For a driver that has not run the application: the entries from there on."""
        return self._first([list(self._follower.history.since(start))], compares=True, reading=True)

    def refusal(self, entry: Entry, code: int) -> Result | Rejected | None:
        """For a call that has failed. If the model refuses it too, its reason is given."""
        entry.index = self._follower.history.count
        cut = cutting.cut(self._follower, [entry])
        try:
            simulate(cut.ops, self._probed.limits)
        except Rejected as rejection:
            return rejection if (rejection.operation or 0) >= len(cut.ops) - len(entry.ops) else None
        failing = self._failing([entry], compares=False, reading=False)
        return self._heard(failing) if failing and failing.failure and failing.failure.code == code else None

    def build(self, entry: Entry) -> Result:
        return self._heard(_Failing([entry], Cut(list(entry.ops), is_exact=True), None))

    def _first(self, windows: Iterable[Window], *, compares: bool, reading: bool = False) -> Result | None:
        deadline = self._deadline()
        for window in filter(None, windows):
            if failing := self._failing(window, compares=compares, reading=reading):
                narrow = self._narrowed(failing, compares=compares)
                result = self._heard_lighter(narrow) or self._heard(narrow)
                if result.verdict.result == "pass" and narrow is not failing:  # a race needs its rounds
                    result = self._heard(failing)
                if result.verdict.result != "pass":
                    return result
            if time.monotonic() > deadline:
                break
        return None

    def _narrowed(self, failing: _Failing, *, compares: bool) -> _Failing:
        while len(failing.window) > _FEW:
            halves = (
                self._failing(part, compares=compares, reading=compares)
                for part in cutting.parts(failing.window)
            )
            if not (half := next(filter(None, halves), None)):
                break
            failing = half
        if failing.failure and failing.failure.difference and len(window := failing.window) <= _FEW:
            # The command after which the bytes are first wrong is the one to name.
            ends = [end for end, entry in enumerate(window[:-1], 1) if entry.before]
            starts = (self._failing(window[:end], compares=True, reading=True) for end in ends[:-1])
            if start := next(filter(None, starts), None):
                return structs.replace(start, site=start.window[-1].site)
        return failing

    def _failing(self, window: Window, *, compares: bool, reading: bool) -> _Failing | None:
        return self._tried(window, cutting.cut(self._follower, window, reading=reading), compares=compares)

    def _tried(self, window: Window, cut: Cut, *, compares: bool, fresh: bool = True) -> _Failing | None:
        """Unless it `compares`, no reference is run, and what kernels compute is not known."""
        self._progress(f"replaying calls {window[0].site.number} to {window[-1].site.number}")
        probed = self._probed
        if not (case := salvage(cut.ops, probed.limits, lenient=True)):
            return None
        cut.ops, comparison = list(case.ops), None
        try:
            if compares:
                oracle = TraceOracle(self._panel, probed.limits, probed.options.timeout, examines=False)
                case = simulate(cut.ops, probed.limits, oracle)
                comparison = Comparison(case, oracle)
        except Rejected as rejection:
            self.skipped += not isinstance(rejection, Faulty)
            return _Failing(window, cut, None) if isinstance(rejection, Faulty) and cut.is_exact else None
        if fresh:
            self._runner.restart()
        outcome = self._runner.run(case, min(probed.options.timeout, _HANG_GUESS))
        if comparison and outcome.passed:
            self.compared += comparison.compared
            # A glance is in doubt more often than a hearing, which one launch is cheap enough for.
            is_far = any(
                each.is_far_from(each.expectation.seen)
                for each in comparison.soft
                if each.expectation.seen is not None
            )
            if is_far and sum(isinstance(op, Launch) for op in cut.ops) == 1:
                return _Failing(window, cut, None)
        self.skipped += bool(outcome.inconclusive)
        return _Failing(window, cut, outcome.failure) if outcome.failure else None

    def _heard_lighter(self, failing: _Failing) -> Result | None:
        """A finding holds little data. The references see the other data before the driver does."""
        for cut in (failing.cut.seeded(), failing.cut.tiled()) if failing.cut.weight > _HEAVY else ():
            result = self._heard(structs.replace(failing, cut=cut), tries=1)
            if result.verdict.result == "driver-fault":
                return result
        return None

    def _heard(self, failing: _Failing, tries: int = _HEARINGS) -> Result:
        ops, window = failing.cut.ops, failing.window
        self._progress(f"judging {len(ops)} operations that are cut from the trace")
        hearing = Hearing(self._panel, self._runner, self._probed, self._program(ops), trusting=False)
        for _ in range(tries):
            self._runner.restart()
            if (verdict := hearing.verdict()).result != "pass":
                break
        failure = hearing.evidence.outcome.failure if hearing.evidence else failing.failure
        writer = failure.difference.writer if failure and failure.difference else None
        at = writer if writer is not None else failure.operation if failure else len(ops)
        is_waiting = at < len(ops) and (ops[at].plain_read_of or isinstance(ops[at], Flush | Wait))
        if failure and is_waiting and (failure.kind == "hang" or failure.own_thread):
            at = next((back for back in reversed(range(at)) if isinstance(ops[back], Launch)), at)
        return Result(
            verdict, hearing, failing.site or _site_of(ops[at : at + 1], window), failing.cut.is_exact
        )

    def _program(self, ops: Sequence[Op]) -> Program:
        known = self._follower.origins
        origins = (known[op.source].origins if isinstance(op, Kernel) else () for op in ops)
        return Program(tuple(ops), origins=tuple(origins))


def _site_of(ops: Sequence[Op], window: Window) -> Site:
    """A cut's operation is the entry's, but for its data and what it waits for."""

    def essence(op: Op) -> object:
        return type(op), op.defined(), [name for name in op.used() if name not in getattr(op, "wait", ())]

    for is_alike in (lambda op: any(op is each for each in ops), lambda op: essence(op) in map(essence, ops)):
        for entry in reversed(window):
            if any(map(is_alike, entry.ops)):
                return entry.site
    launches = [entry for entry in window if any(isinstance(op, Launch) for op in entry.ops)]
    return (launches if not ops and len(launches) == 1 else window)[-1].site
