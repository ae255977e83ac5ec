"""Gathering what a folder holds for report.html."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from clfuzz import files
from clfuzz.campaign.settings import CampaignError, Folder
from clfuzz.campaign.status import Point, Status, read_status, read_timeline
from clfuzz.coverage.lines import as_ranges, line_coverage
from clfuzz.coverage.saved import ModuleCoverage, read_coverage
from clfuzz.coverage.source_lines import short_path
from clfuzz.coverage.symbols import function_coverage
from clfuzz.findings.record import Finding
from clfuzz.findings.store import Store
from clfuzz.program import text
from clfuzz.reports.html.coverage import Function, Module, SourceFile
from clfuzz.reports.html.exhibits import Exhibit
from clfuzz.reports.html.page import Campaign, Page, render
from clfuzz.search.corpus import Corpus

Warn = Callable[[str], None]
_MAX_FILE = 256 << 10
_RATE_STEPS = 120  # a night's rate is averaged over so many stretches, or it would be all noise


def write_report(folder: Folder, warn: Warn) -> Path:
    """What is damaged is left out, and named both on the page and through `warn`."""
    problems: list[str] = []

    def note(problem: str) -> None:
        warn(problem)
        problems.append(problem.replace(f"{folder.out}/", ""))  # the page is passed on; paths are private

    store = Store(folder.out, note)
    exhibits = [_exhibit(finding, store.root / finding.id, note) for finding in store.findings()]
    page = Page(
        _campaign(folder, note), exhibits, list(_modules(folder, note)), store.pending_count(), problems
    )
    path = folder.out / "report.html"
    try:
        files.write_atomically(path, render(page))
    except OSError as error:
        raise CampaignError(f"cannot write {path}: {error.strerror}") from None
    return path


def _campaign(folder: Folder, note: Warn) -> Campaign | None:
    status: Status | None = None
    points: list[Point] = []
    try:
        status, points = read_status(folder), read_timeline(folder)
    except (CampaignError, OSError) as error:
        note(str(error))
    if status is None:
        return None
    # The clock starts again when a damaged status is set aside.
    resets = [at for at, (a, b) in enumerate(pairwise(points), 1) if b.elapsed_s < a.elapsed_s / 2]
    points = sorted(points[max(resets, default=0) :], key=lambda point: point.elapsed_s)
    return Campaign(
        targets=status.targets, running=status.running, elapsed_s=status.elapsed_s, programs=status.programs,
        inconclusive=status.inconclusive, operations=status.operations, corpus=status.corpus,
        blocks_hit=status.blocks_hit, blocks_total=status.blocks_total, seconds=status.seconds,
        operation_counts=status.operation_counts,
        blocks=[(point.elapsed_s, point.blocks_hit) for point in points], rates=list(_rates(points)),
    )  # fmt: skip


def _rates(points: list[Point]) -> Iterator[tuple[float, float]]:
    if not points:
        return
    last, stretch = points[0], max(points[-1].elapsed_s / _RATE_STEPS, 1)
    for point in points:
        if (span := point.elapsed_s - last.elapsed_s) >= stretch:
            yield point.elapsed_s, max(point.programs - last.programs, 0) / span
            last = point


def _exhibit(finding: Finding, folder: Path, note: Warn) -> Exhibit:
    source = _read(folder / "program.clp", note)
    try:
        ops = text.parse(source, str(folder / "program.clp")).ops if source else ()
    except text.ProgramError as error:
        note(str(error))
        ops = ()
    return Exhibit(finding, ops, source, _read(folder / "repro.c", note), _read(folder / "stderr.txt", note))


def _read(path: Path, note: Warn) -> str:
    if path.is_symlink():  # in a folder from elsewhere, it could put any file of this machine on the page
        note(f"{path} is a link, and is not followed")
        return ""
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_FILE + 1)
    except OSError as error:
        note(f"{path} cannot be read: {error.strerror}")
        return ""
    cut = f"\n... cut short; see {path.name}" if len(content) > _MAX_FILE else ""
    return content[:_MAX_FILE].decode(errors="replace") + cut


def _modules(folder: Folder, note: Warn) -> Iterator[Module]:
    for target in folder.target_folders():
        corpus = Corpus(target, note)
        origin = corpus.origin()
        for module in read_coverage(corpus.coverage, note):
            functions = [Function(*row) for row in function_coverage(module)]
            label = origin.label if origin else target.name
            yield Module(
                label,
                module.name,
                module.digest,
                module.hit,
                module.total,
                functions,
                list(_source_files(module)),
            )


def _source_files(module: ModuleCoverage) -> Iterator[SourceFile]:
    with suppress(OSError, ImportError):  # finding blocks anew needs the disassembler
        for file in line_coverage([module]):
            unreached = as_ranges(file.unreached, file.reached)
            yield SourceFile(short_path(file.path), len(file.reached), file.total, unreached)
