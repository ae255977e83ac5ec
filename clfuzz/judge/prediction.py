"""From the runs of one launch to what the model holds afterwards, byte by byte."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import structs

from clfuzz.api.data import Bytes
from clfuzz.judge import numbers
from clfuzz.judge.doubts import FIRST, PADDING, Doubt, Doubts, widened
from clfuzz.judge.references import OCLGRIND, Run
from clfuzz.judge.variations import Dependence, Masks
from clfuzz.kernels.own.tree import FLOATS
from clfuzz.model.expectation import Leeway, Mask, differences
from clfuzz.ops.own_launch import OwnLaunch, Result

_UNWRITTEN = Doubt("free", "the references leave them unwritten")
_CLOSE = Doubt("close", "a device may round them otherwise")
_TOUCHY = Doubt("likely", "a slight change of the input throws them off, as rounding might")
_OPAQUE = Doubt("likely", "they are of a union or a pointer")
_ROUNDING = "its floats may be rounded otherwise, and they decide an integer or a branch"


class Prediction:
    """`base` gives the values, and the `votes` confirm them."""

    def __init__(self, launch: OwnLaunch, doubts: Doubts, base: Run, votes: Sequence[Run]) -> None:
        self._launch, self._doubts, self._base, self._votes = launch, doubts, base, votes
        self._numbers = [numbers.numbers_of(launch, operand) for operand in launch.operands]
        self._dependences: list[Dependence] = []
        self._untouched: Masks = {}
        freedom = launch.kernel.freedom
        self._weakness, self._rounds = freedom.choice, freedom.rounds
        # What it seems only to write, it may leave as it was.
        for operand in launch.operands:
            for doubt, _ in doubts.among(operand.doubts):
                if doubt.tolerance and numbers.is_rounded(doubt.tolerance):
                    self._rounds |= {doubt.tolerance.type} & set(FLOATS)
                    self.weaken("its input was rounded by an earlier launch; read the earlier results, too")
                elif doubt.kind in ("likely", "varying"):
                    self.weaken(doubt.why)
        if any(operand.image and self._numbers[at].firsts for at, operand in enumerate(launch.operands)):
            self._rounds |= {"float"}
            self.weaken("a device may round an image's channels either way")
        if self._rounds and freedom.jumps:
            self.weaken(_ROUNDING)
        self._leeway = {
            at: self._leeway_for(at) if freedom.computes_floats or self._rounds else [] for at in base.outputs
        }

    def _leeway_for(self, at: int) -> list[Leeway]:
        output = self._base.outputs[at]
        is_new = np.repeat(
            np.add.reduceat(output != self._base.variant.contents[at], np.arange(0, len(output), 8)), 8
        )
        return numbers.leeway_for(self._numbers[at], output * is_new[: len(output)], self._rounds)

    def weaken(self, why: str) -> None:
        """No driver will be blamed for these results."""
        self._weakness = self._weakness or why

    def note(self, dependences: Sequence[Dependence], untouched: Masks | None = None) -> None:
        self._dependences += dependences
        self._untouched |= untouched or {}

    def telling(self) -> Masks:
        """The bytes that are surely parts of numbers."""
        return {
            at: ~numbers.tiled(self._numbers[at].padding | self._numbers[at].opaque, len(output))
            for at, output in self._base.outputs.items()
        }

    def differing(self, run: Run, other: Run | None = None) -> Masks:
        return {
            at: (differences(output, run.outputs[at], self._leeway[at]) != 0)
            & ~numbers.tiled(self._numbers[at].padding, len(output))
            for at, output in (other or self._base).outputs.items()
        }

    @property
    def is_disputed(self) -> bool:
        is_open = len(self._votes) < 3 and not self._weakness
        return is_open and any(mask.any() for run in self._votes for mask in self.differing(run).values())

    def _touchy(self) -> Masks:
        """The floats that a slight change of the input throws off, as rounding might."""
        base, launch = self._base, self._launch
        if self._weakness or not launch.kernel.freedom.computes_floats:
            return {}
        each = zip(launch.operands, self._numbers, base.variant.contents, strict=True)
        contents = tuple(
            numbers.nudged(kinds, data, self._rounds) if launch.reads(operand) else data
            for operand, kinds, data in each
        )
        if all(map(np.array_equal, contents, base.variant.contents)):
            return {}
        run = base.by.run(launch, structs.replace(base.variant, contents=contents))
        self.weaken(run.problem)
        return {} if run.problem else self.differing(run)

    def results(self, *, nudging: bool = True) -> list[Result | None]:
        touchy, disputes = (
            self._touchy() if nudging else {},
            [self.differing(run) for run in self._votes if run is not self._base],
        )
        is_majority = len(self._votes) > 2 and not any(
            mask.any() for mask in self.differing(*self._votes[1:3]).values()
        )
        values = self._votes[1] if is_majority else self._base
        return [
            self._result(at, values.outputs[at], touchy.get(at), [each[at] for each in disputes])
            if at in values.outputs
            else None
            for at in range(len(self._launch.operands))
        ]

    def _mark(self, at: int, plane: Bytes, mask: Mask, doubt: Doubt) -> None:
        """A float is marked whole, if any of its bytes is."""
        if not mask.any():
            return
        plane[mask] = self._doubts.number(doubt)
        for tolerance, firsts in self._leeway[at]:
            firsts = firsts & widened(mask[::-1], tolerance.size)[::-1]
            number = self._doubts.number(
                structs.replace(doubt, tolerance=tolerance) if doubt.has_value else doubt
            )
            plane[widened(firsts, tolerance.size)] = number
            plane[firsts] = number | FIRST

    def _marks(self, at: int, touchy: Mask | None, disputes: Sequence[Mask]) -> Iterator[tuple[Mask, Doubt]]:
        """Later ones overrule earlier ones."""
        size, freedom = len(self._base.outputs[at]), self._launch.kernel.freedom
        written = ~self._untouched[at]
        if self._weakness:
            yield written, Doubt("likely", self._weakness)
        for tolerance, firsts in () if self._weakness else self._leeway[at]:
            yield widened(firsts, tolerance.size) & written, _CLOSE
        if touchy is not None:
            yield touchy & written, _TOUCHY
        yield numbers.tiled(self._numbers[at].opaque, size) & written, _OPAQUE
        dissent = f"{' and '.join(run.by.name for run in self._votes)} do not all agree on them"
        for mask in disputes:
            yield mask, Doubt("varying", freedom.choice) if freedom.choice else Doubt("likely", dissent)
        # A native driver's threads may give other bytes in each run, whatever was changed.
        is_steady = self._base.by.family == OCLGRIND or not (freedom.order or any(map(np.any, disputes)))
        unsteady = Doubt("varying", freedom.order) if freedom.order else Doubt("unknown", dissent)
        for each in reversed(self._dependences):
            if at in each.masks:
                yield each.masks[at], each.doubt if is_steady else unsteady

    def _result(self, at: int, data: Bytes, touchy: Mask | None, disputes: Sequence[Mask]) -> Result:
        plane, untouched, before = np.zeros_like(data), self._untouched[at], self._launch.operands[at].doubts
        for mask, doubt in self._marks(at, touchy, disputes):
            self._mark(at, plane, mask, doubt)
        if self._weakness:
            plane[untouched & ((plane if before is None else plane | before) == 0)] = self._doubts.number(
                _UNWRITTEN
            )
        padding = numbers.tiled(self._numbers[at].padding, len(data))
        plane[padding] = self._doubts.number(PADDING)
        written = np.flatnonzero((data != self._base.variant.contents[at]) & ~padding)
        span = (int(written[0]), int(written[-1]) + 1) if len(written) else None
        return Result(data, plane, ~untouched | (plane != 0), span)
