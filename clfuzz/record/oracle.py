"""What an application's launches compute. The first of each shape is examined; the others get a glance."""

import time
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec import structs

from clfuzz.api.limits import MIB, Limits
from clfuzz.judge import variations
from clfuzz.judge.audit import audit
from clfuzz.judge.complaints import BOUNDS, RACES
from clfuzz.judge.doubts import Doubts
from clfuzz.judge.examination import Bench, Examination, Record
from clfuzz.judge.glance import Glances
from clfuzz.judge.numbers import numbers_of
from clfuzz.judge.oracle import Oracle
from clfuzz.judge.references import Panel
from clfuzz.judge.staging import Variant
from clfuzz.judge.verdict import Fault, Faulty
from clfuzz.kernels.own.kernel import OwnKernel
from clfuzz.kernels.own.layout import OPAQUE
from clfuzz.kernels.own.pointers import Accesses
from clfuzz.model.errors import Unsupported
from clfuzz.model.objects import AllocationObject
from clfuzz.ops.own_launch import OwnLaunch, Result

# Times the timeout, for examining each kernel once, for examining further shapes, and for all launches.
_FOR_KERNELS, _FOR_SHAPES, _FOR_LAUNCHES = 18, 2, 60
_LARGEST_SHAPE, _MOST_TOLD = 16 * MIB, 3
# The same work, with the work-items and their groups taken in the opposite order.
_BACKWARDS = """size_t clfuzz_local(uint d) { return get_local_size(d) - 1 - get_local_id(d); }
size_t clfuzz_group(uint d) { return get_num_groups(d) - 1 - get_group_id(d); }
size_t clfuzz_global(uint d) { return 2 * get_global_offset(d) + get_global_size(d) - 1 - get_global_id(d); }
#define get_local_id clfuzz_local
#define get_group_id clfuzz_group
#define get_global_id clfuzz_global
#line 1
"""


@lru_cache(maxsize=128)
def _may_follow_pointers(kernel: OwnKernel) -> bool:
    parts = (part for layout in kernel.layouts.values() for part in layout.parts)
    return Accesses(kernel.functions).is_wild or any(name == OPAQUE for _, _, name in parts)


class TraceOracle(Oracle):
    """Unless it `examines`, only a launch that looks wrong at a glance is examined."""

    def __init__(self, panel: Panel, limits: Limits, timeout: float, *, examines: bool) -> None:
        super().__init__(Bench(panel, limits, Doubts(), trusting=False, pardons=self._pardons), timeout)
        self._glances, self._examines, self._timeout = Glances(self.bench), examines, timeout
        self._shapes = set[object]()
        self._seconds = dict.fromkeys(("kernels", "shapes", "launches"), 0.0)
        self.launches = Counter[str]()  # that were "followed", and "examined" too
        self.kernels = set[tuple[str, str, str]]()  # that were examined
        self.unchecked = dict[str, str]()  # why Oclgrind did not check a kernel, by its name
        self.lost = Counter[str]()  # launches that were not followed, by the reason
        self.other_faults: list[Fault] = []  # of the launch that was last found at fault
        self.harmless: list[Fault] = []
        self.unproven: list[Fault] = []

    def foresee(self, launch: OwnLaunch) -> Sequence[Result | None]:
        began = time.monotonic()
        try:
            record = self._record(launch)
            self.launches["followed"] += 1
        except Unsupported as lack:
            self.lost[why := str(lack).partition("\n")[0]] += 1
            record = Examination(self.bench, launch).declined(why)
        self._seconds["launches"] += time.monotonic() - began
        return record.results

    def _record(self, launch: OwnLaunch) -> Record:
        kernel, doubts = launch.kernel, self.bench.doubts
        if kernel.has_variables:
            raise Unsupported(f"{kernel.name} has program-scope variables")
        has_addresses = any(isinstance(each.memory, AllocationObject) for each in launch.operands)
        if not launch.is_whole or (has_addresses and _may_follow_pointers(kernel)):
            raise Unsupported(f"{kernel.name} goes by addresses, which are others on a reference")
        if self._seconds["launches"] > _FOR_LAUNCHES * self._timeout:
            raise Unsupported("the time for launches ran out; a longer --timeout gives more")
        for operand in filter(launch.reads, launch.operands):
            if operand.doubts is not None and operand.doubts.all():
                kinds = {doubt.kind for doubt, _ in doubts.among(operand.doubts)}
                if kinds == {"unknown"} and not launch.writes(operand):
                    raise Unsupported("its input is not known")
        if account := self._account_for(launch):
            return self._examined(launch, account)
        if record := self._glances.at(launch):
            return record
        if self._glances.is_suspect:
            return self._examined(launch, "kernels")
        raise Unsupported(f"{kernel.name}: {self._glances.problem}")

    def _account_for(self, launch: OwnLaunch) -> str:
        """Which time its examination is charged to; nothing if it gets none."""
        kernel, sizes = launch.kernel, tuple(len(each.data) for each in launch.operands)
        key = kernel.source, kernel.options, kernel.name
        shape = key, launch.geometry, sizes, tuple(arg.number for arg in launch.args)
        if shape in self._shapes:
            return ""
        self._shapes.add(shape)
        for operand in filter(launch.writes, launch.operands):
            self.types[operand.memory.name] = numbers_of(launch, operand).type
        account, allowed = ("shapes", _FOR_SHAPES) if key in self.kernels else ("kernels", _FOR_KERNELS)
        is_cheap = account == "kernels" or sum(sizes) <= _LARGEST_SHAPE
        if self._examines and is_cheap and self._seconds[account] < allowed * self._timeout:
            return account
        if account == "kernels":
            self.unchecked[kernel.name] = "the time for that ran out"
        return ""

    def _examined(self, launch: OwnLaunch, account: str) -> Record:
        kernel, began, examination = launch.kernel, time.monotonic(), Examination(self.bench, launch)
        self.kernels.add((kernel.source, kernel.options, kernel.name))
        try:
            record = examination.carried_out()
        except Faulty as faulty:
            self.other_faults = self._besides(launch, faulty.fault, examination.faults)
            raise
        finally:
            self._seconds[account] += time.monotonic() - began
        self.launches["examined"] += not record.is_declined
        for reference in examination.outvoted:
            self._glances.distrust(kernel, reference)
        if examination.unchecked:
            self.unchecked[kernel.name] = examination.unchecked
        if record.is_declined:
            raise Unsupported(f"{kernel.name}: {record.reservations[-1].problem}")
        return record

    def _besides(self, launch: OwnLaunch, raised: Fault, found: list[Fault]) -> list[Fault]:
        """An overrun is what crashes an application, so it is told even where another fault comes first."""
        others = [
            each for each in found if each.rule and (each.line, each.rule) != (raised.line, raised.rule)
        ]
        if not any(each.rule == BOUNDS and "write" in each.problem for each in (raised, *others)):
            self._glances.at(launch)
            others += [Fault(self._glances.overrun, BOUNDS, raised.source)] * bool(self._glances.overrun)
        return others[-_MOST_TOLD:]

    def _pardons(self, launch: OwnLaunch, variant: Variant, fault: Fault) -> bool:
        if fault.rule == RACES and self._is_harmless(launch, variant, fault):
            self.harmless.append(structs.replace(fault, problem=f"in {launch.kernel.name}, {fault.problem}"))
        elif not self._shows_with_other_input(launch, variant, fault):
            self.unproven.append(structs.replace(fault, problem=f"in {launch.kernel.name}, {fault.problem}"))
        else:
            return False
        return True

    def _is_harmless(self, launch: OwnLaunch, variant: Variant, fault: Fault) -> bool:
        """Real kernels race on purpose, and read what they do not use. Then the order makes no difference."""
        simulator = self.bench.panel.simulator()
        if simulator is None or "write-write" in fault.problem:
            return False
        backwards = structs.replace(variant, source=_BACKWARDS + variant.source)
        first, second = (simulator.run(launch, each) for each in (variant, backwards))
        pairs = zip(first.outputs.values(), second.outputs.values(), strict=False)
        return bool(first.problem or second.problem) or all(np.array_equal(*pair) for pair in pairs)

    def _shows_with_other_input(self, launch: OwnLaunch, variant: Variant, fault: Fault) -> bool:
        """Where the input holds a reference's values, the application's own may have been others."""
        guessed = [
            [
                mask
                for doubt, mask in self.bench.doubts.among(each.doubts)
                if doubt.kind in ("likely", "varying")
            ]
            for each in launch.operands
        ]
        if not any(
            masks and launch.reads(each) for each, masks in zip(launch.operands, guessed, strict=True)
        ):
            return True
        contents = tuple(
            np.where(np.any(masks, axis=0), np.uint8(0), data) if masks else data
            for data, masks in zip(variant.contents, guessed, strict=True)
        )
        other = structs.replace(variant, contents=contents)
        faults = audit(self.bench.panel, launch, other).faults
        if not fault.line and (native := next(self.bench.panel.natives(), None)):
            faults += filter(None, [variations.beyond_bounds(launch, native.run(launch, other))])
        return any((each.rule, each.line) == (fault.rule, fault.line) for each in faults)
