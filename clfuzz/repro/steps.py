"""Steps as C statements. Each means here what it means in worker/executor.py."""

from collections.abc import Sequence
from typing import assert_never

from clfuzz.api.calls import CALLS
from clfuzz.api.limits import MIB
from clfuzz.api.settings import UNSORTED_PLATFORMS
from clfuzz.api.steps import (
    DEVICES,
    FIRST_CONTEXT,
    Alias,
    Allocate,
    Attempt,
    Build,
    Call,
    Cap,
    Check,
    CheckPointer,
    Count,
    Free,
    Hear,
    Listen,
    Load,
    Loop,
    Pause,
    Put,
    Start,
    Step,
    Store,
    Together,
)
from clfuzz.findings.failure import Failure
from clfuzz.program.simulate import Case
from clfuzz.repro import c_syntax, calls
from clfuzz.repro.checks import Checks
from clfuzz.repro.equal_parts import EqualParts, makes_equal_parts
from clfuzz.repro.listing import Listing
from clfuzz.repro.memory import HostMemory
from clfuzz.repro.verify import COLD_START

_HANG_SECONDS = 20
_BYTES_A_SECOND = 64 * MIB  # so that large transfers on a sound driver are no hang
_LOGGED = ("clBuildProgram", "clCompileProgram")


def _unused_blocks(steps: Sequence[Step]) -> set[str]:
    """Host memory that the driver is never given."""
    blocks = {step.name for step in steps if isinstance(step, Allocate)}
    for step in steps:
        if isinstance(step, Call):
            blocks.difference_update(*(arg for arg in step.args if isinstance(arg, tuple | list)))
    return blocks - {step.at[0] for step in steps if isinstance(step, Hear)}


class Printer:
    def __init__(self, case: Case, failure: Failure | None, *, faithful: bool) -> None:
        self.out = Listing(
            faithful=faithful, has_threads=any(type(step) is Together for step in case.script.steps)
        )
        self.checks = Checks(self.out, case, failure)
        self.programs: dict[tuple[str, str], str] = {}  # (source, options) -> its identifier
        self._case, self._failure, self._steps = case, failure, case.script.steps
        self._host, self._parts = HostMemory(self.out), EqualParts(self.out, self._steps)
        steps, chosen = self._steps, self.checks.chosen
        self._guarded = {step.name for step in steps if isinstance(step, Free) and step.check in chosen}
        self._unused = _unused_blocks(steps) - self._guarded
        self._needed = {step.needs for step in steps if isinstance(step, Attempt)}
        # Waiting for a callback may replace the context, and with it every built program.
        self._rebuilds = any(isinstance(step, Count) and step.wait and step.check in chosen for step in steps)
        self._attempting = self._in_thread = self._is_set_up = False

    def print(self) -> None:
        script = self._case.script
        for setting in (*script.settings, *[UNSORTED_PLATFORMS] * script.starts_cold):
            variable, _, value = setting.partition("=")
            self.out.add(f"setenv({c_syntax.string(variable)}, {c_syntax.string(value)}, 1);")
        if not script.starts_cold:
            self._set_up()
        self._rewind_alarm()
        self._print(0, len(self._steps))

    def _set_up(self) -> None:
        self._is_set_up = True
        self.out.add("set_up(argc, argv); /* makes `context` and the queue `q` */")
        self.out.lines.append("")

    def _print(self, index: int, stop: int) -> None:
        while index < stop:
            step = self._steps[index]
            is_looped_over = (part := self._parts.subject_of(step)) and part.number
            if not is_looped_over:
                self.out.add(*["/* The fault shows here. */"] * self._is_at_fault(index))
                self._print_step(index)
            index += 1 + (step.length if isinstance(step, Loop | Attempt | Together) else 0)

    def _is_at_fault(self, index: int) -> bool:
        step, failure = self._steps[index], self._failure
        return (
            failure is not None
            and isinstance(step, Call)
            and step.function == failure.function
            and self._case.owner(index) == failure.operation
        )

    def _print_step(self, index: int) -> None:
        out, step = self.out, self._steps[index]
        match step:
            case Call() if first := self._parts.subject_of(step):
                with self._parts.on_each(step, first) as call:
                    self._call(call)
            case Call() if makes_equal_parts(step):
                self._call(step, self._case.script.excused.get(index), self._parts.creation(step))
                self._parts.require_enough(step)
            case Call():
                self._call(step, self._case.script.excused.get(index))
            case Build():
                self._build(step)
            case Allocate() | Free() if step.name in self._unused:
                pass
            case Allocate():
                self._host.allocate(step, guarded=step.name in self._guarded)
            case Free():
                if step.name in self._guarded:
                    self._host.check_guards(step.name)
                self._host.free(step.name)
            case Store():
                self._host.store(step)
            case Check() | CheckPointer() | Count():
                self._observe(step)
            case Load():
                out.declare("size_t", step.name, f"*(size_t *)({out.pointer(step.at)})")
            case Put():
                out.add(f"*(cl_ulong *)({out.pointer(step.at)}) = (size_t)({out.pointer(step.pointer)});")
            case Listen():
                out.add("catch_output();")
            case Hear():
                out.add(f"take_output({out.pointer(step.at)}, {step.size});")
            case Pause():
                out.add(f"usleep({step.microseconds});")
            case Loop():
                self._loop(step, index + 1)
            case Attempt():
                self._attempt(step, index + 1)
            case Together():
                self._together(step, index + 1)
            case Alias():
                out.names |= {name: out.names[other] for name, other in step.names.items()}
            case Start():
                self._set_up()
            case Cap():
                self._host.capped = step.size is not None
                out.add(f"cap_growth({'RLIM_INFINITY' if step.size is None else step.size});")
            case _:
                assert_never(step)

    def _observe(self, step: Check | CheckPointer | Count) -> None:
        if step.check not in self.checks.chosen:
            return
        if isinstance(step, Check):
            self.checks.data(step)
        elif isinstance(step, CheckPointer):
            self.checks.pointer(step)
        else:
            self.checks.count(step)

    def _rewind_alarm(self) -> None:
        if self._failure and self._failure.kind == "hang":
            self.out.add(f"alarm({_HANG_SECONDS + self._case.script.work // _BYTES_A_SECOND});")

    def _call(self, step: Call, excused: int | None = None, call: str = "") -> None:
        out, signature = self.out, CALLS[step.function]
        call = call or calls.expression(out, step)
        if step.function in _LOGGED:
            call = f"with_log({out.names[step.args[0]]}, {out.names[DEVICES[0]]}, {call})"
        if signature.returns_code and excused is None:
            self._check(step, call)
            return
        if signature.returns_code:
            out.add(f"err = {call};")
        elif step.result:
            out.declare("cl_uchar *" if signature.result == "void *" else signature.result, step.result, call)
        else:
            out.add(f"{call};")
        if excused is not None:
            code = c_syntax.constant("error", excused)
            out.give_up_if(f"err == {code}", f"{step.function} gave {code}, as it may")
        if signature.returns_code or ("error", "") in signature.params:
            self._check(step, "err")
        elif step.result:
            out.give_up_if(f"!{out.names[step.result]}", f"{step.function} gave NULL")

    def _check(self, step: Call, code: str) -> None:
        arguments = f'{code}, {c_syntax.constant("error", step.expect)}, "{step.function}"'
        if self._attempting:
            self.out.add(f"if (ran_out({arguments})) break;")
        elif step.expect or code == "err":
            self.out.add(f"check({arguments});")
        else:
            self.out.add(f"CHECK({code});")

    def _build(self, step: Build) -> None:
        out, key = self.out, (step.source, step.options)
        create = Call("clCreateProgramWithSource", (FIRST_CONTEXT, 1, step.source), step.name)
        build = Call("clBuildProgram", (step.name, 0, (), step.options))
        if self._rebuilds and not self._in_thread:
            program = out.names[step.name] = self.programs.get(key) or out.fresh(step.name)
            with out.block(f"if (!{program})"):
                out.add(f"{program} = {calls.expression(out, create)};")
                self._check(create, "err")
                self._call(build)
                self._rewind_alarm()
        elif key in self.programs:
            out.names[step.name] = self.programs[key]
        else:
            self._call(create)
            self._call(build)
            self._rewind_alarm()
        self.programs[key] = out.names[step.name]

    def _loop(self, step: Loop, first: int) -> None:
        out, stop = self.out, first + step.length
        if step.count == 1:
            self._print(first, stop)
            return
        for inner in () if self._rebuilds else self._steps[first:stop]:
            if isinstance(inner, Build):
                self._build(inner)
        outermost, quarter = not out.loops, max(step.count // 4, 1)
        counter = "this_round" if outermost else out.fresh("inner_round")
        samples = out.fresh("in_use") if step.check in self.checks.chosen else None
        if samples:
            out.add(f"long long {samples}[{step.count // quarter}][2];")
        start = counter if outermost else f"long long {counter}"
        with out.block(f"for ({start} = 0; {counter} < {step.count}; {counter}++)"):
            out.loops += 1
            self._rewind_alarm()
            self._print(first, stop)
            out.loops -= 1
            if samples:
                out.add(
                    f"if (({counter} + 1) % {quarter} == 0) measure_memory({samples}[{counter} / {quarter}]);"
                )
        if outermost:
            out.add(f"{counter} = -1;")
        if samples:
            out.add(f"expect_no_leak({samples}, {step.count // quarter}, {quarter});")

    def _together(self, step: Together, first: int) -> None:
        out, runners = self.out, []
        for inner in self._steps[first : first + step.length]:
            if isinstance(inner, Build):
                self._build(inner)
        self._in_thread = True
        for length in step.lengths:
            with out.thread() as function:
                self._print(first, first + length)
            runners.append(f"{{.body = {function}}}")
            first += length
        self._in_thread = False
        if not self._is_set_up:
            out.add(f'puts("{COLD_START}"), fflush(stdout);')
        out.give_up_if(f"!together({len(runners)}, (runner[]){{{', '.join(runners)}}})", "no more threads")

    def _attempt(self, step: Attempt, first: int) -> None:
        out = self.out
        opening = "do" if step.needs is None else f"if ({out.names[step.needs]}) do"
        with out.declaring_ahead(), out.block(opening, "} while (0);"):
            self._attempting = True
            self._print(first, first + step.length)
            self._attempting = False
            if step.name and step.name in self._needed:
                out.declare("int", step.name, "1")
