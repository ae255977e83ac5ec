"""Which sources a job has. It searches in two lanes, so that small programs never wait for slow ones."""

from collections.abc import Callable

from clfuzz.ops import DRAWS
from clfuzz.search.drafts import Drafts
from clfuzz.search.parents import Parents
from clfuzz.search.source import Source
from clfuzz.search.sources.compiles import (
    GeneratedKernels,
    ImageKernels,
    NewShapes,
    OwnPrograms,
    PipeKernels,
    Rebuilds,
)
from clfuzz.search.sources.fresh import Fresh, Middling
from clfuzz.search.sources.large import LargeBuffers, MemoryPressure
from clfuzz.search.sources.leaks import LeakChecks
from clfuzz.search.sources.mutants import CloseLooks, LastOperations, Mutants, Walks
from clfuzz.search.sources.peaks import Peaks
from clfuzz.search.sources.random_kernels import RandomKernels
from clfuzz.search.sources.scenes import Scenes
from clfuzz.search.sources.seasons import Seasons, ShortSeasons
from clfuzz.search.sources.starts import ColdStarts, OtherContexts
from clfuzz.triage.sighting import SlowSort

QUICK_FAMILIES = frozenset(each.family for each in DRAWS if not each.compiles_anew)
_LIBRARY_FAMILIES = frozenset({"kernels", "geometry", "usm"})
_SLOW_FAMILIES = frozenset(
    {"structs", "compiler", "programs", "pipes", "large", "leaks", "pressure", "threads", "devices"}
)


def has_slow_work(families: frozenset[str], *, kernels: bool) -> bool:
    return bool(families & _SLOW_FAMILIES) or (kernels and "images" in families)


def quick_sources(drafts: Drafts, parents: Parents | None, *, aimed: bool = False) -> list[Source]:
    """Without `parents`, the search is blind. An `aimed` one tries programs cut down, so it takes no settings."""
    sources: list[Source] = [Fresh(drafts), Middling(drafts), Scenes(drafts)]
    if parents is None:
        growth = 1 + (Mutants.share + Walks.share + LastOperations.share) / sum(s.share for s in sources)
        for source in sources:
            source.share *= growth
    else:
        sources += (kind(drafts, parents) for kind in (Mutants, Walks, LastOperations, CloseLooks))
    if "large" in drafts.families:
        sources.append(Peaks(drafts))
    if drafts.families & _LIBRARY_FAMILIES:
        sources += (Rebuilds(drafts), NewShapes(drafts))
    if "devices" in drafts.families and not aimed:
        sources.append(ShortSeasons(drafts))
    return sources


def slow_sources(
    drafts: Drafts, waiting: Callable[[SlowSort], int], is_triage_behind: Callable[[], bool]
) -> list[Source]:
    """A source rests while its sightings await triage: it would only find their bug again.

    Random kernels are the dearest to run and to triage, so they also wait for all other sightings.
    """
    by_family: dict[str, Callable[[], Source]] = {
        "large": lambda: LargeBuffers(drafts, lambda: waiting("large") > 0),
        "structs": lambda: GeneratedKernels(drafts, lambda: waiting("generated") > 7),
        "compiler": lambda: RandomKernels(drafts, lambda: waiting("random") > 11 or is_triage_behind()),
        "programs": lambda: OwnPrograms(drafts),
        "pipes": lambda: PipeKernels(drafts),
        "leaks": lambda: LeakChecks(drafts, lambda: waiting("leak") > 0),
        "pressure": lambda: MemoryPressure(drafts),
    }
    if drafts.limits.has_compiler:
        by_family["images"] = lambda: ImageKernels(drafts)
    sources = [make() for family, make in by_family.items() if family in drafts.families]
    if "threads" in drafts.families:
        sources.append(ColdStarts(drafts))
    if "devices" in drafts.families:
        sources += (Seasons(drafts), *[OtherContexts(drafts)] * ("kernels" in drafts.families))
    return sources
