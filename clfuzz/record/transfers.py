"""Transfers between the host and the model: the host memory that they hold, and what their reads brought."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from clfuzz.api.data import Bytes
from clfuzz.judge.comparison import Comparison
from clfuzz.judge.oracle import Oracle
from clfuzz.model.expectation import Expectation
from clfuzz.model.script import Script
from clfuzz.model.storage import Storage
from clfuzz.program.simulate import Case
from clfuzz.record.handles import Guilt
from clfuzz.record.log import Call, Site, Tag
from clfuzz.record.lowering.scene import Span
from clfuzz.reports import explain
from clfuzz.runner.compare import wrong_numbers

_RULE = (
    "Reading, Writing and Copying Buffer Objects: a transfer's host memory is its own until it is complete"
)
_MOST_WATCHED = 1024  # as in the recorder
_ORDER = "depends on the order of the work-items"


class Transfer(Struct, eq=False):
    call: int
    site: Site
    host: Span
    memory: str
    is_write: bool
    index: int  # of its entry in the history
    is_excused: bool = False  # something other than the application may change its host memory


def _overlaps(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


class Pending:
    """The transfers that the application cannot know to be complete."""

    def __init__(self) -> None:
        self._writes: dict[int, Transfer] = {}
        self._reads: dict[int, Transfer] = {}

    def add(self, transfer: Transfer, lent: Iterable[Span], *, blocks: bool) -> bool:
        """Returns whether the trace has its data. It has not, if an earlier read is yet to bring that."""
        others = (self._reads if transfer.is_write else self._writes).values()
        clashing = [other for other in others if _overlaps(other.host, transfer.host)]
        for each in clashing and (transfer, *clashing):
            each.is_excused = True
        own = self._writes if transfer.is_write else self._reads
        if not blocks and len(own) < _MOST_WATCHED:
            transfer.is_excused |= any(_overlaps(span, transfer.host) for span in lent)
            own[transfer.call] = transfer
        return not (transfer.is_write and clashing)

    def remove(self, transfer: Transfer) -> None:
        (self._writes if transfer.is_write else self._reads).pop(transfer.call, None)

    def require_untouched(self, call: Call) -> None:
        """Raises Guilt. Meanwhile, another thread may have learnt of a transfer's end."""
        for piece in () if call.is_overlapped else call.pieces:
            if piece.tag == Tag.UNMAPPED and not call.code:
                raise Guilt(call.site, "its host memory is not all there, for the size that is given", _RULE)
            if piece.tag not in (Tag.CHANGED, Tag.FREED):
                continue
            transfer = self._writes.get(piece.other) or self._reads.get(piece.other)
            if transfer and not transfer.is_excused:
                what, kind = (
                    "changed" if piece.tag == Tag.CHANGED else "freed",
                    "write" if transfer.is_write else "read",
                )
                problem = (
                    f"the host memory of this non-blocking {kind} is {what} before anything has waited for it"
                )
                label = (
                    "It is freed by" if call.site.function == "free" else "That had happened by the end of"
                )
                raise Guilt(transfer.site, problem, _RULE, {label: call.site})


class Mismatch(Struct, frozen=True):
    words: str
    is_wrong: bool  # or else another value need not be a fault
    is_slight: bool = False


class Readings:
    """Holds what the application was given against the model, and counts."""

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
