"""From a failure that was seen once to a program that shows it dependably. What is cheap is tried first."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from clfuzz.api.limits import MIB
from clfuzz.findings.failure import Failure
from clfuzz.findings.signature import culprit
from clfuzz.generate import frames
from clfuzz.minimize.numbers import largest_size, scaled_to
from clfuzz.ops.base import Command, Op
from clfuzz.ops.devices import Setting
from clfuzz.ops.launch import Launch
from clfuzz.ops.ordering import Marker
from clfuzz.ops.programs import Kernel
from clfuzz.ops.repeat import Repeat
from clfuzz.program.repeat import body_of, repeated
from clfuzz.program.simulate import MIN_LEAK_ROUNDS, Case, salvage
from clfuzz.program.slicing import names_in, related_to
from clfuzz.program.trimming import trimmed_after
from clfuzz.triage.history import Bisection, in_one_block
from clfuzz.triage.trial import LARGE_FOOTPRINT, LOOP_SECONDS, Trial
from clfuzz.triage.work import Work, within

_SMALL, _MODEST = 1 << 14, 1 << 22  # bytes
_STAGE_RUNS = 3
_MIN_ROUNDS, MAX_ROUNDS = 16, 200_000
SHORT_LOOP, LONG_LOOP = 0.25, 2.5  # seconds
_MARGIN_WHILE_MINIMIZING = 6  # times the rounds that it has taken to fail
_LEAK_ROUNDS = (MIN_LEAK_ROUNDS, 10 * MIN_LEAK_ROUNDS)  # it must have begun within the first quarter
_FEW_PROGRAMS = 6  # of a history
_RECENT = 1536  # programs of a history
_HISTORY_SECONDS, _BISECT_SECONDS = 30, 30

Found = Work[list[Op] | None]


def rounds_in(trial: Trial, body: Sequence[Op], seconds: float) -> int:
    """How many rounds fit the time, once the first has compiled whatever it needs."""
    for count in (1, 4, 64):
        case = trial.case(repeated(body, count))
        started = time.monotonic()
        if case is None or trial.once(case, loose=True):
            return 1000 if case and case.script.work < 1 << 20 else _MIN_ROUNDS
        took = time.monotonic() - started
        if count > 1 and took > seconds / 20:  # long enough to tell
            break
    return min(max(int(seconds * count / took), _MIN_ROUNDS), MAX_ROUNDS)


def failing_rounds(trial: Trial, body: Sequence[Op], count: int, runs: int, misses: int) -> Work[list[int]]:
    """In which round each run failed, counted from 1; it gives up after `misses` runs that passed."""
    case, rounds = trial.case(repeated(body, count)), list[int]()
    while case and len(rounds) < runs and misses:
        if trial.again(case):
            rounds.append(trial.failure.round + 1)
        else:
            misses -= 1
        yield None
    return rounds


def in_a_loop(trial: Trial, body: Sequence[Op], seconds: float) -> Found:
    trial.loop_seconds = trial.loop_seconds or LOOP_SECONDS
    most = rounds_in(trial, body, seconds)
    rounds = yield from failing_rounds(trial, body, most, 1, misses=1 if seconds < LONG_LOOP else 2)
    if not rounds:
        return None
    most = min(int(most * LONG_LOOP / seconds), MAX_ROUNDS)
    rounds += yield from failing_rounds(trial, body, most, _STAGE_RUNS - 1, misses=2)
    trial.fresh, trial.tries = True, 1 if len(rounds) == _STAGE_RUNS else 3
    trial.is_dependable = len(rounds) == _STAGE_RUNS and len(set(rounds)) == 1
    return repeated(body, min(max(max(rounds) * _MARGIN_WHILE_MINIMIZING, _MIN_ROUNDS * 2), most))


def _bare_call(ops: Sequence[Op], failure: Failure) -> list[list[Op]]:
    """The operation that failed, with only what it names. That is often all that it takes."""
    if not failure.function or failure.own_thread or failure.operation >= len(ops):
        return []
    failed = ops[failure.operation]
    kept = [failed.but(wait=()) if isinstance(failed, Command) else failed]
    for op in reversed(ops[: failure.operation]):
        if any(name in later.used() for later in kept for name in op.defined()):
            kept.insert(0, op)
    return [kept]


def _bare_call_that_waits(ops: Sequence[Op], failure: Failure) -> list[list[Op]]:
    """Markers stand in for a launch, which needs a build. Other commands stay, so that steering learns of them."""
    forms, launched = [], {op.event for op in ops if isinstance(op, Launch)}
    for *named, bare in _bare_call(ops, failure):
        if isinstance(failed := ops[failure.operation], Command) and launched.intersection(failed.wait):
            forms.append([*named, *(Marker(event=name) for name in failed.wait), bare.but(wait=failed.wait)])
    return forms


def _with_its_past(trial: Trial, ops: Sequence[Op]) -> Iterator[Case]:
    """The call that failed, with ever more of what went before. Each step of minimizing it would cost a worker."""
    if not _bare_call(ops, trial.failure) or any(isinstance(op, Repeat) for op in ops):
        return
    is_launch = isinstance(ops[trial.failure.operation], Launch)
    for form in trimmed_after(ops, trial.failure.operation)[:-1]:
        case = salvage([op for op in form if is_launch or not op.builds], trial.limits)
        if case and case.ops and trial.accepts(case):
            yield case


def _with_fewer_builds(trial: Trial, ops: Sequence[Op]) -> Iterator[Case]:
    """Most programs have kernels and most bugs need none, and a build costs more than all the rest of a run."""
    failure, builds = trial.failure, sum(op.builds for op in ops)
    blamed = culprit(ops, failure) if failure.kind != "leak" else None
    near = related_to(ops, names_in(blamed)) if blamed else ops
    forms = [] if isinstance(blamed, Launch) else [[op for op in ops if not op.builds]]
    for form in (*forms, near):
        case = salvage(form, trial.limits)
        if case and case.ops and sum(op.builds for op in case.ops) < builds:
            yield case


def _in_loops(trial: Trial, bodies: Sequence[Sequence[Op]], seconds: float) -> Found:
    for body in filter(trial.case, bodies):
        if looped := (yield from in_a_loop(trial, body, seconds)):
            return looped
    return None


def _in_a_crowd(trial: Trial, whole: Case) -> Found:
    """The program, and then a loop of it, while all cores are kept busy."""
    if not trial.may_crowd:
        return None
    trial.needs_crowd = True
    if trial.again(whole) and trial.again(whole):
        trial.is_dependable, trial.fresh = True, trial.failure.kind != "leak"
        return list(whole.ops)
    bodies = [body_of(whole.ops)[0]] * (trial.failure.kind != "leak")
    found = yield from _in_loops(trial, bodies, SHORT_LOOP)
    trial.needs_crowd = found is not None
    return found


def _after_history(trial: Trial, bisection: Bisection, most: int, keeps: Callable[[Op], bool]) -> Found:
    is_back = yield from within(_HISTORY_SECONDS, bisection.reach_back(most, keeps))
    if not (is_back or (most == _RECENT and (yield from bisection.go_twice()))):
        return None
    yield from within(_BISECT_SECONDS, bisection.cut_down())
    whole = trial.case(bisection.found)
    trial.fresh = True
    hits = trial.rate(whole, 2) if whole else 0
    trial.is_dependable = hits == 2
    return bisection.found if hits else None


def _is_lent(trial: Trial, op: Op) -> bool:
    """Other kernels would make a history far slower to run."""
    return trial.loan is not None and isinstance(op, Kernel) and op.builds_quickly()


def _leak_after_history(trial: Trial, check: Case, earlier: Sequence[bytes]) -> Found:
    """What it needs to have happened goes into the loop. So a check stays one repeat, and that can be minimized."""
    body = body_of(check.ops)[0]

    def leaking(ops: Sequence[Op]) -> list[Op] | None:
        cases = (trial.case(repeated(ops, rounds, leaks=True)) for rounds in _LEAK_ROUNDS)
        return next((list(case.ops) for case in cases if case and trial.alone(case)), None)

    if not earlier:
        return None
    if found := leaking(body):
        trial.fresh = True
        return found
    bisection = Bisection(trial, earlier, check)
    if not (
        yield from within(_HISTORY_SECONDS, bisection.reach_back(len(earlier), partial(_is_lent, trial)))
    ):
        return None
    yield from within(_BISECT_SECONDS, bisection.cut_down())
    trial.fresh = True
    return (
        leaking(in_one_block([*bisection.needed, body])) if len(bisection.needed) <= _FEW_PROGRAMS else None
    )


def confirm(trial: Trial, ops: Sequence[Op], earlier: Sequence[bytes]) -> Found:
    """The program alone; then repeated or on a busy machine, for races; then after the programs that ran before it."""
    plain = [op for op in ops if not isinstance(op, Setting)]
    if len(plain) < len(ops) and (unset := salvage(plain, trial.limits)) and trial.again(unset):
        ops = unset.ops  # most bugs need no setting, and each choice of them has its own kernels to compile
    if largest_size(ops) >= MIB - 1 and (small := trial.case(scaled_to(ops, _SMALL))):
        trial.needs_size = not trial.again(small)
        ops = ops if trial.needs_size else small.ops
    (body, repeat), bare = body_of(ops), _bare_call(ops, trial.failure)
    is_leak = trial.failure.kind == "leak"
    forms = chain(
        filter(None, map(trial.case, [*bare, *_bare_call_that_waits(ops, trial.failure)])),
        _with_its_past(trial, ops),
        _with_fewer_builds(trial, ops),
    )
    if repeat and repeat.leaks and not is_leak:  # it was met by chance, in a check for leaks
        ops, forms = body, chain()
    if (whole := trial.case(ops)) is None:
        return None
    case = next(filter(trial.again, forms), whole)
    hits = (case is not whole) + trial.rate(case, 1 + (case is whole))
    if hits == 2:
        trial.is_dependable = True
        trial.fresh = any(isinstance(op, Repeat) for op in ops) and not is_leak
        return list(case.ops)
    trial.needs_size = False  # a race passes at any size, now and then
    yield None
    if is_leak:
        return (yield from _in_a_crowd(trial, whole)) or (
            yield from _leak_after_history(trial, whole, earlier)
        )
    # Rounds of a large program take seconds each, and what needs many of them seldom needs their size too.
    bodies = [*[scaled_to(body, _MODEST)] * (case.footprint > LARGE_FOOTPRINT), body_of(case.ops)[0], *bare]
    if found := (yield from _in_loops(trial, bodies, SHORT_LOOP)):
        return found
    if hits or trial.rate(case, 3):  # it depends on how the process happens to start
        trial.tries = 8
        return list(case.ops)
    if found := (yield from _in_a_crowd(trial, whole)):
        return found
    bisection, is_lent = Bisection(trial, earlier, case), partial(_is_lent, trial)
    found = yield from _after_history(trial, bisection, _RECENT, is_lent)
    found = found or (yield from _in_loops(trial, bodies[::-1], LONG_LOOP))
    if not found and len(earlier) > _RECENT:
        found = yield from _after_history(trial, bisection, len(earlier), is_lent)
    if not found and any(op.builds and not is_lent(op) for ops in map(frames.unpack, earlier) for op in ops):
        found = yield from _after_history(trial, bisection, len(earlier), lambda op: True)
    return found
