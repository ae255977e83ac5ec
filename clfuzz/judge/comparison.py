"""Holding a run's observations against what the oracle has foreseen, and saying what was compared."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from msgspec import Struct, structs

from clfuzz.api.data import Bytes
from clfuzz.judge.doubts import GROSS, Doubt, whole_numbers, widened
from clfuzz.judge.oracle import Oracle
from clfuzz.judge.verdict import Faulty
from clfuzz.model.errors import Unsupported
from clfuzz.model.expectation import Expectation, Leeway, Mask, differences
from clfuzz.program.simulate import Case
from clfuzz.reports import explain
from clfuzz.runner.compare import wrong_numbers

_NO_VALUE = "no value is known for them"


class Soft(Struct):
    """Bytes that are compared, though another value need not be the driver's fault."""

    expectation: Expectation
    doubt: Doubt
    wanted: Bytes
    mask: Mask
    leeway: tuple[Leeway, ...]

    def is_far_from(self, actual: Bytes) -> bool:
        """By more than rounding explains: a hundred tolerances for a float, or one where rounding is the doubt."""
        step = "round" in self.doubt.why or "accuracy" in self.doubt.why
        leeway = [(structs.replace(each, share=each.share * GROSS), firsts) for each, firsts in self.leeway]
        wrong = differences(self.wanted, actual, leeway, self.mask * np.uint8(0xFF)) != 0
        return bool((np.abs(self.wanted[wrong].astype(np.int16) - actual[wrong]) > step).any())

    def table(self, actual: Bytes, heads: tuple[str, str]) -> str:
        """Empty if `actual` is as wanted."""
        wrong = np.flatnonzero(differences(self.wanted, actual, self.leeway, self.mask * np.uint8(0xFF)))
        if not len(wrong):
            return ""
        shown = structs.replace(self.expectation, data=self.wanted, type=self.expectation.type or "uchar")
        rows = [(each.place, each.expected, each.actual) for each in wrong_numbers(shown, 0, actual, wrong)]
        rows = rows or [(f"byte {at}", str(self.wanted[at]), str(actual[at])) for at in wrong[:8]]
        return explain.table([("", *heads), *rows])


class Comparison:
    """Changes the case, so that its run fails only where the driver is wrong. Raises Rejected."""

    def __init__(self, case: Case, oracle: Oracle | None) -> None:
        self.compared, self.tolerances = 0, set[str]()
        self.left_out = Counter[tuple[str, str]]()  # bytes, by the object and the reason
        self.soft: list[Soft] = []
        self.unknown: tuple[str, int] | None = None  # why clfuzz could not compare a read, and its operation
        for expectation in case.script.expectations:
            if expectation.source:
                self._prepare(expectation, expectation.source.name, oracle)

    def _prepare(self, expectation: Expectation, name: str, oracle: Oracle | None) -> None:
        size, plane = len(expectation.data), expectation.doubts
        doubts = list(oracle.bench.doubts.among(plane)) if oracle else []
        if oracle:
            expectation.type = (
                expectation.type
                if expectation.type not in ("", "uchar")
                else oracle.types.get(name, expectation.type)
            )
        for doubt, _ in doubts:
            if doubt.fault:
                raise Faulty(doubt.fault, expectation.operation)
        known = size if expectation.known is None else int(np.count_nonzero(expectation.known))
        if not doubts or plane is None:
            self.compared += known
            self.left_out[name, _NO_VALUE] += size - known
            return
        wanted, is_stated = expectation.data, expectation.foreseen is not None
        foreseen = wanted if expectation.foreseen is None else expectation.foreseen
        binding = np.full(size, 0xFF, np.uint8) if expectation.known is None else expectation.known.copy()
        binding[plane != 0] = 0
        self.compared += int(np.count_nonzero(binding))
        self.left_out[name, _NO_VALUE] += int(np.count_nonzero((binding | plane) == 0))
        stated_leeway, expectation.data = expectation.leeway, wanted.copy()
        for doubt, mask in doubts:
            leeway = (
                [(doubt.tolerance, whole_numbers(plane, mask, doubt.tolerance.size))]
                if doubt.tolerance
                else []
            )
            mask = widened(leeway[0][1], leeway[0][0].size) if leeway and not is_stated else mask
            if not (doubt.has_value or is_stated):
                self.left_out[name, doubt.why] += int(np.count_nonzero(mask))
                self.unknown = self.unknown or (
                    (doubt.why, expectation.operation) if doubt.kind == "unknown" else None
                )
                continue
            soft = Soft(expectation, doubt, wanted, mask, stated_leeway or tuple(leeway))
            self.soft.append(soft)
            self.compared += int(np.count_nonzero(mask))
            self.tolerances.update(
                f"{each.type}s within {each.share:g}" for each, _ in soft.leeway if each.share
            )
            if doubt.kind == "close" and leeway:
                self._bind(soft, foreseen, leeway[0], binding)
        expectation.known = binding
        expectation.watch()

    @staticmethod
    def _bind(soft: Soft, foreseen: Bytes, leeway: Leeway, binding: Bytes) -> None:
        expectation, (tolerance, firsts) = soft.expectation, leeway
        if table := soft.table(foreseen, ("expected", "references")):
            wrong = Unsupported(f"the expectation is wrong, or needs a wider tolerance=:\n{table}")
            wrong.operation = expectation.operation
            raise wrong
        whole = widened(firsts, tolerance.size)
        expectation.data[whole], binding[whole] = foreseen[whole], 0xFF
        expectation.leeway += ((structs.replace(tolerance, share=tolerance.share * GROSS), firsts),)

    def mismatch(self) -> tuple[str, int] | None:
        """After a run that has passed: what differs though it may, and at which operation."""
        for soft in self.soft:
            expectation = soft.expectation
            assert expectation.seen is not None
            head = "references" if expectation.foreseen is None else "expected"
            if table := soft.table(expectation.seen, (head, "this driver")):
                return f"{expectation.what} differ, but {soft.doubt.why}\n{table}", expectation.operation
        return None

    def remarks(self) -> Iterator[str]:
        if self.compared:
            within = "; ".join(sorted(self.tolerances))
            yield (
                f"{self.compared} bytes were compared"
                + f" ({within} of their value, or of the typical one)" * bool(within)
            )
        else:
            yield "nothing was compared" + "; add a read of the results" * (not +self.left_out)
        for (name, why), count in (+self.left_out).items():
            yield f"{count} bytes of {name} were not compared: {why}"
