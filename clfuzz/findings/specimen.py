"""A minimized program with its failure, and the plainest ways in which two are alike."""

from collections.abc import Sequence
from enum import IntEnum

from msgspec import Struct

from clfuzz.findings.failure import DEATHS, Failure
from clfuzz.findings.gist import Gist, gist_of
from clfuzz.findings.needs import Needs, needs_of
from clfuzz.findings.pattern import pattern_text, read_patterns
from clfuzz.findings.signature import (
    PLUMBING,
    coarse,
    culprit,
    identity,
    site,
)
from clfuzz.kernels.ir.needs import RANDOM_KERNEL
from clfuzz.ops.base import Op
from clfuzz.ops.launch import Launch
from clfuzz.ops.lifetime import OnDestroy
from clfuzz.ops.programs import Kernel
from clfuzz.ops.repeat import Repeat


class Likeness(IntEnum):
    NONE = 0
    POSSIBLE = 1  # one bug only if the driver's blocks say so
    LIKELY = 2  # unless they say otherwise
    NEARLY_SURE = 3  # unless the two take different turns in it
    SURE = 4


class Specimen(Struct):
    """A minimized program, and how it fails."""

    ops: Sequence[Op]
    failure: Failure
    promise: str = ""
    other_sites: Sequence[str] = ()
    overtaker: str = ""

    @property
    def needs(self) -> Needs:
        return needs_of(self.ops)

    @property
    def gist(self) -> Gist:
        return gist_of(self.ops)

    @property
    def is_race(self) -> bool:
        return any(isinstance(op, Repeat) and not op.leaks for op in self.ops)

    @property
    def is_about_a_random_kernel(self) -> bool:
        """Otherwise any kernel would have done, or it has none."""
        kind, launches = self.failure.kind, any(isinstance(op, Launch) for op in self.ops)
        in_kernel = launches and kind in (*DEATHS, "wrong-data")
        in_build = kind != "leak" and isinstance(culprit(self.ops, self.failure), Kernel | None)
        traits = identity([op for op in self.ops if isinstance(op, Kernel)]).traits
        return RANDOM_KERNEL in traits and (in_kernel or in_build or (len(traits) > 1 and kind != "crash"))

    @property
    def is_never_freed(self) -> bool:
        watches = any(isinstance(op, OnDestroy) for op in self.ops)
        difference = self.failure.difference
        is_missing = bool(difference and difference.subject == "state" and difference.actual == "00")
        return self.failure.kind == "leak" or (watches and is_missing)

    @property
    def starts_early(self) -> bool:
        return self.failure.kind == "wrong-state" and site(self.failure).endswith("held back")

    def contains(self, other: "Specimen") -> bool:
        return any(pattern.matches(self.ops) for pattern in read_patterns([pattern_text(other.ops)]))


def keywords_of(specimen: Specimen) -> frozenset[str]:
    return frozenset(identity(specimen.ops).keywords) - PLUMBING


def has_known_site(known: Specimen, new: Specimen) -> bool:
    return site(new.failure) in (site(known.failure), *known.other_sites)


def same_needs(first: Specimen, second: Specimen) -> bool:
    same_words = coarse(identity(first.ops)) == coarse(identity(second.ops))
    return same_words and first.needs.setting == second.needs.setting


def are_nested(first: Specimen, second: Specimen) -> bool:
    """Do they have the same operations, of which one program needs a little more?"""
    (keywords, traits, _), (other_keywords, other_traits, _) = (
        coarse(identity(s.ops)) for s in (first, second)
    )
    same_core = keywords ^ other_keywords <= PLUMBING and bool(keywords & other_keywords)
    return same_core and (traits <= other_traits or other_traits <= traits)
