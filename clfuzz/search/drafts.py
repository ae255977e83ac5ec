"""Beginning programs for one device, each with a random few of the campaign's families."""

from collections.abc import Sequence

from msgspec import structs

from clfuzz.api.limits import MIB, Limits
from clfuzz.api.settings import KEEP_KERNELS, limits_with
from clfuzz.choices import SeededChoices
from clfuzz.generate import mutation
from clfuzz.generate.builder import Builder
from clfuzz.generate.scenes import EVERYDAY
from clfuzz.ops import DRAWS
from clfuzz.ops.base import Op
from clfuzz.ops.devices import Setting
from clfuzz.search.kernel_pool import KernelPool
from clfuzz.search.parents import Parent
from clfuzz.search.rules import QuickRules, Rules, WaryRules, skipped_kinds
from clfuzz.search.source import Plan
from clfuzz.search.steering import Steering

# Percent of programs that have a family. With few at a time, each has a program to itself now and then.
# A context or a thread costs as much as many other operations.
_CHANCE, _CHANCES = 26, {"kernels": 90, "threads": 12, "devices": 8}
_BASICS = frozenset({"kernels", "ordering", *EVERYDAY})
_SMALL_MEMORY = 48 * MIB  # so that no mutation can make a small program slow


class Drafts:
    def __init__(
        self,
        limits: Limits,
        families: frozenset[str],
        skipped: frozenset[str],
        seed: int,
        pool: KernelPool,
        steering: Steering,
    ) -> None:
        self.limits, self.families, self.choices = limits, families, SeededChoices(seed)
        self.pool, self.steering = pool, steering
        self.keeps_to_basics = False  # further families are left out, unless a program is about them
        self._plain_limits = limits
        self.settings: list[Setting] = []
        self.use_settings(())
        kinds = skipped_kinds(families, skipped)
        self._rules, self._quick_rules = Rules(kinds, steering), QuickRules(kinds, steering, pool)
        self._wary_rules = WaryRules(kinds, steering, pool)
        self._optional = sorted(
            {each.family for each in DRAWS if not each.compiles_anew} & families - {"buffers"}
        )
        self.core = frozenset({"buffers"} if "buffers" in families or not self._optional else ())

    def use_settings(self, settings: Sequence[str]) -> None:
        """Of the driver, with which every program begins from here on."""
        if ({each.assignment for each in self.settings} ^ set(settings)) - KEEP_KERNELS:
            self.pool.note_emptied_cache()
        self.settings = [Setting(each) for each in settings]
        self.limits = limits = limits_with(settings, self._plain_limits)
        self._small_limits = structs.replace(limits, max_memory=min(limits.max_memory, _SMALL_MEMORY))

    def _begin(self, limits: Limits, families: frozenset[str], rules: Rules, parent: Sequence[Op]) -> Builder:
        builder = Builder(limits, self.choices, families, rules, _first_free(parent))
        builder.begin_with(self.settings)
        return builder

    def some_families(self, parent: Sequence[Op] = ()) -> frozenset[str]:
        """Those of the parent, and a few more."""
        below, own = self.choices.below, {op.family for op in parent}.intersection(self._optional)
        chosen = own.union(
            family
            for family in self._optional
            if (family in _BASICS or not self.keeps_to_basics)
            and below(100 if family == "kernels" else 100 + 50 * len(own)) < _CHANCES.get(family, _CHANCE)
        )
        if "devices" in chosen:  # only a further queue reaches a second device
            chosen |= self.families & {"ordering"}
        return self.core.union(chosen or self.core or [self.choices.pick(self._optional)])

    def quick(self, parent: Sequence[Op] = ()) -> Builder:
        """For a small program, which compiles nothing."""
        return self._begin(self._small_limits, self.some_families(parent), self._quick_rules, parent)

    def roomy(self) -> Builder:
        """For one that compiles nothing either, and may have large objects."""
        return self._begin(self.limits, self.some_families(), self._quick_rules, ())

    def wary(self) -> Builder:
        return self._begin(self._small_limits, self.some_families(), self._wary_rules, ())

    def slow(self, families: frozenset[str], parent: Sequence[Op] = ()) -> Builder:
        return self._begin(self.limits, families, self._rules, parent)

    def go_on_quickly(self, builder: Builder) -> None:
        """What is drawn from here on compiles nothing more."""
        builder.policy = self._quick_rules

    def fresh(self) -> Plan:
        builder = self.quick()
        mutation.fresh(builder)
        return finish(builder)


def _first_free(parent: Sequence[Op]) -> int:
    return 2 * len(parent) + 1  # a parent's names are tidy, so their numbers stay below this


def finish(builder: Builder, slow_for: float = 0, parent: Parent | None = None) -> Plan:
    return Plan(
        builder.close(), builder.compiles, builder.attempts, builder.refusals, slow_for, parent=parent
    )
