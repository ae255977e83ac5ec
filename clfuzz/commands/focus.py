"""Checking what a campaign is to be aimed at, before it starts."""

from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path

from clfuzz.coverage import tracer
from clfuzz.coverage.blocks import Elf
from clfuzz.coverage.goals import Aim, find_goals, goal_of, is_source_file
from clfuzz.coverage.statements import find_statements
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options, Target, TargetError
from clfuzz.targets import probes


class BadFocus(Exception):
    pass


def checked(aim: Aim, targets: Sequence[Target], options: Options, warn: Callable[[str], None]) -> Aim:
    """Without the changes that are no code, such as those to documents. Raises BadFocus and TargetError."""
    if problem := tracer.unavailable():
        raise BadFocus(f"the search cannot be aimed: {problem}")
    libraries = {library for target in targets for library in _libraries_of(target, options)}
    found = {goal for library in libraries for goal in find_goals(aim, library)}
    missing = [name for name in aim.names if name not in found]
    if (aim.changes or any(map(is_source_file, missing))) and not any(_source_files(libraries)):
        raise BadFocus("to aim at a source file or a patch, build the driver with -g")
    if missing:
        raise BadFocus(_unknown(missing[0], libraries))
    kept = Aim(aim.names, tuple(change for change in aim.changes if goal_of(change) in found))
    for change in aim.changes:
        if change not in kept.changes:
            warn(f"{goal_of(change)} changes no code of this build")
    return kept


def _libraries_of(target: Target, options: Options) -> list[Path]:
    with Runner(target, options, traced=True) as runner:
        assert runner.breakpoints
        limits = runner.limits()
        if problem := runner.workers.untraced or runner.breakpoints.problem:
            raise TargetError(f"the search cannot be aimed: {problem}")
        if limits.has_compiler:  # which is often loaded late
            probes.trouble(runner, limits, build=True)
            runner.arm()
        return [module.path for module in runner.breakpoints.modules().values()]


def _source_files(libraries: Iterable[Path]) -> Iterable[str]:
    return (path for library in libraries for path in find_statements(library).files)


def _unknown(name: str, libraries: set[Path]) -> str:
    if is_source_file(name):
        what, known = "source file with code", {Path(path).name for path in _source_files(libraries)}
    else:
        elves = map(Elf, libraries)
        what, known = (
            "function",
            {e.name(i).decode(errors="replace") for e in elves for i in range(len(e.functions))},
        )
    close = get_close_matches(Path(name).name, known)
    hint = (
        f"did you mean {' or '.join(close)}?"
        if close
        else "a stripped library names few, so build it with -g"
    )
    return f"--focus: there is no {what} {name!r} in {', '.join(sorted(path.name for path in libraries))}; {hint}"
