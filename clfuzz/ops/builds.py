"""The life of a program object: the ways to build one, and building it again."""

from collections.abc import Iterator
from typing import Annotated

from clfuzz.api import constants as cl
from clfuzz.api.limits import Limits
from clfuzz.api.steps import CONTEXT, DEVICES, Load, Pause
from clfuzz.kernels import spirv
from clfuzz.kernels.base import HARMLESS_OPTIONS
from clfuzz.kernels.compiled import Compile
from clfuzz.kernels.library import LIBRARY, PLAIN
from clfuzz.kernels.stored import ADD_STORED
from clfuzz.model.errors import Unawaited, Undefined, Unsupported
from clfuzz.model.objects import KernelObject, ProgramObject, QueueObject
from clfuzz.model.state import State
from clfuzz.ops import draw_launch
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.fields import Name, NewName, SizeOrRest, Switch, WordCodec
from clfuzz.ops.lifetime import Release
from clfuzz.ops.programs import (
    PLAIN_OPTIONS,
    Function,
    KernelOf,
    Options,
    library_kernel,
    require_buildable,
    uneven_option,
)

_LINK_OPTIONS = (
    "-cl-denorms-are-zero", "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations", "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
)  # fmt: skip
_WAYS = ("source", "binary", "link", "library", "retry", "each")
_LINKED = ("link", "library")
_BREAKABLE = "#ifdef BROKEN\n#error this build is meant to fail\n#endif\n"
_NOT_BUILT, _BUILD_ERROR = -1, -2
_OBJECT, _LIBRARY = 1, 2  # types of binary
_TIME_TO_LET_GO = 5000  # microseconds, for a driver to drop its own references to a kernel


def ways_to_build(limits: Limits) -> tuple[str, ...]:
    return _WAYS[:-1] if limits.devices == 1 else _WAYS


def _check_stage(state: State, program: str, question: str, value: int, when: str) -> None:
    script = state.script
    answer = script.allocate(4)
    script.call("clGetProgramBuildInfo", program, DEVICES[0], cl.INFO[question], 4, answer, None)
    what = f"CL_{question} of {program.partition('.')[0]}, {when}"
    script.check_value(what, answer, value.to_bytes(4, "little", signed=True))
    script.steps.append(script.free(answer))


def _draw_life(draft: Draft, program: str, *, can_rebuild: bool) -> None:
    """Make a kernel of it; and now and then use that, let it go, and build again."""
    choices, kernel = draft.choices, draft.new_name("k")
    if can_rebuild and choices.one_in(2):
        if choices.below(5):
            draft.add(KernelOf(first := draft.new_name("k"), program))
            draft.draw(
                lambda _: draw_launch.launch_with_new_arguments(draft, draft.state.get(first, KernelObject))
            )
            draft.add(Release(first))
        draft.keep([Rebuild(program, choices.pick(("", "-w", "-cl-opt-disable")))])
    draft.add(KernelOf(kernel, program, choices.one_in(3)))


class Program(Op, frozen=True):
    """A new program for a library kernel. `via` is `source` (the default); `binary`; `link`, of a compiled object;
    `library`, which links that into a library first; `retry`, where a build fails before the good one; or `each`, a
    build for each device in turn. With `asks=yes`, its status or type of binary is checked at each stage.
    """

    keyword = "program"
    section = "Building Program Executables"
    letter = "p"
    builds = True
    family = "programs"
    weight = 2
    bare = 1

    name: NewName
    function: Function
    via: Annotated[str, WordCodec(*_WAYS)] = "source"
    options: Options = ""
    link_options: Options = ""
    asks: Switch = False

    def compiles(self, state: State) -> Compile:
        return Compile()

    def builds_quickly(self) -> bool:
        return True

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        kernel = library_kernel(self.function)
        require_buildable(state, kernel, self.options)
        self._require_way(state)
        state.add(ProgramObject(name=self.name, kernel=kernel, options=self.options, via=self.via))

        call = state.script.call
        first = f"{self.name}.first" if self.via in ("binary", *_LINKED) else self.name
        source = _BREAKABLE * (self.via == "retry") + kernel.source
        call("clCreateProgramWithSource", CONTEXT, 1, source, result=first)
        if self.asks:
            _check_stage(state, first, "PROGRAM_BUILD_STATUS", _NOT_BUILT, "before any build")
        if self.via == "retry":
            self._fail_to_build(state)
        if self.via in _LINKED:
            self._link(state, first)
        elif self.via == "each":
            for device in DEVICES[: state.limits.devices]:
                call("clBuildProgram", first, 1, (device,), self.options)
        else:
            call("clBuildProgram", first, 0, (), self.options)
        if self.via == "binary":
            self._reload(state, first)
        if first != self.name:
            call("clReleaseProgram", first)

    def _require_way(self, state: State) -> None:
        limits, options = state.limits, set(self.link_options.split())
        if self.via != "source":
            state.order.require_not_holding()
        if self.via == "binary":
            state.require_one_thread("a program from a binary")
        if (self.via in _LINKED and not limits.has_linker) or (self.via == "binary" and limits.devices > 1):
            raise Unsupported(f"a program cannot come via {self.via} in this context")
        if options and not (
            self.via in _LINKED and options <= set(_LINK_OPTIONS) and LIBRARY[self.function] in PLAIN
        ):
            raise Unsupported("these link options cannot be judged with this kernel, or this way of building")
        if "-cl-no-signed-zeros" in options:  # earlier editions spell it otherwise
            state.require_version(30, "linking with -cl-no-signed-zeros")

    def _fail_to_build(self, state: State) -> None:
        failure = cl.ERROR["BUILD_PROGRAM_FAILURE"]
        state.script.call("clBuildProgram", self.name, 0, (), "-D BROKEN", expect=failure)
        _check_stage(state, self.name, "PROGRAM_BUILD_STATUS", _BUILD_ERROR, "after a failed build")

    def _link(self, state: State, first: str) -> None:
        call = state.script.call
        part = f"{self.name}.library" if self.via == "library" else first
        call("clCompileProgram", first, 0, (), self.options, 0)
        if self.asks:
            _check_stage(state, first, "PROGRAM_BINARY_TYPE", _OBJECT, "once compiled")
        if part != first:
            call("clLinkProgram", CONTEXT, 0, (), "-create-library", 1, (first,), result=part)
            if self.asks:
                _check_stage(state, part, "PROGRAM_BINARY_TYPE", _LIBRARY, "as a library")
        call("clLinkProgram", CONTEXT, 0, (), self.link_options, 1, (part,), result=self.name)
        if part != first:
            call("clReleaseProgram", part)

    def _reload(self, state: State, first: str) -> None:
        script, size = state.script, f"{self.name}.size"
        word = script.allocate(8)
        script.call("clGetProgramInfo", first, cl.INFO["PROGRAM_BINARY_SIZES"], 8, word, None)
        script.steps += (Load(size, word), script.free(word))
        binary = script.allocate(size)
        script.call("clGetProgramInfo", first, cl.INFO["PROGRAM_BINARIES"], 8, (binary[0], None), None)
        script.call(
            "clCreateProgramWithBinary", CONTEXT, 1, DEVICES[:1], (size,), binary[:1], result=self.name
        )
        script.steps.append(script.free(binary))
        script.call("clBuildProgram", self.name, 0, (), self.options)

    @classmethod
    def draw(cls, draft: Draft, via: str = "") -> None:
        choices, limits, name = draft.choices, draft.state.limits, draft.new_name("p")
        via = via or choices.pick(ways_to_build(limits))
        if not ADD_STORED.lacks(limits) and choices.one_in(4):
            op = cls(name, ADD_STORED.name, via, uneven_option(draft.state))
        else:
            options = " ".join(o for o in (*HARMLESS_OPTIONS, *PLAIN_OPTIONS) if choices.one_in(6))
            link_options = " ".join(each for each in _LINK_OPTIONS if via in _LINKED and choices.one_in(5))
            op = cls(name, choices.pick(PLAIN).name, via, options, link_options)
        draft.add(op.but(asks=choices.one_in(3)))
        _draw_life(draft, name, can_rebuild=via not in _LINKED)

    def simpler(self) -> Iterator[Op]:
        if self.function != PLAIN[0].name:
            yield self.but(function=PLAIN[0].name)
        if self.via == "library":
            yield self.but(via="link")
        if self.link_options in _LINK_OPTIONS:
            earlier = _LINK_OPTIONS[: _LINK_OPTIONS.index(self.link_options)]
            yield from (self.but(link_options=each) for each in earlier)

    def traits(self) -> set[str]:
        return super().traits() - ({self.function} - {ADD_STORED.name})


class IlProgram(Op, frozen=True):
    """clCreateProgramWithIL of a SPIR-V kernel with one parameter, `uint *a`. It adds three specialization
    constants to `a[i]`: by default 3, 500, and both halves of 7 * 2^32.
    """

    keyword = "il_program"
    section = "Creating Program Objects"
    letter = "p"
    builds = True
    family = "programs"
    weight = 1

    name: NewName
    byte: SizeOrRest = None
    word: SizeOrRest = None
    long: SizeOrRest = None

    def compiles(self, state: State) -> Compile:
        return Compile()

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        given = self.byte, self.word, self.long
        if any(value and value >> 8 * size for value, size in zip(given, spirv.SIZES, strict=True)):
            raise Undefined("a constant does not fit its type", "")
        values = (
            default if value is None else value for value, default in zip(given, spirv.DEFAULTS, strict=True)
        )
        kernel = spirv.AddConstants(list(values))
        require_buildable(state, kernel, "")
        state.add(ProgramObject(name=self.name, kernel=kernel, options="", via="il"))
        call = state.script.call
        call("clCreateProgramWithIL", CONTEXT, spirv.MODULE, len(spirv.MODULE), result=self.name)
        for index, (value, size) in enumerate(zip(given, spirv.SIZES, strict=True)):
            if value is not None:
                call(
                    "clSetProgramSpecializationConstant",
                    self.name,
                    index,
                    size,
                    value.to_bytes(size, "little"),
                )
        call("clBuildProgram", self.name, 0, (), "")

    def traits(self) -> set[str]:
        return {"specialized"} if (self.byte, self.word, self.long) != (None,) * 3 else set()

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, name = draft.choices, draft.new_name("p")
        draft.add(
            cls(
                name,
                *(choices.edgy(0, (1 << 8 * size) - 1) if choices.below(4) else None for size in spirv.SIZES),
            )
        )
        _draw_life(draft, name, can_rebuild=True)


class Rebuild(Op, frozen=True):
    """clBuildProgram again, while the program has no kernel. `more` adds `-w` or `-cl-opt-disable` to its options."""

    keyword = "rebuild"
    section = "Building Program Executables"
    builds = True
    family = "programs"
    weight = 0
    bare = 1

    program: Name
    more: Options = ""

    def compiles(self, state: State) -> Compile:
        return Compile()

    def apply(self, state: State) -> None:
        program = state.get(self.program, ProgramObject)
        if attached := [each.name for each in state.live(KernelObject) if each.program == self.program]:
            raise Undefined(f"the kernel {attached[0]} is still attached to {self.program}", self.section)
        if program.via in _LINKED:
            raise Undefined(f"{self.program} was linked", "")
        if self.more and (
            program.via in ("binary", "il") or not set(self.more.split()) <= set(HARMLESS_OPTIONS[1:])
        ):
            raise Unsupported(f"{self.program} cannot be judged with these options")
        if program.has_kernels and not state.lenient:
            self._let_kernels_go(state)
        state.script.call("clBuildProgram", self.program, 0, (), f"{program.options} {self.more}".strip())
        if program.has_kernels and state.order.next_bit > 1:  # a driver may hold on to a kernel that has run
            state.script.excuse_last("clBuildProgram", cl.ERROR["INVALID_OPERATION"])

    def _let_kernels_go(self, state: State) -> None:
        state.require_one_thread("rebuilding a program that has had kernels")
        for queue in state.objects.values():
            if isinstance(queue, QueueObject) and (pending := queue.own & ~state.order.done):
                raise Unawaited(f"a launch of a kernel of {self.program} may be pending", pending)
        state.script.steps.append(Pause(_TIME_TO_LET_GO))
