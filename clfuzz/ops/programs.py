"""Making kernels."""

import re
from collections.abc import Iterator
from typing import Annotated

from clfuzz.api import constants as cl
from clfuzz.api.steps import CONTEXT, Build
from clfuzz.kernels import base as kernels
from clfuzz.kernels import structs
from clfuzz.kernels.base import HARMLESS_OPTIONS
from clfuzz.kernels.compiled import Compile
from clfuzz.kernels.ir.kernel import InterpretedKernel, interpreted_kernel
from clfuzz.kernels.library import LIBRARY, PLAIN
from clfuzz.kernels.own.kernel import OwnKernel, own_kernel
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.objects import KernelObject, OwnProgramObject, ProgramObject, SvmObject
from clfuzz.model.state import State
from clfuzz.model.storage import Region
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.code import Code
from clfuzz.ops.fields import Name, NewName, Switch, Text, TextCodec, WordCodec

RULE = "Creating Kernel Objects"
# The plain kernels have no floats and no macros, and are OpenCL C 1.1, so these cannot change theirs.
PLAIN_OPTIONS = (
    "-cl-std=CL1.1", '-I "."', "-D UNUSED=1", "-cl-single-precision-constant", "-cl-denorms-are-zero",
    "-cl-mad-enable", "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations", "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
)  # fmt: skip
# Stored programs have the last. It is not drawn, since without the space its meaning is the implementation's to define.
_TAKEN_OPTIONS = (*PLAIN_OPTIONS, "-DUNUSED=1")
_UNEVEN_OPTIONS = frozenset({"-cl-std=CL2.0", "-cl-std=CL3.0"})


class RecipeCodec(TextCodec):
    def parse(self, text: str) -> str:
        return str(structs.parse_recipe(super().parse(text)))

    def covers(self, template: str, value: str) -> bool:
        return bool(value) and structs.without_filling(_recipe_traits(template)) <= _recipe_traits(value)

    def traits(self, name: str, value: str) -> list[str]:
        return sorted(_recipe_traits(value))


def _each_option(options: str) -> list[str]:
    return re.findall(r'-[DI] (?:"[^"]*"|\S+)|\S+', options)


class OptionsCodec(TextCodec):
    def simpler(self, value: str) -> Iterator[str]:
        words = _each_option(value)
        return (" ".join(words[:at] + words[at + 1 :]) for at in range(len(words)))

    def covers(self, template: str, value: str) -> bool:
        return set(_each_option(template)) <= set(_each_option(value))

    def traits(self, name: str, value: str) -> list[str]:
        return _each_option(value)


Options = Annotated[str, OptionsCodec()]
Function = Annotated[str, WordCodec()]


def _recipe_traits(recipe: str) -> frozenset[str]:
    return structs.traits(structs.parse_recipe(recipe))


def allows_uneven_groups(options: str) -> bool:
    words = options.split()
    return not _UNEVEN_OPTIONS.isdisjoint(words) and "-cl-uniform-work-group-size" not in words


def uneven_option(state: State) -> str:
    return "-cl-std=CL3.0" if state.limits.version >= 30 else "-cl-std=CL2.0"


def library_kernel(function: str) -> kernels.Kernel:
    if function not in LIBRARY:
        raise Undefined(f"there is no kernel {function!r} in the library; give its source", "")
    return LIBRARY[function]


def require_buildable(state: State, kernel: kernels.Kernel, options: str, *, own: bool = False) -> None:
    if not state.limits.has_compiler:
        raise Unsupported("this driver cannot build kernels")
    if missing := kernel.lacks(state.limits):
        raise Unsupported(f"the kernel {kernel.name} needs {missing}")
    if isinstance(kernel, InterpretedKernel):
        kernel.require_options(options.split(), state.limits)
        return
    if kernel.needs_newer_c and uneven_option(state) not in options.split():
        raise Unsupported(f"{kernel.name} needs the option {uneven_option(state)}")
    for option in () if own else _each_option(options):
        uneven = kernel.needs_newer_c or (state.limits.non_uniform_groups and kernel.takes_uneven_groups)
        harmless = option in HARMLESS_OPTIONS or (option in _TAKEN_OPTIONS and kernel in PLAIN)
        if not harmless and not (uneven and option == uneven_option(state)):
            raise Unsupported(f"{kernel.name} cannot be judged with {option} on this device")
        if option == "-cl-kernel-arg-info":
            state.require_version(12, option)


def variables_name(program: str, device: int) -> str:
    return f"{program}.variables{device}"


def _add_variables(state: State, program: str, first: kernels.Memory) -> None:
    """Each device has its own. They are memory that only launches can reach."""
    size = len(first.data)
    for device in range(state.limits.devices):
        storage = state.add_hidden(variables_name(program, device), size).storage
        storage.store(state.script.operation, Region(0, size), first.data, first.known)


class Kernel(Op, frozen=True):
    """clCreateKernel for a function of [the library](#the-librarys-kernels), a [generated
    recipe](generated-kernels.md), a [random kernel](random-kernels.md)'s `code`, or [your own](#your-own-kernel)
    `source`. The worker keeps the build.
    """

    keyword = "kernel"
    section = "Building Program Executables"
    letter = "k"
    builds = True
    family = "kernels"
    weight = 0
    bare = 1
    routine = True

    name: NewName
    function: Function = ""
    recipe: Annotated[str, RecipeCodec()] = ""
    options: Options = ""
    source: Text = ""
    code: Code = ""

    def kernel(self) -> kernels.Kernel:
        if (self.recipe and self.code) or ((self.recipe or self.code) and (self.function or self.source)):
            raise Undefined("a recipe or code does not go with the other, a function or a source", "")
        if self.code:
            return interpreted_kernel(self.code)
        if self.recipe:
            return structs.generated_kernel(structs.parse_recipe(self.recipe))
        return (
            own_kernel(self.function, self.source, self.options)
            if self.source
            else library_kernel(self.function)
        )

    def builds_quickly(self) -> bool:
        return not (self.recipe or self.code or self.source)

    def compiles(self, state: State) -> Compile:
        if self.source or state.context != CONTEXT or (kernel := self.kernel()).variables_size:
            return Compile()
        return Compile(kernel.key, self.options)

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        kernel, program = self.kernel(), f"{self.name}.program"
        require_buildable(state, kernel, self.options, own=bool(self.source))
        if self.source and (state.crew or state.context != CONTEXT):
            raise Unsupported("a kernel of your own is judged only in the first context, and in no thread")
        if state.context != CONTEXT:
            state.order.require_not_holding()  # its program is released at once
        state.add(KernelObject(name=self.name, kernel=kernel, options=self.options, program=program))
        script = state.script
        script.brief_code += len(self.code)
        has_variables = kernel.has_variables if isinstance(kernel, OwnKernel) else kernel.variables_size
        # A build that the worker kept would bring the values that the last program left, or be another context's.
        is_kept = state.context == CONTEXT and not has_variables
        if is_kept:
            script.steps.append(Build(program, kernel.source, self.options))
        else:
            script.call("clCreateProgramWithSource", CONTEXT, 1, kernel.source, result=program)
            script.call("clBuildProgram", program, 0, (), self.options)
        # A device need not support every construct with every size that it lists.
        if isinstance(kernel, InterpretedKernel) and kernel.unit.sub_group_size:
            script.excuse_last("clBuildProgram", cl.ERROR["BUILD_PROGRAM_FAILURE"])
        script.call("clCreateKernel", program, kernel.name, result=self.name)
        if is_kept:
            return
        if isinstance(kernel, InterpretedKernel) and has_variables:
            _add_variables(state, program, kernel.first_variables())
        if isinstance(kernel, OwnKernel):  # its other kernels may be wanted
            state.add(OwnProgramObject(name=program))
        else:
            script.call("clReleaseProgram", program)

    def traits(self) -> set[str]:
        return super().traits() - {self.function}


class KernelOf(Op, frozen=True):
    """Of a program, clCreateKernel, or with `all=yes` clCreateKernelsInProgram. Of a kernel, clCloneKernel, or with
    `function` another kernel of its source.
    """

    keyword = "kernel_of"
    section = "Building Program Executables"
    letter = "k"
    family = "programs"
    bare = 1
    needs_context = False

    name: NewName
    origin: Name
    all: Switch = False
    function: Function = ""

    def takes(self, state: State) -> list[str]:
        return [self.origin] * isinstance(state.objects.get(self.origin), KernelObject)

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        if self.function:
            self._add_sibling(state, state.get(self.origin, KernelObject))
            return
        if isinstance(state.objects.get(self.origin), KernelObject):
            self._clone(state, state.get(self.origin, KernelObject))
            return
        program = state.get(self.origin, ProgramObject)
        program.has_kernels = True
        kernel = KernelObject(
            name=self.name, kernel=program.kernel, options=program.options, program=self.origin
        )
        state.add(kernel).has_argument_info = (
            program.via == "source" and "-cl-kernel-arg-info" in program.options
        )
        if self.all:
            state.script.call("clCreateKernelsInProgram", self.origin, 1, self.name)
        else:
            state.script.call("clCreateKernel", self.origin, program.kernel.name, result=self.name)

    def _add_sibling(self, state: State, origin: KernelObject) -> None:
        if self.all or not isinstance(origin.kernel, OwnKernel):
            raise Unsupported("function= goes with a kernel that has a source, and not with all=")
        kernel = own_kernel(self.function, origin.kernel.source, origin.options)
        state.add(KernelObject(name=self.name, kernel=kernel, options=origin.options, program=origin.program))
        state.script.call("clCreateKernel", origin.program, kernel.name, result=self.name)

    def _clone(self, state: State, model: KernelObject) -> None:
        state.require_version(21, "clCloneKernel")
        if not all(arg.is_alive() for arg in model.args.values()):
            raise Undefined(f"an argument of {self.origin} has been released", "Copying Kernel Objects")
        model.require_declared_alive()
        if model.indirect or not all(isinstance(each, SvmObject) for each in model.declared):
            raise Unsupported("no extension says whether a clone gets what was declared through it")
        state.add(model.twin_named(self.name))
        state.script.call("clCloneKernel", self.origin, result=self.name)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        if origins := [*draft.state.live(ProgramObject), *draft.state.live(KernelObject)]:
            draft.add(cls(draft.new_name("k"), draft.choices.pick(origins).name))
