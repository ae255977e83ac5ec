"""A finding's title: a sentence that could head an issue in the driver's tracker.

It holds no code offset, size or name of an object, so it reads the same after a rebuild.
"""

import re
from collections.abc import Callable, Sequence

from clfuzz.api import constants as cl
from clfuzz.api.steps import QUEUE
from clfuzz.findings.failure import Failure
from clfuzz.findings.signature import culprit, driver_frames, plain_call, site, spin
from clfuzz.findings.wording import Wording, listed
from clfuzz.ops.arguments import SetArgs
from clfuzz.ops.base import Command, Op
from clfuzz.ops.devices import Setting
from clfuzz.ops.launch import Launch
from clfuzz.ops.lifetime import OnDestroy
from clfuzz.ops.ordering import Status
from clfuzz.ops.queries import Query
from clfuzz.ops.repeat import End, Repeat
from clfuzz.ops.threads import ColdStart, Join, Thread
from clfuzz.program.simulate import Case

_MOST_CALLS = 3  # beside the subject
_DEATHS = {"SIGSEGV": "segfaults", "SIGABRT": "aborts"}
_CALLBACK = re.compile(r"the calls of the callback on the (.*)")


def _death(failure: Failure) -> str:
    function = next(iter(driver_frames(failure, named=True)), "")
    place = f" in {function}" if function else f" in {failure.dead_thread}" * failure.own_thread
    if site(failure) == "heap corruption":
        return "corrupts the heap" + f" (noticed in {function})" * bool(function)
    said = f' with "{failure.message.rstrip(".")}"' * bool(failure.message)
    return _DEATHS.get(failure.signal, f"dies of {failure.signal}") + place + said


def _predicate(failure: Failure) -> str:
    if failure.kind == "crash":
        return _death(failure)
    if failure.kind == "hang":
        return f"spins in {spin(failure)}" if spin(failure) else "hangs"
    if failure.kind == "wrong-error":
        code, expected = cl.error_name(failure.code), failure.expected_code
        return f"gives {code} instead of {cl.error_name(expected)}" if expected else f"fails with {code}"
    if failure.kind == "leak":
        return "leaks memory"
    return "writes outside host memory" if site(failure) == "guard" else "gives wrong data"


def _wrong_state(failure: Failure) -> str:
    what = site(failure)
    if failure.difference and (callback := _CALLBACK.fullmatch(what)):
        how = "never runs" if failure.difference.actual == "00" else "runs more than once"
        return f"the {callback[1]}'s callback {how}"
    if what.endswith("before its release"):
        return "a destructor callback runs before the last release"
    if what.startswith("the status"):
        return "a command starts while it is held back" if "held" in what else "an event has the wrong status"
    return f"{re.sub(' of an object', '', what)}{',' * (',' in what)} is wrong"


def _does_something(op: Op) -> bool:
    """It is more than a plain object's making, or a way of looking at the result."""
    is_bare = op.defined() and not set(op.used()) - {QUEUE} and not isinstance(op, Command) and not op.builds
    return not (op.routine or is_bare or isinstance(op, OnDestroy | Query | Status | Thread | Setting))


def _subject(ops: Sequence[Op], failure: Failure) -> int | None:
    """The call that failed; or, where that only waits or looks, the last one that did something."""
    at = failure.operation
    is_direct = failure.kind in ("crash", "hang", "wrong-error") and not failure.own_thread and at < len(ops)
    if is_direct and (
        ops[at].builds
        or not ops[at].routine
        or (failure.kind != "hang" and not isinstance(ops[at], End | Join))
    ):
        return at
    writer = culprit(ops, failure)
    preferences: tuple[Callable[[Op], object], ...] = (
        lambda op: isinstance(op, Command) and not (op.routine or op.plumbing),
        lambda op: _does_something(op) and not op.defined() and (not op.plumbing or op is writer),
        lambda op: isinstance(op, Command) and (op.traits() or not op.routine),
        lambda op: _does_something(op) and (op.used() or op.builds),
        lambda op: op.used() or op.defined() or isinstance(op, ColdStart),
    )
    last = (
        len(ops) - 1 if site(failure) == "guard" else min(at, len(ops) - 1)
    )  # guards are checked at the end
    latest_first = range(last, -1, -1)
    return next((index for suits in preferences for index in latest_first if suits(ops[index])), None)


def _circumstances(ops: Sequence[Op], words: Wording, subject: int) -> str:
    """The calls that the sentence has yet to name."""
    calls: dict[int, str] = {}
    is_leak = any(isinstance(op, Repeat) and op.leaks for op in ops)
    for index, op in reversed(list(enumerate(ops))):
        is_notable = _does_something(op) or bool(op.traits() and not isinstance(op, Query | Status))
        if isinstance(op, SetArgs):  # only a change once the kernel is launched
            is_notable = any(isinstance(each, Launch) and each.kernel == op.kernel for each in ops[:index])
        is_notable |= isinstance(op, OnDestroy) and subject < len(ops)  # it is not what has failed
        is_notable |= is_leak and isinstance(op, Command)  # no read is there to look at bytes
        if is_notable and len(calls) < _MOST_CALLS and not words.has_told(op) and words.function(index):
            calls[index] = words.call(index)
    before = listed(calls[index] for index in sorted(calls) if index < subject)
    after = listed(calls[index] for index in sorted(calls) if index > subject)
    threads = sum(op.threads if isinstance(op, ColdStart) else isinstance(op, Thread) for op in ops)
    manner = [
        *[f"on {'several threads' if threads > 1 else 'a second thread'}"] * bool(threads),
        *(f"with {op.assignment}" for op in ops if isinstance(op, Setting)),
        *["in a loop"] * any(isinstance(op, Repeat) and not op.leaks for op in ops),
    ]
    calls_round_it = f" after {before}" * bool(before) + f" when followed by {after}" * bool(after)
    return ", ".join((calls_round_it, *manner))


def _sentence(case: Case, failure: Failure, minimized: bool) -> str:
    ops, words, at = case.ops, Wording(case), failure.operation
    if failure.kind == "wrong-state":
        if not minimized:
            return _wrong_state(failure)
        asking = ops[at] if at < len(ops) and isinstance(ops[at], Query) else None
        about = words.objects(asking).replace(" on ", " for ", 1) if asking else ""
        return _wrong_state(failure) + about + _circumstances(ops, words, len(ops))
    index, in_progress = _subject(ops, failure), failure.function.partition(" ")[0] * (not failure.own_thread)
    if index is None or not minimized:
        writer = failure.difference and failure.difference.writer
        in_progress *= failure.kind != "leak"  # which is noticed at the end of a round
        return f"{in_progress or (writer and words.function(writer)) or 'a program'} {_predicate(failure)}"
    if failure.kind == "wrong-error" and index != at:  # a call of the clean-up
        return f"{in_progress} {_predicate(failure)}{_circumstances(ops, words, len(ops))}"
    subject = words.call(index, in_progress * (index == at))
    return f"{subject} {_predicate(failure)}{_circumstances(ops, words, index)}"


def _overtaking(case: Case, overtaker: str) -> str:
    ops, words = case.ops, Wording(case)
    waiters = (at for at, op in enumerate(ops) if isinstance(op, Command) and op.wait)
    index = max((at for at in waiters if plain_call(words.function(at)) == overtaker), default=None)
    return "" if index is None else f"{words.call(index)} starts too early{_circumstances(ops, words, index)}"


def title(
    case: Case, failure: Failure, *, promise: str = "", overtaker: str = "", minimized: bool = True
) -> str:
    """Of a program that is not `minimized`, only the failing call says anything."""
    if promise:
        index = next(index for index, op in enumerate(case.ops) if op.keyword == promise)
        return f"{Wording(case).function(index)} returns before the commands that it must wait for have ended"
    sentence = (overtaker and _overtaking(case, overtaker)) or _sentence(case, failure, minimized)
    return sentence if sentence.startswith("cl") else sentence[0].upper() + sentence[1:]
