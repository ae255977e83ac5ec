"""Making a parent's objects again, as they were or with more to them, for further tries at its last operation."""

from collections.abc import Sequence
from contextlib import suppress

from clfuzz.generate import scenes
from clfuzz.generate.blending import Donors, blends, grown
from clfuzz.generate.builder import Builder
from clfuzz.model.errors import Rejected
from clfuzz.model.objects import Mapping
from clfuzz.ops.base import AnyOp, Op
from clfuzz.ops.buffers import Buffer, SubBuffer
from clfuzz.ops.ordering import Queue

_FURTHEST_ORIGIN = 1 << 16


class Stage:
    def __init__(self, builder: Builder, parent: Sequence[Op]) -> None:
        self._builder, self._choices = builder, builder.choices
        *self.before, self.last = parent
        self.makers = {name: op for op in parent for name in op.defined()}
        self._operands = [
            name for name in self.last.used() if name in self.makers and self.makers[name].makes
        ]
        self._names: dict[str, str] = {}  # the present one for each of the parent's
        self._bystanders: dict[str, str] = {}

    def afresh(self, op: AnyOp) -> AnyOp:
        """On the present objects, and with new names for what it makes."""
        self._names |= {name: self._builder.new_name(name[0]) for name in op.defined()}
        return op.renamed(self._names)

    def set_as_it_was(self) -> None:
        self._builder.keep([self.afresh(op) for op in self.before])

    def set_with_changes(self, donors: Donors) -> None:
        for op in self.before:
            if op.makes and self._bears_on_last(op):
                self._remake(self.afresh(op), donors)
            elif not (isinstance(op, Queue) and op.name in self._names):
                self._builder.keep([self.afresh(op)])

    def some_operand(self) -> str:
        """A memory object of the last operation, if it has any."""
        return self._names.get(self._choices.pick(self._operands), "") if self._operands else ""

    @property
    def has_operands(self) -> bool:
        """None has been given up."""
        items = (self._builder.state.objects.get(self._names.get(name, "")) for name in self._operands)
        return all(item and item.references for item in items)

    def again(self, op: AnyOp, *, aside: bool = False) -> AnyOp:
        """Like `afresh`, and after a new mapping where it needs one. `aside`, it leaves the operands alone."""
        kept = self._names
        if aside:
            self._names = kept | {name: self.bystander(name) for name in self._operands}
        for name in op.used():
            item = self._builder.state.objects.get(self._names.get(name, ""))
            if isinstance(item, Mapping) and (aside or not item.references):
                self._builder.keep([self.afresh(self.makers[name])])
        op, self._names = self.afresh(op), kept
        return op

    def bystander(self, operand: str = "") -> str:
        """An object like an operand, which the last operation does not use."""
        operand = operand or self._choices.pick(self._operands or [""])
        if operand and operand not in self._bystanders:
            maker, name = self.makers[operand], self._builder.new_name(operand[0])
            is_on_buffer = any(self.makers[each].makes for each in maker.used() if each in self.makers)
            size = getattr(self._builder.state.objects.get(self._names[operand]), "size", 1)
            self._builder.keep(
                [Buffer(name, size, data=1) if is_on_buffer else maker.renamed({operand: name})]
            )
            self._bystanders[operand] = name
        return self._bystanders.get(operand, "")

    def _bears_on_last(self, maker: Op) -> bool:
        name = maker.defined()[0]
        return any(name == each or name in self.makers[each].used() for each in self._operands)

    def _has_children(self, name: str) -> bool:
        return any(op.makes and name in map(self._names.get, op.used()) for op in self.before)

    def _remake(self, maker: Op, donors: Donors) -> None:
        """How an object was made cannot be changed later."""
        builder, choices, name = self._builder, self._choices, maker.defined()[0]
        forms = [grown(choices, maker), maker] if choices.one_in(3) else [maker]
        if choices.one_in(3):
            forms[:0] = blends(builder, forms[0], donors)
        is_parent = self._has_children(name)
        as_part = not is_parent and choices.one_in(3)
        for form in forms:
            with suppress(Rejected):
                builder.mend(self._as_part(form) if as_part and isinstance(form, Buffer) else form)
                break
        if choices.below(3):
            scenes.add_past(builder, name, as_parent=is_parent)

    def _as_part(self, buffer: Buffer) -> SubBuffer:
        """Of a new one with its flags, and a past."""
        builder, align = self._builder, self._builder.state.limits.base_align
        origin = align * self._choices.edgy(0, _FURTHEST_ORIGIN // align)
        builder.mend(whole := buffer.but(name=builder.new_name("b"), size=origin + buffer.size))
        scenes.add_past(builder, whole.name, as_parent=True)
        return SubBuffer(buffer.name, whole.name, origin, buffer.size)
