"""A program's calls and objects in words."""

import re
from collections.abc import Iterable, Sequence

from clfuzz.api.steps import function_of
from clfuzz.findings.signature import identity, telling
from clfuzz.kernels.ir.needs import RANDOM_KERNEL
from clfuzz.ops.arguments import SetArgs
from clfuzz.ops.base import Blocking, Command, Op, fields_of
from clfuzz.ops.devices import Partition
from clfuzz.ops.fields import ConstantCodec, FlagsCodec, SwitchCodec, TextCodec, WordCodec
from clfuzz.ops.images import Image
from clfuzz.ops.launch import Launch
from clfuzz.ops.pipes import Pipe
from clfuzz.ops.programs import Kernel
from clfuzz.ops.queries import Query
from clfuzz.program.simulate import Case

_MOST_DETAILS = 4
_SPELLINGS = {
    "sub_buffer": "sub-buffer", "svm": "SVM allocation", "usm": "USM allocation", "svm_buffer": "buffer on SVM",
    "pointers": "table of pointers", "wait": "wait list", "skew": "unaligned host pointer",
    "edge": "host pointer at the end of a page", "local": "local size", "svm_touch": "host access to SVM",
    "usm_touch": "host access to USM", "store": "store through a mapping",
}  # fmt: skip
_NOUNS = ("wait", "flush", "edge", "callback")  # other switches choose a function, whose name says it
_SHAPE = re.compile(r"IMAGE(\dD)(_BUFFER)?(_ARRAY)?")


def listed(items: Iterable[str]) -> str:
    *first, last = list(dict.fromkeys(items)) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def _one(noun: str) -> str:
    return f"{'an' if re.match('[aeio]|un|SVM', noun) else 'a'} {noun}"


def _spelled(word: str) -> str:
    return _SPELLINGS.get(word, word.replace("_", " "))


def _with(details: Sequence[str]) -> str:
    return f" with {listed(details[:_MOST_DETAILS])}" * bool(details)


def _features(traits: Sequence[str]) -> list[str]:
    """A kernel's or a build's, the most particular first. "barrier in if" says "barrier" and "if" too."""
    words = sorted(telling(traits) & set(traits) - {RANDOM_KERNEL}, key=lambda word: (-len(word), word))
    return [word for word in words if not any(word in other.split() for other in words if other != word)]


def _details(op: Op) -> tuple[list[str], list[str]]:
    """What sets it apart, as words to go before a noun and as phrases to go after "with"."""
    before, after = list[str](), list[str]()
    for field in fields_of(type(op)):
        value, codec, name = getattr(op, field.name), field.codec, field.name
        if field.required or value == field.default or not (traits := codec.traits(name, value)):
            continue
        is_plain = not (isinstance(codec, SwitchCodec) or codec.refers or codec.defines)
        if isinstance(codec, FlagsCodec):
            after += [f"CL_{codec.prefix}{trait}" for trait in traits if trait != "0"]
        elif isinstance(codec, ConstantCodec):
            before += [f"CL_{codec.prefix}{trait}" for trait in traits if not _SHAPE.fullmatch(trait)]
        elif isinstance(codec, TextCodec):
            after += _features(traits)
        elif isinstance(codec, WordCodec):
            before += [f"{name} {value}" if op.builds else value] * bool(codec.words)
        elif is_plain or name in _NOUNS:
            after.append(_one(_spelled(re.sub("^(source|target)_", "", name))))
    return before, list(dict.fromkeys(after))


def _in_brackets(op: Op) -> str:
    details = [each for part in _details(op) for each in part][:_MOST_DETAILS]
    return f" ({', '.join(details)})" * bool(details)


def _noun(op: Op) -> str:
    if isinstance(op, Image) and (shape := _SHAPE.search(" ".join(sorted(op.traits())))):
        return f"{shape[1]}{' buffer' * bool(shape[2])} image{' array' * bool(shape[3])}"
    return "sub-device" if isinstance(op, Partition) else _spelled(op.keyword)


class Wording:
    """Each object is described the first time that it comes up."""

    def __init__(self, case: Case) -> None:
        self._ops, self._told = case.ops, set[Op]()
        self._calls: dict[int, list[str]] = {}
        for index, step in enumerate(case.script.steps):
            if function := function_of(step):
                self._calls.setdefault(case.owner(index), []).append(function)

    def has_told(self, op: Op) -> bool:
        return op in self._told

    def function(self, index: int) -> str:
        calls = self._calls.get(index, [])
        own = [call for call in calls if call.startswith(("clEnqueue", "clCommand", "clBuild", "clLink"))]
        return next(iter(own or [call for call in calls if call != "clFlush"] or calls), "")

    def call(self, index: int, function: str = "") -> str:
        """Such as "clEnqueueFillBuffer with an offset on a sub-buffer"."""
        op = self._ops[index]
        self._told.add(op)
        name = (function or self.function(index)).partition(" ")[0] or _one(_spelled(op.keyword))
        if isinstance(op, Blocking) and not op.blocking:
            name = f"a non-blocking {name}"
        if isinstance(op, Kernel) or (op.makes and (_details(op)[0] or _noun(op) != _spelled(op.keyword))):
            name += f" of {self._described(op)}"
        elif isinstance(op, Query):
            name += f" of {op.what.partition(' ')[0]}"
        elif op.builds:
            name += _in_brackets(op)
        else:
            before, after = _details(op)
            name += " within one object" * (isinstance(op, Command) and len(set(op.used())) < len(op.used()))
            name += _with([*before, *after, *["no work-items"] * (isinstance(op, Launch) and 0 in op.size)])
        return name + self.objects(op)

    def objects(self, op: Op) -> str:
        names = set(op.used())
        if isinstance(op, Launch):
            settings = (each for each in self._ops if isinstance(each, SetArgs) and each.kernel == op.kernel)
            names.update(name for each in settings for name in each.used())
        makers = [each for each in self._ops if names.intersection(each.defined()) and self._is_notable(each)]
        self._told.update(makers)
        kernels = [self._described(each) for each in makers if isinstance(each, Kernel)]
        others = [self._described(each) for each in makers if not isinstance(each, Kernel)]
        return f" of {listed(kernels)}" * bool(kernels) + f" on {listed(others)}" * bool(others)

    def _is_named(self, op: Op) -> bool:
        """Another kernel would not have done."""
        return isinstance(op, Kernel) and bool(op.source or op.function in identity(self._ops).kernels)

    def _is_notable(self, op: Op) -> bool:
        if op in self._told or isinstance(op, Command) or (op.builds and not isinstance(op, Kernel)):
            return False
        is_derived = bool(op.makes and op.used())
        is_generated = isinstance(op, Kernel) and bool(op.code)
        is_unusual = (
            is_generated or isinstance(op, Pipe) or _noun(op) != _spelled(op.keyword) or any(_details(op))
        )
        return is_derived or is_unusual or self._is_named(op)

    def _described(self, op: Op) -> str:
        if isinstance(op, Kernel):
            return (f"the kernel {op.function}".strip() if self._is_named(op) else "a kernel") + _in_brackets(
                op
            )
        before, after = _details(op)
        return _one(" ".join((*before, _noun(op)))) + _with(after)
