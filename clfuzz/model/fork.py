"""Copying a state, so that many programs can go on from one beginning without running it again."""

from copy import copy
from typing import Any, TypeVar

from msgspec import structs

from clfuzz.model.objects import EventObject, KernelObject, Mapping, MemoryObject
from clfuzz.model.state import State
from clfuzz.model.storage import Storage

T = TypeVar("T")


def _with_own_containers(original: T, names: Any) -> T:
    """A copy whose lists, sets and dictionaries are new ones, with the same items."""
    twin = object.__new__(type(original))
    for name in names:
        value = getattr(original, name)
        setattr(twin, name, value.copy() if type(value) in (list, dict, set) else value)
    return twin


def _storage(original: Storage, twins: dict[int, Any]) -> Storage:
    twin = _with_own_containers(original, Storage.__slots__)
    twin.data = original.data.copy()
    twin.known = None if original.known is None else original.known.copy()
    twin.doubts = None if original.doubts is None else original.doubts.copy()
    twin.maps = [twins[id(mapping)] for mapping in original.maps]
    twin.before_hold = original.before_hold and original.before_hold.copy()
    return twin


def fork(state: State) -> State:
    """Nothing that is done to the result changes `state`."""
    originals = (item for _, item in state.everything()) if state.shared else state.objects.values()
    twins: dict[int, Any] = {id(item): copy(item) for item in originals}
    items = list(twins.values())
    twins[id(None)] = None
    for item in items:
        if isinstance(item, MemoryObject):
            if id(item.storage) not in twins:
                twins[id(item.storage)] = _storage(item.storage, twins)
            item.storage, item.parent = twins[id(item.storage)], twins[id(item.parent)]
        elif isinstance(item, KernelObject):
            item.args = {i: structs.replace(arg, item=twins[id(arg.item)]) for i, arg in item.args.items()}
            item.declared = tuple(twins[id(memory)] for memory in item.declared)
        elif isinstance(item, EventObject):
            item.queue = twins[id(item.queue)]
        elif isinstance(item, Mapping):
            item.memory = twins[id(item.memory)]
    twin = _with_own_containers(state, vars(state))
    twin.objects = dict(zip(state.objects, items, strict=False))
    if state.shared:
        twin.shared = {name: twins[id(item)] for name, item in state.shared.items()}
        for context in twin.contexts():
            context.objects = {name: twins[id(item)] for name, item in context.objects.items()}
            twin.objects = context.objects if context.name == state.context else twin.objects
    if crew := state.crew:
        twin.crew = structs.replace(crew, **{
            name: value.copy() for name, value in structs.asdict(crew).items() if type(value) in (list, dict)
        })  # fmt: skip
    twin.order = _with_own_containers(state.order, state.order.__slots__)
    twin.script = _with_own_containers(state.script, state.script.__slots__)
    twin.script.touches = [(operation, twins[id(memory)]) for operation, memory in state.script.touches]
    return twin
