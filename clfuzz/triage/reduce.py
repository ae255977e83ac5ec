"""Minimizing a confirmed failure a candidate at a time, and measuring how dependable the result is."""

import time
from collections.abc import Callable, Sequence

from msgspec import Struct, structs

from clfuzz.findings import promises
from clfuzz.findings.failure import Outcome
from clfuzz.minimize import Minimized, minimizing
from clfuzz.ops.base import Op
from clfuzz.ops.repeat import Repeat
from clfuzz.ops.threads import Thread
from clfuzz.program.repeat import body_of, repeated
from clfuzz.program.simulate import MIN_LEAK_ROUNDS, Case
from clfuzz.runner.growth import lengthening
from clfuzz.runner.runner import Runner
from clfuzz.triage import confirm
from clfuzz.triage.overtaking import overtaker
from clfuzz.triage.trial import LARGE_FOOTPRINT, Trial
from clfuzz.triage.work import Work, aside

_RUNS, _RUNS_IF_CONFIRMED, _RUNS_MEANWHILE = 5, 3, 2
_SAVE_AFTER = 2  # seconds; most bugs are minimal by then
_SAVE_SLOW_PROOF_AFTER = 5  # a leak or a hang takes seconds to prove, each time that it is saved
_MARGIN_WHEN_DONE = 12  # times the rounds that a race has taken to fail
_FEW_ROUNDS = 200  # a loop of so many is cheap to minimize twice
LEAK_PROOF_SECONDS = 3


class Reduced(Struct):
    result: Minimized
    runs: int
    reproduced: int
    promise: str = ""
    overtaker: str = ""


def _run_apart(trial: Trial, case: Case) -> Outcome:
    like = trial.runner
    with Runner(like.target, like.options) as runner, trial.crowd():
        runner.on_run = like.on_run
        return runner.run(case)


def _fails_patiently(trial: Trial, case: Case, *, has_failed: bool) -> Work[bool]:
    """A hang takes the whole timeout to confirm, so that gets a runner of its own.

    A crash that has come in haste needs no patience, and a race that hangs instead would hold up all else.
    """
    if trial.failure.kind != "hang":
        return trial.alone(case, patient=not (has_failed and trial.failure.kind == "crash"))
    return trial.shown_by(case, (yield from aside(lambda: _run_apart(trial, case))))


def measure(trial: Trial, ops: Sequence[Op], runs: int = _RUNS) -> Work[tuple[int, int]]:
    """Runs and failures. The last run has the user's whole timeout, without which no hang or late callback counts."""
    case = trial.case(ops)
    if case is None:
        return 0, 0
    with trial.as_reproduced():
        runs, hits = yield from _count_failures(trial, case, runs)
    if hits < runs:  # it may have owed something to the kernel's neighbours
        trial.loan = None
    return runs, hits


def _count_failures(trial: Trial, case: Case, runs: int) -> Work[tuple[int, int]]:
    runs, hits = runs - 1, 0
    for _ in range(runs):
        hits += trial.again(case)
        yield None
    for _ in range(15 if hits < runs and trial.tries > 1 else 0):
        runs, hits = runs + 1, hits + trial.again(case)
        yield None
    for extra in range(1, 1 + min(runs // max(hits, 1) * 2, 6)):
        if (yield from _fails_patiently(trial, case, has_failed=hits > 0)):
            return runs + extra, hits + 1
        yield None
    return runs, 0 if trial.failure.kind in ("hang", "wrong-state") else hits


def _settle_rounds(trial: Trial, ops: list[Op]) -> Work[list[Op]]:
    """The exact count for a bug that always comes in the same round, and an ample one for a race."""
    body, repeat = body_of(ops)
    if repeat is None or repeat.leaks:
        return ops
    most = min(repeat.count * 4, confirm.MAX_ROUNDS)
    rounds = yield from confirm.failing_rounds(trial, body, most, 8, misses=2)
    if not rounds:
        return ops
    if set(rounds) == {1}:
        return body
    if len(set(rounds)) == 1 and len(rounds) == 8:
        return repeated(body, rounds[0])
    ample = max(max(rounds) * _MARGIN_WHEN_DONE, 100) if len(rounds) == 8 else repeat.count * 20
    return repeated(body, min(int(float(f"{ample:.0e}")), confirm.MAX_ROUNDS))


def _rounds(ops: Sequence[Op]) -> int:
    _, repeat = body_of(ops)
    return repeat.count if repeat else 1


def _holds_up(trial: Trial, ops: Sequence[Op]) -> bool:
    """A cache or a pool stops growing sooner or later, so look at a leak for as long as is bearable."""
    if trial.failure.kind != "leak":
        return True
    body, _ = body_of(ops)
    rounds = max(confirm.rounds_in(trial, body, LEAK_PROOF_SECONDS), MIN_LEAK_ROUNDS)

    def leaks_for(count: int) -> bool:
        case = trial.case(repeated(body, count, leaks=True))
        return case is not None and trial.alone(case, patient=True)

    return leaks_for(rounds) and ((factor := lengthening(trial.failure)) == 1 or leaks_for(factor * rounds))


def _broken_promise(trial: Trial, ops: Sequence[Op]) -> str:
    """The operation that does not wait: the same calls pass once the program does the waiting."""
    for promise in promises.promises_in(ops) if trial.failure.kind in promises.SYMPTOMS else ():
        case = trial.case(promises.not_relying_on(promise, ops))
        if case and all(trial.run_alone(case).passed for _ in range(2 * trial.tries)):
            return promise
    return ""


def _up_to_refusal(trial: Trial, ops: list[Op]) -> list[Op]:
    """What follows a refused call never ran. A race could pass without it by chance, so no run is asked."""
    is_straight = not any(isinstance(op, Repeat | Thread) for op in ops)
    shorter = ops[: trial.failure.operation + 1]
    is_by_chance = trial.failure.kind == "wrong-error" and trial.tries > 1
    return shorter if is_by_chance and is_straight and trial.case(shorter) else ops


def _trusts_used_workers(trial: Trial) -> bool:
    return not trial.fresh and trial.tries == 1 and trial.failure.kind != "leak"


class Reduction:
    """`wants_early` is asked, while minimizing goes on, whether a program is worth saving as it is.

    A result that `is_a_face` of a finding will not be that one's program, so it needs less proof.
    """

    def __init__(
        self,
        trial: Trial,
        seconds: float,
        wants_early: Callable[[Sequence[Op]], bool] = lambda ops: False,
        save_early: Callable[[Reduced], None] = lambda reduced: None,
        on_measuring: Callable[[], None] = lambda: None,
        is_a_face: Callable[[Sequence[Op]], bool] = lambda ops: False,
    ) -> None:
        self._is_a_face = is_a_face
        self._trial, self._seconds = trial, seconds
        self._wants_early, self._save_early = wants_early, save_early
        self._on_measuring = on_measuring  # little is then left to do before a program is saved

    def of(self, start: list[Op]) -> Work[Reduced | None]:
        """None if the failure does not hold up."""
        trial = self._trial
        if (case := trial.case(start)) and case.footprint > LARGE_FOOTPRINT:
            self._seconds *= 3  # or the edges of its range would never be found
        as_seen = trial.failure
        reduced = yield from self._minimized(_up_to_refusal(trial, start))
        if reduced is None:
            return None
        has_drifted = trial.is_dependable and trial.failure.expects_zeros and not as_seen.expects_zeros
        if reduced.reproduced < reduced.runs and has_drifted:
            trial.shuns_zeros = True
            reduced = (yield from self._minimized(start)) or reduced
        if reduced.reproduced < reduced.runs and _trusts_used_workers(trial):
            # It is a race; or, if it never came again, it more likely owed something to the candidate before.
            trial.fresh = True
            seconds = confirm.LONG_LOOP if reduced.reproduced else confirm.SHORT_LOOP
            again = yield from confirm.in_a_loop(trial, body_of(reduced.result.ops)[0], seconds)
            if again or not reduced.reproduced:
                reduced = (yield from self._minimized(again or start)) or reduced
        if not reduced.reproduced:
            reduced = Reduced(Minimized(start), *(yield from measure(trial, start)))
        return reduced if reduced.reproduced else None

    def _minimized(self, start: list[Op]) -> Work[Reduced | None]:
        trial = self._trial
        result = yield from self._shrunk(start)
        if face := self._as_a_face(result):
            return face
        result.ops = yield from self._with_ample_rounds(result)
        self._on_measuring()
        if not _holds_up(trial, result.ops):
            if trial.fresh or ((case := trial.case(result.ops)) and trial.alone(case)):
                return None
            trial.fresh = True  # it has lost an operation that the worker had run once already
            return (yield from self._minimized(start))
        return (yield from self._measured(result))

    def _with_ample_rounds(self, result: Minimized) -> Work[list[Op]]:
        """A short loop misses a race now and then, and each miss keeps something that could have gone."""
        ops = yield from _settle_rounds(self._trial, result.ops)
        if not (result.finished and _rounds(result.ops) < min(_rounds(ops), _FEW_ROUNDS)):
            return ops
        again = yield from self._shrunk(ops)
        return ops if again.ops == ops else (yield from _settle_rounds(self._trial, again.ops))

    def of_minimal(self, result: Minimized) -> Work[Reduced | None]:
        """For a confirmed bug's program, whose leak needs no long proof again. None unless it fails every time."""
        if face := self._as_a_face(result):
            return face
        self._on_measuring()
        reduced = yield from self._measured(result, _RUNS_IF_CONFIRMED)
        return reduced if reduced.reproduced == reduced.runs else None

    def _as_a_face(self, result: Minimized) -> Reduced | None:
        case = self._trial.case(result.ops) if result.finished and self._is_a_face(result.ops) else None
        return Reduced(result, 1, 1) if case and self._trial.alone(case) else None

    def _measured(self, result: Minimized, runs: int = _RUNS) -> Work[Reduced]:
        trial = self._trial
        reduced = Reduced(result, *(yield from measure(trial, result.ops, runs)))
        if result.finished and reduced.reproduced:
            reduced.promise = _broken_promise(trial, result.ops)
            reduced.overtaker = "" if reduced.promise else overtaker(trial, result.ops)
        return reduced

    def _shrunk(self, start: list[Op]) -> Work[Minimized]:
        trial, spent, offered, began = self._trial, 0.0, False, time.monotonic()
        # One kernel that fails a build would fail it for all the others.
        together = None if trial.failure.function == "clBuildProgram" else trial.building_together
        save_after = _SAVE_SLOW_PROOF_AFTER if trial.failure.kind in ("leak", "hang") else _SAVE_AFTER
        for result in minimizing(start, trial.limits, trial.still_fails, together):
            spent += time.monotonic() - began
            if result.finished or spent > self._seconds:
                break
            if spent > save_after and not offered and self._wants_early(result.ops):
                offered = True
                self._on_measuring()
                runs, hits = yield from measure(trial, result.ops, _RUNS_MEANWHILE)
                if not hits and _trusts_used_workers(trial):
                    break  # the failure has been lost on the way
                if hits and _holds_up(trial, result.ops):
                    early = overtaker(trial, result.ops)
                    self._save_early(Reduced(structs.replace(result), runs, hits, overtaker=early))
            yield None
            began = time.monotonic()
        return result
