"""The transfers that the application cannot know to be complete, and what becomes of their host memory."""

from collections.abc import Iterable

from msgspec import Struct

from clfuzz.record.court import Guilt
from clfuzz.record.log import Call, Site, Tag
from clfuzz.record.lowering.scene import Act, Scene, Span

_RULE = (
    "Reading, Writing and Copying Buffer Objects: a transfer's host memory is its own until it is complete"
)
_MOST_WATCHED = 1024  # as in the recorder
_MEMORY_FIELDS = ("buffer", "image", "svm", "usm")


class Transfer(Struct, eq=False):
    """A write, a read or a map."""

    call: int
    site: Site
    host: Span
    memory: str
    is_write: bool
    index: int  # of its entry in the history
    is_excused: bool = False  # something other than the application may change or free its host memory
    is_overwritten: bool = False  # another read goes to the same host memory


def _overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


class Transfers:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._by_number: dict[int, Transfer] = {}  # of their call
        self._writes: dict[int, Transfer] = {}  # by their call's id
        self._reads: dict[int, Transfer] = {}
        self._knows_all_reads = True  # otherwise a read may be what has changed a write's host memory

    def begin(self, call: Call, act: Act, index: int) -> Act:
        """The act gets a gap if the trace lacks its data, since an earlier read is yet to bring that."""
        if not act.host:
            function = call.site.function
            may_read = "Read" in function or "Memcpy" in function or act.touches is None
            self._knows_all_reads &= not (act.gap and may_read)
            return act
        op, scene = act.ops[-1], self._scene
        name = next(getattr(op, field) for field in _MEMORY_FIELDS if hasattr(op, field))
        transfer = Transfer(call.id, call.site, act.host, name, hasattr(op, "data"), index)
        self._by_number[call.site.number] = transfer
        reads, is_map = self._on(self._reads.values(), act.host), "Map" in call.site.function
        for other in () if transfer.is_write else self._on(self._writes.values(), act.host):
            other.is_excused = True
        for other in reads if not (transfer.is_write or is_map) else ():
            other.is_overwritten = True
        if not call["blocking"]:
            handle, own = scene.handles.by_name.get(name), self._writes if transfer.is_write else self._reads
            is_lent = any(_overlap(span, act.host) for span in scene.lent.values())
            transfer.is_excused = bool(reads or is_lent or (handle and handle.has_callback))
            own.update({call.id: transfer} if len(own) < _MOST_WATCHED else {})
            self._knows_all_reads &= transfer.is_write or call.id in own
        if transfer.is_write and reads:
            return Act(act.ops, "a write takes its data from a read that is still pending", (name,))
        return act

    @staticmethod
    def _on(transfers: Iterable[Transfer], host: Span) -> list[Transfer]:
        return [each for each in transfers if _overlap(each.host, host)]

    def end(self, number: int) -> Transfer | None:
        if transfer := self._by_number.pop(number, None):
            (self._writes if transfer.is_write else self._reads).pop(transfer.call, None)
        return transfer

    def lose(self, number: int) -> None:
        """The model has refused it, and so will never tell of its end."""
        if transfer := self.end(number):
            self._knows_all_reads &= transfer.is_write

    def require_untouched(self, call: Call) -> None:
        """Raises Guilt. While calls overlap, another thread may have learnt of a transfer's end."""
        for piece in () if call.is_overlapped else call.pieces:
            if piece.tag == Tag.UNMAPPED:
                raise Guilt(call.site, "its host memory is not all there, for the size that is given", _RULE)
            if piece.tag != Tag.FREED and not (piece.tag == Tag.CHANGED and self._knows_all_reads):
                continue
            transfer = self._writes.get(piece.other) or self._reads.get(piece.other)
            if transfer and not transfer.is_excused:
                memory = f"the host memory of this non-blocking {'write' if transfer.is_write else 'read'}"
                problem = f"{memory} is {Tag(piece.tag).name.lower()} before anything has waited for it"
                label = (
                    "It is freed by" if call.site.function == "free" else "That had happened by the end of"
                )
                raise Guilt(transfer.site, problem, _RULE, {label: call.site})
