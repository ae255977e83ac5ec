"""What a search leaves out of its programs: what the user skipped, known bugs, and waits for the compiler."""

from collections.abc import Sequence

from clfuzz.api.limits import Limits
from clfuzz.choices import Choices
from clfuzz.generate.builder import Policy, menu
from clfuzz.kernels.compiled import NOT_COMPILED, Compile, Shapes
from clfuzz.model.errors import LeftOut
from clfuzz.ops import DRAWS, OPERATIONS, USE_KERNELS, Draw
from clfuzz.ops.base import K, Op
from clfuzz.ops.launch import Launch
from clfuzz.search.kernel_pool import KernelPool
from clfuzz.search.steering import Steering


def skipped_kinds(families: frozenset[str], skipped: frozenset[str]) -> frozenset[type[Op]]:
    allowed = families | {"buffers"} | ({"kernels"} - skipped if families & USE_KERNELS else set())
    if "large" in families:
        allowed |= {"rect", "maps"} - skipped
    return frozenset(
        kind
        for keyword, kind in OPERATIONS.items()
        if keyword in skipped or (kind.family not in allowed and not kind.serves_every_family)
    )


class Rules(Policy):
    """For a program whose own share of the time pays for whatever it compiles."""

    rechecks = True  # a known bug is let through when its pause is over

    def __init__(self, skipped: frozenset[type[Op]], steering: Steering) -> None:
        self._skipped, self._steering = skipped, steering
        self.draws = tuple(each for each in DRAWS if each.kind not in skipped)

    def admit(self, op: Op, earlier: Sequence[Op], compiling: Compile | None) -> None:
        if type(op) in self._skipped:
            raise LeftOut("skipped by --only or --skip")
        self._steering.admit(op, earlier, rechecks=self.rechecks)


class QuickRules(Rules):
    """For a program that must not wait for the compiler."""

    def __init__(self, skipped: frozenset[type[Op]], steering: Steering, pool: KernelPool) -> None:
        super().__init__(skipped, steering)
        self._pool = pool
        self._warm = tuple(each for each in self.draws if not each.kind.builds and not each.compiles_anew)
        self.draws = tuple(each for each in self._warm if each.kind is not Launch)
        self._menus: dict[tuple[frozenset[str], bool], list[Draw]] = {}
        self._kinds: dict[tuple[frozenset[str], bool], list[Draw]] = {}

    def admit(self, op: Op, earlier: Sequence[Op], compiling: Compile | None) -> None:
        if compiling and not self._pool.has(compiling):
            raise LeftOut(NOT_COMPILED)
        if type(op) in self._skipped or type(op) in self._steering.kinds:
            super().admit(op, earlier, compiling)

    def on_offer(self, kernels: Sequence[K], options: str) -> Sequence[K]:
        return [kernel for kernel in kernels if self._pool.can_launch(kernel.name, options)]

    def shapes_on_offer(self, kernel: str, options: str) -> Shapes:
        return self._pool.shapes(kernel, options)

    def recipe(self, choices: Choices, limits: Limits) -> str:
        raise LeftOut(NOT_COMPILED)

    def menu(self, families: frozenset[str]) -> list[Draw]:
        key = families, self._pool.has_library
        if key not in self._menus:
            self._menus[key] = menu(self._warm if key[1] else self.draws, families)
        return self._menus[key]

    def kinds_on_menu(self, families: frozenset[str]) -> list[Draw]:
        key = families, self._pool.has_library
        if key not in self._kinds:
            self._kinds[key] = super().kinds_on_menu(families)
        return self._kinds[key]


class WaryRules(QuickRules):
    """For small programs in the slow lane, whose worker is dear. The quick lane does their rechecks."""

    rechecks = False
