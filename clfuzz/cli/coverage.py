"""The command that gives a driver's coverage by line."""

import os
from pathlib import Path
from typing import Annotated

import typer

from clfuzz.campaign.settings import Folder
from clfuzz.cli import options as o
from clfuzz.cli.options import say
from clfuzz.commands.coverage import Coverage, measure
from clfuzz.coverage.lines import as_ranges
from clfuzz.coverage.patches import read_patch
from clfuzz.coverage.source_lines import short_path
from clfuzz.files import naming
from clfuzz.reports import lcov


def coverage(
    lcov_file: Annotated[
        Path | None, typer.Option("--lcov", metavar="FILE", help="Write LCOV, for genhtml.")
    ] = None,
    diff: Annotated[
        Path | None, typer.Option(metavar="PATCH", help="Only the lines that this patch adds.")
    ] = None,
    as_json: o.Json = False,
    out: o.ExistingOut = o.HERE,
) -> None:
    """The lines of the driver's source that this folder's campaigns have run. The driver needs -g."""
    found = measure(Folder(out), None if diff is None else read_patch(diff), o.warn)
    if lcov_file:
        _write_lcov(found, lcov_file)
    if as_json:
        o.say_json(found)
    else:
        _say_coverage(found, of_patch=diff is not None)


def _write_lcov(found: Coverage, path: Path) -> None:
    # genhtml stops at a file that it cannot read. If there is none at all, they are on another machine.
    files = [file for file in found.files if os.path.exists(file.path)] or found.files
    if missing := len(found.files) - len(files):
        o.warn(f"{missing} source files are not on this machine, and are left out of {path}")
    path.parent.mkdir(parents=True, exist_ok=True)
    with naming(path):
        path.write_bytes(lcov.tracefile(files))  # in place: it may be a pipe


def _say_coverage(found: Coverage, *, of_patch: bool) -> None:
    rows = [
        (
            short_path(file.path),
            f"{len(file.reached)} of {file.total}",
            f"{len(file.reached) / file.total:.0%}",
            as_ranges(file.unreached, file.reached) if of_patch else "",
        )
        for file in found.files
    ]
    if rows:
        o.say_table([("FILE", "LINES RUN", "", "NOT RUN" * of_patch), *rows])
    for path in found.files_without_code:
        say(f"{path}: the patch adds no line here that is code in this build")
    share = f" ({found.lines_reached / found.lines_total:.1%})" if found.lines_total else ""
    say(f"{found.lines_reached:,} of {found.lines_total:,} lines{' of the patch' * of_patch} ran{share}")
