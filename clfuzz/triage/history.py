"""The programs that a worker ran before it failed, and cutting them down to those that matter."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from itertools import count

import msgspec

from clfuzz.findings.signature import culprit
from clfuzz.findings.specimen import Specimen
from clfuzz.generate import frames
from clfuzz.ops import OPERATIONS
from clfuzz.ops.base import Op
from clfuzz.program.names import numbered
from clfuzz.program.repeat import body_of, repeated
from clfuzz.program.simulate import Case, salvage
from clfuzz.program.text import MAX_OPERATIONS
from clfuzz.triage.tallies import tally
from clfuzz.triage.trial import Trial
from clfuzz.triage.work import Work

# Frames are not a stable format, so a history is used only by a clfuzz with the same operations.
_LAYOUT = hashlib.sha256(repr([(k, v.__struct_fields__) for k, v in OPERATIONS.items()]).encode()).hexdigest()
# Since then, operations have only gained fields at their ends, which its frames do without.
_FIRST_RELEASE = "03db96ec6dce49960554d15d4e3d5e8d5f42b347ba706b3396a2b0c63445f558"
_MODELLED_AT_ONCE = 1000  # programs; about half a second
_TWICE_UP_TO = 1000  # programs
_FEW, _MOST_BRINKS = 6, 3
_FEW_ROUNDS, _MOST_ROUNDS = 100, 5000
_SHARES_OF_ROUNDS = (16, 4, 1)


def pack(programs: Sequence[bytes]) -> bytes:
    return msgspec.msgpack.encode((_LAYOUT, programs))


def unpack(packed: bytes) -> list[bytes]:
    try:
        layout, programs = msgspec.msgpack.decode(packed, type=tuple[str, list[bytes]])
    except msgspec.MsgspecError:
        return []
    return programs if layout in (_LAYOUT, _FIRST_RELEASE) else []


def join(programs: Sequence[Sequence[Op]]) -> list[Op]:
    """One program that does what these do in turn; as many of the last ones as a program can hold."""
    joined: list[list[Op]] = []
    room = MAX_OPERATIONS
    for ops in reversed(programs):
        room -= len(ops) + 2
        if room < 0:
            break
        joined.append(list(ops) if body_of(ops)[1] else repeated(ops, 1))
    return [op for block in reversed(joined) for op in block]


def in_one_block(programs: Sequence[Sequence[Op]]) -> list[Op]:
    """Unlike with `join`, their objects stay until the end."""
    numbers = count(1)
    return [op for ops in programs for op in numbered(ops, lambda letter: f"{letter}{next(numbers)}")]


class Bisection:
    """Finds as little of a worker's history as still leads to its failure."""

    def __init__(self, trial: Trial, history: Sequence[bytes], last: Case) -> None:
        self._trial, self._history, self._last = trial, history, last
        self._tried: list[Case] = []
        self._cases: list[Case] = []
        self._looped: list[Op] = []
        self._repeated: Sequence[Op] = ()

    @property
    def found(self) -> list[Op]:
        """The best so far, as one program."""
        return self._looped or join([case.ops for case in self._cases])

    @property
    def needed(self) -> list[Sequence[Op]]:
        """The programs before the last in that."""
        return [self._repeated] if self._looped else [body_of(case.ops)[0] for case in self._cases[:-1]]

    def reach_back(self, most: int, keeps: Callable[[Op], bool]) -> Work[bool]:
        """Try ever more of the last programs, up to `most`, with those of their builds that it `keeps`."""
        cases, length = [self._last], 0
        while length < min(len(self._history), most):
            older = self._history[-min(max(length * 8, 8), most) : len(self._history) - length]
            length += len(older)
            made = []
            for number, ops in enumerate(map(frames.unpack, older), 1):
                case = salvage([op for op in ops if not op.builds or keeps(op)], self._trial.limits)
                made += [case] if case and case.ops else []
                if not number % _MODELLED_AT_ONCE:
                    yield None
            cases[:0] = made
            self._tried = cases
            if self._try(cases):
                self._trial.on_history_found()
                return True
            yield None
        return False

    def go_twice(self) -> Work[bool]:
        """A history lacks the programs that failed and kept their worker, whose calls may have counted too."""
        yield None
        is_whole = len(self._tried) > 1 and len(self._history) <= _TWICE_UP_TO
        if found := is_whole and self._try([*self._tried[:-1], *self._tried]):
            self._trial.on_history_found()
        return found

    def _try(self, cases: list[Case]) -> bool:
        failing = self._trial.first_to_fail(cases)
        if failing is not None:
            self._cases = cases[: failing + 1]
        return failing is not None

    def cut_down(self) -> Work[None]:
        size, tried_loops = len(self._cases) // 2, False
        while size:
            start, before = 0, len(self._cases)
            while start < len(cases := self._cases) - 1:
                if not self._try(cases[:start] + cases[min(start + size, len(cases) - 1) :]):
                    start += size
                yield None
            if len(self._cases) > max(before // 2 + 1, _FEW) and not tried_loops:
                tried_loops = True
                if (yield from self._try_tallies()):
                    size = len(self._cases)
                elif (yield from self._try_loops()):
                    return
            size = min(size // 2, len(self._cases) // 2)

    def _try_tallies(self) -> Work[bool]:
        """Where no half will do, it is likely a count of calls. With loops for those, halving can go on."""
        *earlier, last = self._cases
        tallies = tally(earlier, self._trial.limits)
        for most, beside in ((_FEW_ROUNDS, []), (_MOST_ROUNDS, []), (_MOST_ROUNDS, earlier)):
            loops = (self._trial.case(repeated(ops, min(rounds, most))) for ops, rounds in tallies)
            yield None
            if self._try([*beside, *filter(None, loops), last]):
                return True
        return False

    def _try_loops(self) -> Work[bool]:
        """The calls that count may be of a narrower kind, which a whole program is more likely to have."""
        *earlier, last = (case.ops for case in self._cases)
        rounds, untried = min(4 * len(earlier), _MOST_ROUNDS), {op.keyword for ops in earlier for op in ops}
        while untried:
            ops = max(earlier, key=lambda ops: len(untried.intersection(op.keyword for op in ops)))
            untried -= {op.keyword for op in ops}
            if (yield from self._try_loop(ops, rounds, last)):
                return True
        return False

    def _try_loop(self, ops: Sequence[Op], most: int, last: Sequence[Op]) -> Work[bool]:
        """With few rounds first, since all that follows runs them again and again."""
        for rounds in sorted({max(most // share, 1) for share in _SHARES_OF_ROUNDS}):
            candidate = [*repeated(ops, rounds), *repeated(last, 1)]
            if (case := self._trial.case(candidate)) and self._trial.alone(case):
                self._looped, self._repeated = candidate, ops
                return True
            yield None
        return False


def _up_to_the_brink(known: Specimen) -> list[Op]:
    """A known bug's program, as far as it goes without failing."""
    body, repeat = body_of(known.ops)
    if repeat is None:
        return list(known.ops[: known.failure.operation])
    return repeated(body, repeat.count - 1) if known.failure.round + 1 == repeat.count > 1 else []


def needs_history_of(trial: Trial, case: Case, candidates: Iterable[tuple[str, Specimen]]) -> str:
    """Which known bug's beginning makes a program fail in that bug's way, which passes by itself."""
    brinks = [
        (name, brink)
        for name, known in candidates
        if type(culprit(known.ops, known.failure)) is type(culprit(case.ops, trial.failure))
        or trial.failure.kind == "wrong-error"
        if (brink := trial.case(_up_to_the_brink(known))) and brink.ops
    ][:_MOST_BRINKS]
    if not brinks or not trial.run_alone(case).passed:
        return ""
    for name, brink in brinks:
        if all(trial.first_to_fail([brink, case]) == 1 for _ in range(2)):
            return name
    return ""
