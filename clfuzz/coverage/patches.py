"""The lines that a patch changes, and the source files that its paths mean."""

from collections.abc import Collection
from pathlib import Path, PurePath

from msgspec import Struct
from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet


class BadPatch(Exception):
    pass


class Change(Struct, frozen=True):
    """What a patch does to one file, in the numbers of the new file's lines."""

    path: str
    added: tuple[int, ...]
    after_removals: tuple[int, ...]  # what now stands where lines were taken out and none put in


def read_patch(file: Path) -> list[Change]:
    """A unified diff. An empty file is one that changes nothing."""
    try:
        content = file.read_bytes().decode(errors="surrogateescape")
        patch = PatchSet(content)
    except OSError as error:
        raise BadPatch(f"{file}: {error.strerror}") from None
    except UnidiffParseError as error:
        raise BadPatch(f"{file} is a damaged patch: {str(error).strip()}") from None
    if content.strip() and not patch:
        raise BadPatch(f"{file} is no unified diff, as `git diff --no-color` or `diff -u` makes")
    changes = [_change(each) for each in patch if not each.is_removed_file]
    paths = [change.path for change in changes]
    if twice := next((path for path in paths if paths.count(path) > 1), None):
        raise BadPatch(
            f"{file} changes {twice} several times; give one diff for the whole series, as `git diff BASE`"
        )
    return changes


def _change(patched: PatchedFile) -> Change:
    added, after_removals = [], []
    for hunk in patched:
        has_removed = False
        for line in hunk:
            if line.is_added and line.target_line_no:
                added.append(line.target_line_no)
            elif has_removed and line.target_line_no:
                after_removals.append(line.target_line_no)
            has_removed = line.is_removed
        if has_removed:  # it was made without lines of context, or ends the file
            after_removals.append(hunk.target_start + max(hunk.target_length, 1))
    return Change(patched.target_file.strip('"').removeprefix("b/"), tuple(added), tuple(after_removals))


def files_named(name: str, paths: Collection[str]) -> list[str]:
    """Those whose path ends in `name`."""
    parts = PurePath(name).parts
    return [path for path in paths if parts and PurePath(path).parts[-len(parts) :] == parts]


def files_changed(change: Change, paths: Collection[str]) -> list[str]:
    """The first part of a patch's path may be the name of its author's copy, as `patch -p1` takes it."""
    _, *rest = PurePath(change.path).parts
    shorter = files_named("/".join(rest), paths)
    return files_named(change.path, paths) or (
        shorter if len(shorter) == 1 and _may_be_a_copy(rest, shorter[0]) else []
    )


def _may_be_a_copy(rest: list[str], path: str) -> bool:
    """It is not tests/main.c that was compiled as src/main.c: what is left of the path must start at the root."""
    root = Path(path).parents[len(rest) - 1]
    return len(rest) > 1 or not any((up / ".git").exists() for up in root.parents)
