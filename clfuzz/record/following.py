"""Taking an application's calls through the model, one at a time, and keeping only what is still alive."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec import Struct, structs

from clfuzz.api import constants as cl
from clfuzz.api.limits import Limits
from clfuzz.api.steps import Check, Free
from clfuzz.judge.doubts import Doubt, Doubts
from clfuzz.model.errors import Rejected, Unsupported
from clfuzz.model.expectation import Expectation
from clfuzz.model.objects import EventObject, Mapping, MemoryObject
from clfuzz.model.renumber import INTERVAL, renumber
from clfuzz.model.state import State
from clfuzz.model.storage import Region
from clfuzz.ops.base import Command, Op
from clfuzz.ops.lifetime import Release
from clfuzz.ops.maps import Store, Unmap
from clfuzz.ops.ordering import Flush, Marker, Queue, Wait
from clfuzz.ops.programs import Kernel
from clfuzz.ops.transfers import Migrate
from clfuzz.record import effects
from clfuzz.record.history import Entry, History, is_worth_saving, snapshot, with_seed
from clfuzz.record.log import Call, Site
from clfuzz.record.lowering.scene import Act
from clfuzz.record.oracle import TraceOracle
from clfuzz.record.sources import Built

_SPENT = Expectation("guard", "", 0, np.zeros(0, np.uint8))
_GIVING_UP = ("release", "unmap", "svm_free", "svm_queued_free", "usm_free")


class Refusal(Struct):
    """The model has not taken an operation."""

    op: Op
    rejection: Rejected
    written: frozenset[str]  # the roots that it would have changed


class Follower:
    def __init__(self, limits: Limits, oracle: TraceOracle | None, origins: dict[str, Built]) -> None:
        self.origins = origins  # of each source's lines
        self.made: dict[str, Site] = {}  # the call that made each memory object and mapping
        self._room = limits.max_memory // 2  # the model has two bytes for each
        roomy = structs.replace(limits, version=max(limits.version, 12), max_memory=1 << 62)
        self.state = State(
            structs.replace(roomy, flush_blocks=False, waits_block=False), lenient=True, oracle=oracle
        )
        self.history = History(limits.max_memory // 4)
        self._doubts = oracle.bench.doubts if oracle else Doubts()
        self._over = set[str]()  # events that have left the model, since they are complete
        self.gaps = Counter[str]()
        self.last_written: dict[str, int] = {}  # the index of an entry, by the root

    def memory(self, name: str) -> MemoryObject | None:
        """What holds its bytes in the model."""
        while not isinstance(item := self.state.objects.get(name), MemoryObject):
            if isinstance(item, Mapping):
                return item.memory
            if name not in self.history.parents:
                return None
            name = self.history.parents[name]
        return item

    def live(self) -> list[MemoryObject]:
        return self.state.live(MemoryObject)

    def entry(self, call: Call, act: Act) -> Entry:
        """Its kernels and queues become definitions, which a cut takes only if it needs them."""
        history, roots = self.history, set[str]()
        for op in act.ops:
            name = getattr(op, "name", "")
            if name and (owner := effects.owner_of(op)):
                history.parents[name] = owner
            if name and not op.holds_work_back:
                history.definitions[name] = with_seed(op)
                self.made[name] = call.site
            roots.update(history.root_of(each) for each in op.used() if self.memory(each))
            roots.update([history.root_of(name)] if op.makes else ())
        kept = tuple(op for op in act.ops if act.is_build or not isinstance(op, Kernel | Queue))
        return Entry(call.site, kept, frozenset(roots))

    def take(self, call: Call, act: Act) -> Refusal | None:
        """What the model refuses is forgotten, and keeps its place in the order."""
        state, entry, refusal = self.state, self.entry(call, act), None
        state.script.begin(call.site.number)
        self._tidy(len(state.script.owners))
        for op in () if act.is_build else act.ops:
            self._save(entry, map(self.memory, effects.changed_by(op, state.objects)), effects.moved_by(op))
            try:
                self._apply(op)
            except Rejected as rejection:
                refusal = Refusal(op, rejection, frozenset(entry.before))
                self._stand_in(entry, act.ops, str(rejection))
                break
        if act.gap:
            self._forget(
                entry, self.live() if act.touches is None else map(self.memory, act.touches), act.gap
            )
            if act.touches is None and not act.ops:
                self.settle()
        if entry.ops or entry.before:
            self.history.add(entry)
            self.last_written |= dict.fromkeys(entry.before, entry.index)
        for memory in filter(None, map(self.memory, entry.roots)):
            memory.storage.writers.clear()
        return refusal

    def _tidy(self, taken: int) -> None:
        """Many applications never release their events, and each would keep a set of commands."""
        state = self.state
        if not taken % INTERVAL:
            for event in state.live(EventObject):
                if event.queue and not event.closure & ~state.order.done:
                    self._over.add(event.name)
                    self._drop(event.name)
            renumber(state)
        if not taken % 4 and self._doubts.is_crowded:
            planes = [each.storage.doubts for each in self.live()]
            self._doubts.keep_only(planes + [each.doubts for each in self._awaited()])

    def _save(self, entry: Entry, changed: Iterable[MemoryObject | None], moved: int) -> None:
        for memory in filter(None, changed):
            if (root := self.history.root_of(memory.name)) not in entry.before:
                entry.before[root] = (
                    snapshot(memory.storage) if is_worth_saving(memory.storage, moved) else None
                )

    def _apply(self, op: Op) -> None:
        state, objects = self.state, self.state.objects
        waits = op.wait if isinstance(op, Command) else op.events if isinstance(op, Wait) else ()
        if len(known := tuple(filter(objects.__contains__, waits))) < len(waits):
            if not self._over.issuperset(set(waits) - set(known)):  # there is no telling what that follows
                self.settle()
            op = op.but(wait=known) if isinstance(op, Command) else Wait(known) if known else Flush()
        if isinstance(op, Migrate) and not op.flags & cl.MIGRATE_UNDEFINED:  # it need not be ordered
            op = Marker(**op.placement())
        if (size := effects.allocated_by(op)) and size > self._room:
            raise Unsupported("the application's memory is beyond --max-memory")
        for name in op.used():
            if effects.is_open_to_the_host(objects.get(name)):
                self._cast_doubt(state.hidden(name), "the host may write that kind of SVM or USM at any time")
        op.apply(state)
        self._room -= state.hidden(op.defined()[0]).size if size else 0
        if op.keyword in _GIVING_UP:
            for name in op.used():
                if not objects[name].references:
                    self._drop(name)

    def _drop(self, name: str) -> None:
        item = self.state.objects.pop(name, None)
        if isinstance(item, Mapping) and item.references:
            item.memory.storage.maps.remove(item)
        if isinstance(item, MemoryObject) and not item.parent:
            self._room += item.size
        if item:
            item.references = 0
            self.state.order.snapshots = [each for each in self.state.order.snapshots if each != name]

    def _stand_in(self, entry: Entry, ops: Sequence[Op], why: str) -> None:
        last = ops[-1]
        if isinstance(last, Release):
            self._over.discard(last.item)
            self._drop(last.item)
            return
        used = () if last.plain_read_of else [name for op in ops for name in op.used()]
        self._forget(entry, map(self.memory, used), why)
        if isinstance(last, Unmap):
            self._drop(last.mapping)
        try:
            if isinstance(last, Command):
                self._apply(Marker(queue=last.queue, wait=last.wait, event=last.event))
        except Rejected:
            self.settle()
        if getattr(last, "blocking", False) or isinstance(last, Wait | Flush | Store):
            self.settle()

    def _cast_doubt(self, memory: MemoryObject, why: str) -> None:
        whole = Region(0, len(memory.storage.data))
        memory.storage.forget(whole)
        memory.storage.cast_doubts(
            whole, np.full(whole.size, self._doubts.number(Doubt("unknown", why)), np.uint8)
        )

    def _forget(self, entry: Entry, memories: Iterable[MemoryObject | None], why: str) -> None:
        self.gaps[why] += 1
        entry.is_exact = False
        for memory in filter(None, memories):
            entry.roots |= {self.history.root_of(memory.name)}
            self._save(entry, [memory], 0)
            self._cast_doubt(memory, why)

    def settle(self) -> None:
        """Where the order is not known, everything counts as over, so that nothing later seems to race."""
        order = self.state.order
        self.state.learn_done(order.next_bit - 1 & ~order.unset)

    def _awaited(self) -> Iterator[Expectation]:
        steps = (step for _, steps in self.state.pending for step in steps if isinstance(step, Check))
        return (self.state.script.expectations[step.check] for step in steps)

    def ended(self) -> list[tuple[int, Expectation | None]]:
        """The transfers that have ended since it was last asked: their calls, and what each read should bring."""
        script, found = self.state.script, list[tuple[int, Expectation | None]]()
        for step in script.steps:
            if isinstance(step, Check | Free):
                expectation, script.expectations[step.check] = script.expectations[step.check], _SPENT
                found.append((expectation.operation, expectation if expectation.source else None))
        script.steps.clear()
        script.touches.clear()
        self.state.last_steps.clear()
        return found
