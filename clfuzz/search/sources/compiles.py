"""Programs that wait for the compiler, and so fill the pool of kernels."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations_with_replacement

from clfuzz.findings.failure import Outcome
from clfuzz.generate import mutation
from clfuzz.generate.builder import Builder
from clfuzz.kernels.compiled import Compile, Shape
from clfuzz.kernels.library import GRID, PLAIN, PROBES
from clfuzz.kernels.structs import draw_recipe
from clfuzz.kernels.structs.recipe import Recipe
from clfuzz.kernels.structs.vocabulary import encounters, traits
from clfuzz.model.objects import KernelObject, ProgramObject
from clfuzz.ops import DRAWS, Draw, checks
from clfuzz.ops.buffers import some_buffer
from clfuzz.ops.builds import IlProgram, Program, ways_to_build
from clfuzz.ops.command_buffers import CommandBuffer
from clfuzz.ops.draw_launch import draw_image_launch, draw_plain_launch, launch_with_new_arguments
from clfuzz.ops.launch import Launch
from clfuzz.ops.pipes import draw_traffic
from clfuzz.ops.programs import Kernel
from clfuzz.ops.queries import Query, ShortQuery
from clfuzz.program.names import tidy
from clfuzz.search.drafts import Drafts, finish
from clfuzz.search.novelty import Aspects, Novelty, aspects_of, pairs_of
from clfuzz.search.source import Plan, Source

COMPILE_SECONDS = 0.1  # about what PoCL takes for a launch of a new shape, or for a build from its cache
_CANDIDATES = 12  # making one costs a hundredth of compiling it
_RECIPES_IN_A_BATCH, _RECIPES_TO_CHOOSE_FROM = 6, 36
_FIRST_RECIPES, _SHARE_OF_FIRST_RECIPES, _SHARE_OF_RECIPES = 12, 0.7, 0.35  # these pass each size of struct
_CHARACTERS_OF_ANY_COMPILE = 600  # what an empty kernel costs, as a length of source
_TURN_TO_RECORD = 8  # among the mutants; a small program never has these kernels to record
_SHARE_OF_REBUILDS, _SHARE_OF_FIRST_BUILD = 0.6, 20  # that one is long, and must leave no debt
_GO_ANYWHERE = {GRID.name, PROBES[0].name}
_FIRST_ROW = 24  # shapes, about one for each kernel; a new worker would have to load the compiler again
_FIRST_SHAPES, _SHARE_OF_SHAPES = 36, 0.06  # about two for each plain kernel get half of the time


class Rebuilds(Source):
    """Builds the library's plain kernels in each new worker."""

    name, activity, share = "rebuilds", "compiling", _SHARE_OF_REBUILDS
    begins = 0.5  # most bugs are shallow, and the first build takes seconds

    def __init__(self, drafts: Drafts) -> None:
        self._drafts, self._has_built = drafts, False

    def has_work(self) -> bool:
        return not self._drafts.pool.has_library

    def next(self) -> Plan:
        self.share = _SHARE_OF_REBUILDS if self._has_built else _SHARE_OF_FIRST_BUILD
        builder = self._drafts.slow(frozenset({"buffers"}))
        builder.keep([Kernel(builder.new_name("k"), PLAIN[0].name)])
        builder.draw(lambda draft: checks.check_through_kernel(draft, some_buffer(draft, 4)))
        return finish(builder, COMPILE_SECONDS)

    def done(self, plan: Plan, outcome: Outcome) -> None:
        self._has_built = True


class Compiling(Source):
    """One program that compiles something new, and then mutants of it, which compile nothing."""

    reuses, makes_kernels = 0, False

    def __init__(self, drafts: Drafts) -> None:
        self._drafts, self._novelty = drafts, Novelty()
        self._mutants: Iterator[Plan] = iter(())

    def begin(self) -> Builder | None:
        """The beginning of a program, up to where it has compiled."""
        raise NotImplementedError

    def next(self) -> Plan | None:
        if plan := next(self._mutants, None):
            return plan
        if not (builder := self.begin()):
            return None
        self._drafts.go_on_quickly(builder)
        plan = finish(builder, COMPILE_SECONDS)
        plan.new_kernel = self.makes_kernels and any(isinstance(op, Launch) for op in builder.ops)
        return plan

    def done(self, plan: Plan, outcome: Outcome) -> None:
        if plan.slow_for or not outcome.passed:
            self._mutants = self._mutants_of(plan) if outcome.passed else iter(())

    def _mutants_of(self, plan: Plan) -> Iterator[Plan]:
        drafts, parent = self._drafts, tidy(plan.case.ops)
        for turn in range(self.reuses):
            if not all(map(drafts.pool.has, plan.compiles)):
                return
            builder = drafts.quick(parent)
            if turn == _TURN_TO_RECORD and "command_buffers" in drafts.families:
                builder.keep(parent)
                builder.draw(CommandBuffer.draw_of_launches)
            else:
                mutation.mutate(builder, parent)
            yield finish(builder)

    def _most_novel_launch(self, draws: Sequence[Draw]) -> Builder | None:
        drafts, candidates = self._drafts, []
        for _ in range(_CANDIDATES):
            builder = drafts.slow(drafts.some_families())
            builder.draw(drafts.choices.pick(draws))
            if new := [each for each in builder.compiles if each.geometry and not drafts.pool.has(each)]:
                candidates.append((builder, _aspects_of_launch(new[0]) | aspects_of(builder.ops, "images")))
        return self._novelty.choose(candidates)


def _aspects_of_launch(launch: Compile) -> set[tuple[object, ...]]:
    assert launch.geometry
    shape, dimensions = Shape.of(launch.geometry), len(launch.geometry.size)
    sort = dimensions, shape.has_offset, shape.local is None
    placed: tuple[object, ...] = (launch.kernel, *sort[:2])
    if dimensions > 1 and shape.has_offset and launch.kernel in _GO_ANYWHERE:
        placed = (placed,)  # as basic as a kernel, since no other can try far offsets in those dimensions
    return {(launch.kernel,), (launch.options,), sort, placed, (shape.local, shape.size)}


class NewShapes(Compiling):
    """Launches of the plain kernels in shapes that the pool lacks."""

    name, activity, share = "kernel pool", "compiling", 1.0

    def __init__(self, drafts: Drafts) -> None:
        super().__init__(drafts)
        launches = [each for each in DRAWS if each.kind is Launch and not each.compiles_anew]
        self._draws = [each.draw for each in launches if each.family in drafts.families]
        self._draws += [draw_plain_launch] * 2 * ("kernels" in drafts.families)
        self._added = 0

    def has_work(self) -> bool:
        return self._drafts.pool.has_library

    def begin(self) -> Builder | None:
        self._added += 1
        self.insists = self._added < _FIRST_ROW
        self.share = self.share if self._added < _FIRST_SHAPES else _SHARE_OF_SHAPES
        return self._most_novel_launch(self._draws)


class ImageKernels(Compiling):
    name, share, reuses = "image kernels", 0.15, 24

    def begin(self) -> Builder | None:
        return self._most_novel_launch([draw_image_launch])


class PipeKernels(Compiling):
    name, share, reuses = "pipes", 0.1, 12

    def begin(self) -> Builder | None:
        builder = self._drafts.slow(self._drafts.some_families())
        builder.draw(draw_traffic)
        return builder


def _aspects_of_recipe(recipe: Recipe) -> Aspects:
    return {
        *combinations_with_replacement(sorted(traits(recipe)), 2),
        *((each,) for each in encounters(recipe)),
    }


def _cost_of_compiling(kernel: Kernel) -> float:
    return len(kernel.kernel().source) + _CHARACTERS_OF_ANY_COMPILE


class GeneratedKernels(Compiling):
    name, share, reuses = "generated kernels", _SHARE_OF_FIRST_RECIPES, 24
    makes_kernels = True

    def __init__(self, drafts: Drafts, rests: Callable[[], bool]) -> None:
        super().__init__(drafts)
        self._untried: list[Kernel] = []
        self._rests, self._made = rests, 0

    def has_work(self) -> bool:
        return not self._rests()

    def begin(self) -> Builder | None:
        if not self._untried:
            self._draw_batch()
        if not self._untried:
            return None
        builder, kernel = self._drafts.slow(self._drafts.some_families()), self._untried.pop()
        self._made += 1
        self.share = _SHARE_OF_FIRST_RECIPES if self._made < _FIRST_RECIPES else _SHARE_OF_RECIPES
        builder.keep([kernel])
        builder.draw(
            lambda draft: launch_with_new_arguments(draft, draft.state.get(kernel.name, KernelObject))
        )
        return builder

    def _draw_batch(self) -> None:
        drafts = self._drafts
        recipes = (draw_recipe(drafts.choices, drafts.limits) for _ in range(_RECIPES_TO_CHOOSE_FROM))
        kernels = {Kernel("generated", recipe=str(recipe)): recipe for recipe in recipes}
        candidates = {
            kernel: _aspects_of_recipe(recipe)
            for kernel, recipe in kernels.items()
            if drafts.steering.allows([kernel])
        }
        while candidates and len(self._untried) < _RECIPES_IN_A_BATCH:
            chosen = self._novelty.choose(list(candidates.items()), cost=_cost_of_compiling)
            assert chosen
            self._untried.insert(0, chosen)
            del candidates[chosen]
        if self._untried:
            drafts.pool.add_batch([kernel.kernel() for kernel in self._untried])


class OwnPrograms(Compiling):
    """A build that nothing keeps, so the program does much with it, and what earlier ones did not.

    Ten minutes have few of them, so the ways to build take turns.
    """

    name, share = "own programs", 0.2

    def __init__(self, drafts: Drafts) -> None:
        super().__init__(drafts)
        self._turn = 0

    def begin(self) -> Builder | None:
        ways: list[Draw] = [partial(Program.draw, via=via) for via in ways_to_build(self._drafts.limits)]
        ways = [IlProgram.draw, *ways[1:], ways[0]]  # every other source builds from source
        way, self._turn = ways[self._turn % len(ways)], self._turn + 1
        builders = [builder for _ in range(_CANDIDATES) if (builder := self._around(way)).compiles]
        return self._novelty.choose(
            [(builder, aspects_of(builder.ops) | pairs_of(builder.ops, "programs")) for builder in builders]
        )

    def _around(self, build: Draw) -> Builder:
        drafts = self._drafts
        builder = drafts.slow(drafts.core | (drafts.families & {"programs", "state", "invalid"}))
        builder.draw(build)
        kernels = builder.state.live(KernelObject)
        if "kernels" in drafts.families and kernels:
            builder.draw(lambda draft: launch_with_new_arguments(draft, kernels[0]))
        for kind in (Query, ShortQuery):
            for item in (
                (*builder.state.live(ProgramObject), *kernels) if kind.family in builder.families else ()
            ):
                builder.keep(kind.all_about(builder.state, item.name))
        drafts.go_on_quickly(builder)
        mutation.fresh(builder)
        return builder
