"""The confirmed bugs of a driver, to be replayed on another build of it."""

from collections.abc import Iterator
from pathlib import Path

from clfuzz import files
from clfuzz.findings.store import Store, StoreError, read_finding
from clfuzz.runner.runner import list_devices
from clfuzz.runner.target import Target
from clfuzz.targets import discovery


def confirmed_bugs(store: Store, target: Target) -> Iterator[tuple[Path, Target]]:
    """The folder of each that was seen on the target's platform, and the target with the settings that it needs."""
    platform, shipped = list_devices(target)[0].platform, files.bundled("crashes/confirmed")
    folders = {
        path.name: path for shelf in (shipped, store.root / "confirmed") for path in shelf.glob("[!.]*/")
    }
    for name, folder in sorted(folders.items()):
        try:
            drivers = read_finding(folder).drivers.values()
        except StoreError:
            yield folder, target  # so that a damaged suite does not pass
            continue
        if any(seen.platform.partition(",")[0] == platform for seen in drivers):
            yield folder, with_settings_of(shipped / name, target)


def with_settings_of(folder: Path, target: Target) -> Target:
    """Only a finding that came with clfuzz may set variables, and the user's own go first."""
    settings = read_finding(folder).home.settings if folder.is_dir() else []
    pairs = [(key, value) for key, _, value in (setting.partition("=") for setting in settings)]
    return discovery.with_env(target, [*pairs, *target.env])
