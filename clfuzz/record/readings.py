"""Holding what an application has read against the model."""

from collections import Counter

import numpy as np
from msgspec import Struct

from clfuzz.api.data import Bytes
from clfuzz.judge.comparison import Comparison
from clfuzz.judge.oracle import Oracle
from clfuzz.model.expectation import Expectation
from clfuzz.model.script import Script
from clfuzz.model.storage import Storage
from clfuzz.program.simulate import Case
from clfuzz.reports import explain
from clfuzz.runner.compare import wrong_numbers

_ORDER = "depends on the order of the work-items"


class Mismatch(Struct, frozen=True):
    words: str
    is_wrong: bool  # or else another value need not be a fault
    is_slight: bool = False


class Readings:
    def __init__(self, oracle: Oracle) -> None:
        self._oracle, self.compared, self.left_out = oracle, 0, Counter[str]()

    def compare(self, expectation: Expectation, packed: bytes) -> Mismatch | None:
        """Raises Faulty, if the application looks at a result that its kernel has left undefined."""
        assert expectation.source
        seen, host = np.frombuffer(packed, np.uint8), expectation.source.host
        if host:
            seen = expectation.data.copy()
            host.of(seen)[...] = np.frombuffer(packed, np.uint8).reshape(host.of(seen).shape)
        if expectation.known is expectation.doubts is None and np.array_equal(seen, expectation.data):
            self.compared += len(packed)
            return None
        script = Script()
        script.expectations.append(expectation)
        comparison = Comparison(Case((), script), self._oracle)
        self.compared += comparison.compared - (len(seen) - len(packed))
        for (_, why), count in comparison.left_out.items():
            self.left_out[why] += count
        if len(wrong := expectation.wrong_bytes(0, seen)):
            return Mismatch(_table(expectation, seen, wrong), is_wrong=True)
        found = [
            Mismatch(
                f"{expectation.what} differ, but {soft.doubt.why}\n{table}",
                is_wrong=False,
                is_slight=_ORDER in soft.doubt.why or not soft.is_far_from(seen),
            )
            for soft in comparison.soft
            if (table := soft.table(seen, ("references", "the application got")))
        ]
        return min(found, key=lambda each: each.is_slight, default=None)

    def share_left_undefined(self, expectation: Expectation) -> float:
        """Of the bytes that anything has written."""
        doubts = self._oracle.bench.doubts.among(expectation.doubts)
        undefined = sum(int(np.count_nonzero(mask)) for doubt, mask in doubts if doubt.fault)
        assert expectation.known is not None and expectation.doubts is not None
        return undefined / int(np.count_nonzero(expectation.known | expectation.doubts))

    def adopt(self, storage: Storage, expectation: Expectation, packed: bytes, *, all_of_it: bool) -> None:
        """The model goes on from what the application has really got, so that differences do not add up."""
        assert expectation.source
        region = expectation.source.region
        if storage.doubts is None and not all_of_it:
            return
        data, known = storage.load(region)
        taken = np.zeros(data.shape, np.bool_) | (all_of_it and (True if known is None else known != 0))
        if storage.doubts is not None:
            for doubt, mask in self._oracle.bench.doubts.among(plane := region.of(storage.doubts)):
                taken |= mask & (doubt.kind not in ("fault", "free"))
            plane[taken] = 0
        np.copyto(data, np.frombuffer(packed, np.uint8).reshape(data.shape), where=taken)
        if known is not None:
            known[taken] = 0xFF
        if region.size == len(storage.data) and storage.known is not None and storage.known.min() == 0xFF:
            storage.known = storage.doubts = None


def _table(expectation: Expectation, seen: Bytes, wrong: "np.ndarray") -> str:
    rows = [(each.place, each.expected, each.actual) for each in wrong_numbers(expectation, 0, seen, wrong)]
    rows = rows or [(f"byte {at}", str(expectation.data[at]), str(seen[at])) for at in wrong[:8]]
    table = explain.table([("", "expected", "the application got"), *rows])
    return f"{len(wrong)} of {expectation.what} are wrong\n{table}"
