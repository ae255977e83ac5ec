"""Building a valid program one operation at a time."""

from collections.abc import Sequence
from copy import copy
from functools import partial

from clfuzz.api import constants as cl
from clfuzz.api.limits import Limits
from clfuzz.choices import Choices
from clfuzz.kernels.compiled import Compile, Shapes
from clfuzz.kernels.structs import draw_recipe
from clfuzz.model.errors import (
    HeldBack,
    LeftOut,
    Rejected,
    StillMapped,
    Unawaited,
    Undefined,
    Unordered,
    Unsynchronized,
)
from clfuzz.model.fork import fork
from clfuzz.model.objects import KernelObject, MemoryObject, QueueObject, SyncPointObject
from clfuzz.model.state import State
from clfuzz.ops import DRAWS, Draw, Drawing, checks
from clfuzz.ops.base import Blocking, Command, Draft, K, Op
from clfuzz.ops.buffers import Buffer
from clfuzz.ops.devices import Use
from clfuzz.ops.maps import Unmap
from clfuzz.ops.ordering import Barrier, Complete, Finish, Status, Wait
from clfuzz.ops.perform import perform
from clfuzz.ops.threads import Join
from clfuzz.program.simulate import Case, conclude

_MAX_REPAIRS = 5
_WAITS = (*[0] * 9, 1, 1, 1, 1, 2, 3, 8)  # draws from the events that there are
_MANY_WAITS = (0, 0, 0, 1, 1, 2, 3, 4, 8)
_RECORDABLE = frozenset(each.draw for each in DRAWS if each.kind.recordable)


class Policy:
    """What a search wants left out just now. This one allows everything."""

    draws: tuple[Drawing, ...] = tuple(DRAWS)

    def admit(self, op: Op, earlier: Sequence[Op], compiling: Compile | None) -> None:
        """Raises LeftOut."""

    def on_offer(self, kernels: Sequence[K], options: str) -> Sequence[K]:
        return kernels

    def shapes_on_offer(self, kernel: str, options: str) -> Shapes | None:
        return None

    def recipe(self, choices: Choices, limits: Limits) -> str:
        return str(draw_recipe(choices.endless(), limits))

    def menu(self, families: frozenset[str]) -> list[Draw]:
        return menu(self.draws, families)

    def kinds_on_menu(self, families: frozenset[str]) -> list[Draw]:
        return list(dict.fromkeys(self.menu(families)))


def menu(draws: Sequence[Drawing], families: frozenset[str]) -> list[Draw]:
    """Each draw of these families, as often as its weight."""
    # The core is in every program, so it yields to whatever else was chosen.
    boost = 2 if len(families) < 4 else 1
    return [
        draw
        for family, _, weight, draw, _ in draws
        if family in families
        for _ in range(weight * (1 if family in ("buffers", "kernels") else boost))
    ]


class _Sampled(Exception):
    def __init__(self, op: Op) -> None:
        self.op = op


class Builder(Draft):
    def __init__(
        self,
        limits: Limits,
        choices: Choices,
        families: frozenset[str],
        policy: Policy,
        first_number: int = 1,
    ) -> None:
        self.state, self.choices, self.families, self.policy = State(limits), choices, families, policy
        self.ops: list[Op] = []
        self.compiles: list[Compile] = []
        self.attempts = 0  # to draw or keep an operation
        self.refusals: list[str] = []  # why those that failed did
        self._number = first_number - 1
        self._recording = ""  # the command buffer that takes what it can of the commands
        self._sampling: type[Op] | None = None

    def fork(self, families: frozenset[str]) -> "Builder":
        """Another program with this beginning."""
        twin = copy(self)
        twin.state, twin.ops, twin.compiles = fork(self.state), self.ops.copy(), self.compiles.copy()
        twin.families, self.attempts, self.refusals = families, 0, []  # each is counted once
        return twin

    def number_names_from(self, number: int) -> None:
        self._number = number - 1

    def new_name(self, prefix: str) -> str:
        self._number += 1
        return f"{prefix}{self._number}"

    def on_offer(self, kernels: Sequence[K], options: str = "") -> Sequence[K]:
        return self.policy.on_offer(kernels, options)

    def shapes_on_offer(self, kernel: KernelObject) -> Shapes | None:
        return self.policy.shapes_on_offer(kernel.kernel.key, kernel.options)

    def recipe(self) -> str:
        return self.policy.recipe(self.choices, self.state.limits)

    def append(self, op: Op) -> None:
        """Add an operation exactly as it is. Raises Rejected."""
        state, ops = self.state, self.ops
        compiling = op.compiles(state)
        self.policy.admit(op, ops, compiling)
        state.script.begin(len(ops))
        perform(op, state)
        ops.append(op)
        if compiling is not None:
            self.compiles.append(compiling)

    def begin_with(self, ops: Sequence[Op]) -> None:
        """Operations that the policy is not asked about."""
        for op in ops:
            self.state.script.begin(len(self.ops))
            perform(op, self.state)
            self.ops.append(op)

    def add(self, op: Op) -> None:
        if type(op) is self._sampling:
            raise _Sampled(op)
        if isinstance(op, Command):
            op = self._place_in_buffer(op) if self._recording and op.recordable else self.place(op)
        self.mend(op)

    def record(self, buffer: str) -> None:
        # Doing again what the program has done reaches the kernels that it would be slow to draw.
        earlier = [op for op in self.ops if op.recordable]
        draws = [draw for draw in self.policy.menu(self.families | {"buffers"}) if draw in _RECORDABLE]
        self._recording = buffer
        try:
            if earlier and (not draws or self.choices.one_in(3)):
                self.add(earlier[-1] if self.choices.below(2) else self.choices.pick(earlier))
            elif draws:
                self.choices.pick(draws)(self)
        finally:
            self._recording = ""

    def _place_in_buffer(self, op: Command) -> Command:
        choices, buffer = self.choices, self._recording
        points = [each.name for each in self.state.live(SyncPointObject) if each.buffer == buffer]
        wait = {choices.pick(points): None for _ in range(choices.pick(_WAITS) if points else 0)}
        point = self.new_name("e") if choices.below(4) else None
        return op.but(queue=buffer, wait=tuple(wait), event=point, flush=False)

    def mend(self, op: Op) -> None:
        """Append an operation, after whatever waiting or unmapping it takes to make it valid."""
        for _ in range(_MAX_REPAIRS):
            try:
                return self.append(op)
            except Unordered as race:
                op = self._order(op, race.commands, by_host=isinstance(race, Unawaited))
            except Unsynchronized as race:
                if not (isinstance(op, Command) and op.recordable):
                    raise
                if race.points and self.choices.below(4):
                    op = op.but(wait=(*op.wait, *race.points))
                else:
                    self.append(Barrier(queue=op.queue))
            except StillMapped as clash:
                self.add(Unmap(clash.mapping))
            except HeldBack:
                if isinstance(op, Blocking) and op.blocking and self.choices.below(4):
                    op = op.but(blocking=False)
                elif self.choices.below(2):
                    raise
                else:
                    self.open_gates()
        return self.append(op)

    def keep(self, ops: Sequence[Op]) -> None:
        self.attempts += len(ops)
        for op in ops:
            try:
                self.mend(op)
            except Rejected as rejection:
                self._note(rejection)

    def draw(self, draw: Draw | None = None) -> None:
        self.attempts += 1
        try:
            (draw or self.choices.pick(self.policy.menu(self.families) or [Buffer.draw]))(self)
        except Rejected as rejection:
            self._note(rejection)

    def draw_evenly(self, families: frozenset[str]) -> None:
        """Each kind of operation has the same chance, and not that of its weight."""
        draws = self.policy.kinds_on_menu(families)
        self.draw(self.choices.pick(draws) if draws else None)

    def sample(self, kind: type[Op], draw: Draw | None = None) -> Op | None:
        """One that could be drawn here. It is not added, though what it needs may be."""
        if not (draw or kind.weight):
            return None
        self._sampling = kind
        try:
            self.draw(draw or kind.draw)
        except _Sampled as sampled:
            return sampled.op
        finally:
            self._sampling = None
        return None

    def _note(self, rejection: Rejected) -> None:
        undefined = isinstance(rejection, Undefined)
        why = "it would be undefined" if undefined else "beyond the device or the model"
        self.refusals.append(str(rejection) if isinstance(rejection, LeftOut) else why)

    def open_gates(self) -> None:
        for event in self.state.events():
            if event.bit & self.state.order.unset:
                self.append(Complete(event.name))

    def place(self, op: Command) -> Command:
        """Choose the queue, the wait list, the event and the flush, each on its own."""
        choices, state = self.choices, self.state
        if "ordering" not in self.families:
            style = choices.below(16)
            if style < 12 or op.event:
                return op
            return op.but(flush=True) if style == 12 else op.but(event=self.new_name("e"))
        events, wait = state.events(), dict[str, None]()
        for _ in range(choices.pick(_MANY_WAITS if self.subject else _WAITS) if events else 0):
            gates = [event for event in events if event.bit & state.order.unset]
            wait[choices.pick(gates if gates and choices.below(2) else events).name] = None
        queues = op.queues_that_suit(state)
        return op.but(
            queue=(queues[-1] if choices.below(2) else choices.pick(queues)).name,
            wait=tuple(wait),
            event=op.event or (self.new_name("e") if choices.below(2) else None),
            flush=choices.one_in(6),
        )

    def _order(self, op: Op, commands: int, *, by_host: bool) -> Op:
        """Order `op` after some of `commands`, in the least heavy-handed way there is."""
        events = [event.name for event in self.state.events() if event.bit & commands]
        if events and self.choices.below(8):
            if by_host:
                self.mend(Wait(tuple(events)))
                return op
            if isinstance(op, Command):
                return op.but(wait=(*op.wait, *events))
        for queue in self.state.live(QueueObject):
            if not queue.own & commands:
                continue
            if by_host or not isinstance(op, Command) or self.choices.one_in(4):
                self.mend(Finish(queue.name))
            elif op.queue != queue.name:
                return op.but(queue=queue.name)
            elif queue.properties & cl.OUT_OF_ORDER:
                self.append(Barrier(queue=queue.name))
        return op

    def close(self) -> Case:
        """End the program by checking every family of objects that may have changed."""
        if "ordering" in self.families and self.choices.one_in(2):  # the checks go to the plain queue
            self.families -= {"ordering"}
        if self.state.crew:
            self.keep([Join()])
        if self.state.order.unset:
            if self.choices.one_in(2):
                self.check(held_back=True)
            self.draw(Status.draw_for_all_held)
            self.draw(lambda _: self.open_gates())
        self.check()
        for context in self.state.contexts():
            if any(
                isinstance(each, MemoryObject) and each.storage.unchecked for each in context.objects.values()
            ):
                self.keep([Use(context.name)] * (context.name != self.state.context))
                self.check()
        return conclude(self.state, self.ops)

    def check(self, *, held_back: bool = False) -> None:
        """Read every family of objects that may have changed since it was last read."""
        through_kernels = "kernels" in self.families and self.choices.one_in(6)
        for memory in self.state.live(MemoryObject):
            if not memory.storage.unchecked or (held_back and not memory.storage.before_hold):
                continue
            if through_kernels and checks.kernels_can_read(memory):
                self.draw(partial(checks.check_through_kernel, memory=memory))
            self.attempts += 1
            try:
                checks.check_from_host(self, memory)
            except Rejected as rejection:
                self._note(rejection)
