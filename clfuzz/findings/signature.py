"""Telling failures apart: cheaply when they are first seen, and for good once they are minimized."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct

from clfuzz.api import constants as cl
from clfuzz.api.calls import RECORDING_FORMS
from clfuzz.findings.failure import Failure, Frame
from clfuzz.kernels.ir.needs import INCIDENTAL, RANDOM_KERNEL
from clfuzz.kernels.structs import is_filling
from clfuzz.ops import OPERATIONS
from clfuzz.ops.base import Op
from clfuzz.ops.invalid import Invalid
from clfuzz.ops.launch import Launch
from clfuzz.ops.ordering import Status
from clfuzz.ops.programs import Kernel

_HEAP_COMPLAINT = re.compile(r"(malloc|free|realloc|munmap_chunk)\w*\(\)|double free|corrupted ")
_PANIC_MACHINERY = re.compile(r"(std|core|alloc)::|rust_|__rust|abort$|__assert")
_OBJECT_NAME = re.compile(r"(?<= of )\w+(?=,|$| before)|(?<=on the )([a-zA-Z ]+) \w+$")
_IDLE_FRAMES = 5  # with names; a thread that only waits for work has no more in the driver
_INCIDENTAL = frozenset({"channel order", "integer", "origin", "offset"})
PLUMBING = frozenset(keyword for keyword, kind in OPERATIONS.items() if kind.plumbing)
_PLAIN_CALLS = {form: call for call, forms in RECORDING_FORMS.items() for form in forms} | {
    "clEnqueueTask": "clEnqueueNDRangeKernel",
    "clCreateImage2D": "clCreateImage",
    "clCreateImage3D": "clCreateImage",
}


def plain_call(function: str) -> str:
    """A driver mostly has one body for a call's newer, older and recorded forms."""
    return _PLAIN_CALLS.get(function, function).removesuffix("WithProperties")


def _names_in_driver(frames: Sequence[Frame], *, named: bool = True) -> list[str]:
    own = [f for f in frames if f.in_driver and not _PANIC_MACHINERY.match(f.function or "")]
    return [f.function or f"{f.module}+{f.offset:#x}" for f in own if f.function or not named]


def driver_frames(failure: Failure, *, named: bool) -> list[str]:
    """From the top down. Unless only `named` ones are wanted, the others are given by their offset."""
    return _names_in_driver(failure.frames, named=named)


def site(failure: Failure) -> str:
    """Where it went wrong. Within one build, this stays the same while a program is minimized."""
    if failure.kind == "crash":
        if _HEAP_COMPLAINT.match(failure.message):
            return "heap corruption"  # where the allocator notices is chance
        return " ".join((failure.signal, failure.message, *driver_frames(failure, named=False)[:1]))
    if failure.kind == "wrong-error":
        return f"{plain_call(failure.function)} {failure.code} {failure.expected_code}"
    if failure.difference and failure.kind == "wrong-state":
        return _OBJECT_NAME.sub(lambda match: match[1] or "an object", failure.difference.what)
    return failure.difference.subject if failure.difference else failure.kind


def is_erratic(failure: Failure) -> bool:
    """Is it a crash whose place says little about its cause?"""
    return failure.kind == "crash" and (failure.own_thread or bool(_HEAP_COMPLAINT.match(failure.message)))


def spin(failure: Failure) -> str:
    """The function in which a hung call goes round and round. One that sleeps has the C library on top."""
    top = failure.frames[0] if failure.kind == "hang" and failure.frames else None
    return top.function or "" if top and top.in_driver else ""


def deadlock(failure: Failure) -> list[str]:
    """The driver's path to a lock that a hung call never gets. A wait for commands looks alike for many bugs."""
    return driver_frames(failure, named=False)[:2] if failure.kind == "hang" and failure.is_at_a_lock else []


def stuck_thread(failure: Failure) -> str:
    """Where a thread of a hung driver sleeps in the middle of its work. Any later call may be the one to miss it."""
    stacks = (_names_in_driver(thread.frames) for thread in failure.threads if not thread.running)
    return next((" < ".join(names[:3]) for names in stacks if len(names) > _IDLE_FRAMES), "")


def same_stuck_thread(first: Failure, second: Failure) -> bool:
    return bool(place := stuck_thread(first)) and place == stuck_thread(second)


def _op_at(ops: Sequence[Op], index: int | None) -> Op | None:
    return ops[index] if index is not None and 0 <= index < len(ops) else None


def culprit(ops: Sequence[Op], failure: Failure) -> Op | None:
    """The last writer of wrong data, and otherwise the operation in progress."""
    writer = _op_at(ops, failure.difference.writer) if failure.difference else None
    return writer or (None if failure.own_thread else _op_at(ops, failure.operation))


def describe_op(ops: Sequence[Op], op: Op | None) -> str:
    if isinstance(op, Launch):
        made = next((other for other in ops if isinstance(other, Kernel) and other.name == op.kernel), None)
        kernel = (
            made.function.partition("_")[0] or ("random" if made.code else "generated") if made else "other"
        )
        return f"launch/{kernel}"
    return f"invalid/{op.rule}" if isinstance(op, Invalid) else op.keyword if op else ""


def signature(ops: Sequence[Op], failure: Failure) -> str:
    """Groups sightings before anything is minimized. One bug may have several; they become its aliases."""
    parts = [failure.kind, site(failure)]
    if place := spin(failure) or stuck_thread(failure):  # whichever call walks into it
        return " | ".join((*parts, f"in {place}"))
    if failure.kind == "crash":
        parts += driver_frames(failure, named=False)[1:2]
    if failure.kind != "wrong-state":
        parts.append(describe_op(ops, culprit(ops, failure)))
    elif isinstance(asking := _op_at(ops, failure.operation), Status):
        parts.append(describe_op(ops, next((op for op in ops if asking.event in op.defined()), None)))
    if failure.kind == "wrong-data":
        parts.append(describe_op(ops, _op_at(ops, failure.operation)))
    return " | ".join(parts)


class Identity(Struct, frozen=True):
    """What a minimized program still needs."""

    keywords: tuple[str, ...]
    traits: tuple[str, ...]
    kernels: tuple[str, ...] = ()  # of the library; they count only where nothing else sets the program apart


def identity(ops: Sequence[Op]) -> Identity:
    return _identity(tuple(ops))


@lru_cache(maxsize=64)  # one program is compared with every known finding
def _identity(ops: tuple[Op, ...]) -> Identity:
    traits = {re.sub("^(source|target)_", "", trait) for op in ops for trait in op.traits()}
    keywords = dict.fromkeys(op.keyword for op in ops if not op.routine)
    lone = not traits and set(keywords) <= {Launch.keyword} | PLUMBING
    kernels = {op.function for op in ops if isinstance(op, Kernel) and op.function and lone}
    return Identity(
        tuple(keywords), tuple(sorted(traits - {"queue", "wait", "event"} or traits)), tuple(sorted(kernels))
    )


def kind_of_trait(trait: str) -> str:
    """One bug often shows in several formats or pitches, and the minimizer cannot always get from one to another."""
    if trait in cl.GROUPS["channel"]:
        return "normalized" if "NORM" in trait else "float" if "FLOAT" in trait else "integer"
    if trait in cl.GROUPS["order"]:
        return "channel order"
    return re.sub("(row|slice)_pitch", "pitch", trait)


def telling(traits: Iterable[str]) -> frozenset[str]:
    """A shape, a pixel's width or a place is mostly just a way of seeing a bug."""
    kinds = frozenset(map(kind_of_trait, traits))
    incidental = {trait for trait in kinds if trait.startswith("IMAGE")} | _INCIDENTAL
    if any(trait.endswith(" struct") for trait in kinds):
        incidental |= set(filter(is_filling, kinds))
    if RANDOM_KERNEL in kinds:
        incidental |= INCIDENTAL | {trait for trait in kinds if trait.startswith("-cl-std")}
    return kinds - incidental


@lru_cache(maxsize=4096)
def coarse(needs: Identity) -> tuple[frozenset[str], frozenset[str], tuple[str, ...]]:
    """Equal for two minimized programs that are likely to show one bug."""
    return (
        frozenset(needs.keywords),
        telling(needs.traits) or frozenset(map(kind_of_trait, needs.traits)),
        tuple(name.partition("_")[0] for name in needs.kernels),
    )


def headline(ops: Sequence[Op], failure: Failure) -> str:
    if failure.kind == "crash":
        frames = " < ".join(driver_frames(failure, named=True)[:2])
        place = frames or (
            failure.dead_thread if failure.own_thread else failure.function or "the memory that it handed out"
        )
        return f"{failure.message or failure.signal} in {place}"
    if failure.kind == "hang":
        return f"hang in {failure.function}" if failure.function else "hang"
    if failure.kind == "wrong-error":
        instead = f" instead of {cl.error_name(failure.expected_code)}" if failure.expected_code else ""
        return f"{failure.function} gives {cl.error_name(failure.code)}{instead}"
    if failure.kind == "wrong-state":
        return f"wrong value for {site(failure)}"
    if failure.kind == "leak":
        return "memory leak"
    if failure.difference and failure.difference.subject == "guard":
        return "write outside host memory"
    writer = culprit(ops, failure)
    return "wrong data" if writer is None or writer.routine else f"wrong data from {writer.keyword}"


def make_id(driver: str, ops: Sequence[Op], failure: Failure) -> str:
    """It holds no code offset, so it survives a rebuild. Two drivers that fail alike may do so for two reasons."""
    needs, op = identity(ops), culprit(ops, failure)
    keywords = needs.keywords
    main = op.keyword if op and op.keyword in keywords else keywords[-1] if keywords else "program"
    digest = hashlib.sha256(repr((driver, headline(ops, failure), needs)).encode()).hexdigest()
    return f"{failure.kind}-{main.replace('_', '-')}-{digest[:6]}"
