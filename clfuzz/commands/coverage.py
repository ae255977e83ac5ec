"""Which lines of a driver, or of a patch to it, a folder's campaigns have run."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from clfuzz.campaign.settings import CampaignError, Folder
from clfuzz.coverage.lines import FileCoverage, is_present, line_coverage
from clfuzz.coverage.patches import Change, files_changed
from clfuzz.coverage.saved import read_coverage
from clfuzz.search.corpus import Corpus


class Library(Struct, frozen=True):
    name: str
    build: str


class Coverage(Struct, kw_only=True):
    format: int = 1
    lines_reached: int
    lines_total: int
    libraries: list[Library]
    files: list[FileCoverage]
    files_without_code: list[str]  # of a patch


def measure(folder: Folder, changes: Sequence[Change] | None, warn: Callable[[str], None]) -> Coverage:
    """With `changes`, only the lines that they add count. Raises CampaignError if there is nothing to go by."""
    saved = [
        each
        for target in folder.target_folders()
        for each in read_coverage(Corpus(target, warn).coverage, warn)
    ]
    if not saved:
        raise CampaignError(f"no campaign in {folder.out.absolute()} has recorded a driver's blocks")
    modules = list(filter(is_present, saved))
    for gone in sorted({each.path for each in saved} - {each.path for each in modules}):
        warn(f"{gone} has been rebuilt or removed since its campaign, and is left out")
    if not modules:
        raise CampaignError("no library is as its campaign left it; run `clfuzz fuzz` on the present build")
    files = line_coverage(modules)
    if not files:
        names = ", ".join(sorted({each.name for each in modules}))
        raise CampaignError(f"there is no debug information in {names}; build the driver with -g")
    without_code: list[str] = []
    if changes is not None:
        by_change = [(change, _added_by(change, files)) for change in changes]
        files = [file for _, added in by_change for file in added]
        without_code = [change.path for change, added in by_change if not added]
    return Coverage(
        lines_reached=sum(len(file.reached) for file in files),
        lines_total=sum(file.total for file in files),
        libraries=list(dict.fromkeys(Library(each.name, each.digest) for each in modules)),
        files=files,
        files_without_code=without_code,
    )


def _added_by(change: Change, files: Sequence[FileCoverage]) -> list[FileCoverage]:
    paths, added = files_changed(change, [file.path for file in files]), set(change.added)
    parts = (
        FileCoverage(
            file.path, sorted(added.intersection(file.reached)), sorted(added.intersection(file.unreached))
        )
        for file in files
        if file.path in paths
    )
    return [part for part in parts if part.total]
