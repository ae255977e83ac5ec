"""What a campaign is asked to do, and where it keeps things."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from clfuzz.coverage.goals import Aim
from clfuzz.files import slug
from clfuzz.ops import FAMILIES, FLAGGED, NEED_COMPILER, OPERATIONS, usable_families
from clfuzz.runner.target import Options, Target
from clfuzz.targets.probes import ProbedTarget

Coverage = Literal["driver", "model", "off"]


class CampaignError(Exception):
    """The campaign cannot start, or cannot go on."""


class Settings(Struct, frozen=True, kw_only=True):
    out: str
    targets: tuple[Target, ...]
    options: Options = Options()
    seconds: float | None = None
    jobs: int | None = None  # for each target
    seed: int | None = None
    use_seeds: bool = True
    coverage: Coverage = "driver"
    families: frozenset[str] = frozenset(FAMILIES) - FLAGGED
    skipped: frozenset[str] = frozenset()  # families and operations
    around: str | None = None
    near: tuple[str, ...] = ()  # programs from traces, as text
    focus: Aim = Aim()
    stop_after: int | None = None
    fail_on_new: bool = False
    journal: bool = False
    cautious: bool = False

    @property
    def folder(self) -> "Folder":
        return Folder(Path(self.out))

    def families_on(self, probed: ProbedTarget) -> frozenset[str]:
        return self.families & usable_families(probed.limits)


def choose_families(
    only: list[str], skip: list[str], requested: set[str]
) -> tuple[frozenset[str], frozenset[str]]:
    """The families to draw from, and all that is skipped. `requested` are those whose flag was given."""
    for word in only:
        if word not in FAMILIES:
            raise ValueError(f"--only takes families, and {word!r} is none: {', '.join(FAMILIES)}")
        if word in FLAGGED and word not in requested:
            raise ValueError(f"the family {word} also needs {FAMILIES[word].flag}")
    for word in skip:
        if word not in FAMILIES and word not in OPERATIONS:
            raise ValueError(
                f"--skip takes operations and families, and {word!r} is neither: {', '.join(FAMILIES)}"
            )
    skipped = frozenset(skip) | (NEED_COMPILER if "kernels" in skip else frozenset())
    families = (frozenset(only or set(FAMILIES) - FLAGGED) | requested) - skipped
    if not families or not skipped.isdisjoint({"buffer", "read"}):
        raise ValueError("--only and --skip leave nothing to run")
    return families, skipped


class Folder:
    """The layout of --out. docs/formats.md describes it."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self.corpus = out / "corpus"
        self.campaign = self.corpus / "campaign"
        self.lock = self.campaign / "lock"
        self.status = self.campaign / "status.json"
        self.timeline = self.campaign / "timeline.jsonl"
        self.log = self.campaign / "log.jsonl"
        self.caches = self.campaign / "caches"
        self.in_flight = self.campaign / "in-flight"

    def of_target(self, label: str) -> Path:
        return self.corpus / "targets" / slug(label)

    def lent_cache(self, target_key: str) -> Path:
        """That of a target's first job, from which triage borrows."""
        return self.caches / f"job-{target_key}"

    def target_folders(self) -> list[Path]:
        return sorted(path for path in self.corpus.glob("targets/*") if path.is_dir())
