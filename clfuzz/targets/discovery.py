"""Finding the drivers on this machine, and turning what a user typed into a target."""

import importlib.util
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import filelock
import msgspec
from msgspec import Struct, structs

from clfuzz import files, stored
from clfuzz.runner.libraries import find_library
from clfuzz.runner.runner import list_devices
from clfuzz.runner.target import Target, TargetError

EMBEDDED = "pocl-3.0"
_VENDORS = Path("/etc/OpenCL/vendors")
_LOADER_VARIABLES = ("OCL_ICD_VENDORS", "OCL_ICD_FILENAMES")
_WITHOUT_ICD_FILE = (
    "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
    "liboclgrind-rt-icd.so",
    "libnvidia-opencl.so.1",
)
_NAMES = {
    "libRusticl": "rusticl", "libMesaOpenCL": "clover", "liboclgrind": "oclgrind", "libintelocl": "intel",
    "libigdrcl": "intel-gpu", "libnvidia": "nvidia", "libamdocl": "amd", "libpocl-": EMBEDDED,
}  # fmt: skip
_POCL_RELEASES = {
    9: "3.0",
    10: "3.1",
    11: "4.0",
    12: "5.0",
    13: "6.0",
    14: "7.0",
    15: "7.1",
}  # by library version


class BadTarget(TargetError):
    """What the user typed names no driver or device, as against one that is there and does not work."""


def _target(library: Path, name: str | None = None) -> Target:
    real = library.resolve()
    if release := re.fullmatch(r"libpocl\.so\.2\.(\d+)\.\d+", real.name):
        name = name or f"pocl-{_POCL_RELEASES.get(int(release[1]), 'dev')}"
    name = name or next((short for stem, short in _NAMES.items() if real.name.startswith(stem)), None)
    needs = {}
    if real.name.startswith("libRusticl") and "RUSTICL_ENABLE" not in os.environ:
        needs["RUSTICL_ENABLE"] = "llvmpipe"
    if real.name.startswith("libpocl.") and (real.parent / "../../CMakeCache.txt").exists():
        needs["POCL_BUILDING"] = "1"  # or it looks for its devices and headers where it would be installed
    name = name or re.sub(r"^lib|\.so.*", "", library.name)
    return Target(re.sub(r"[^\w.-]", "_", name), str(library), needs=tuple(needs.items()))


def _library_in(icd_file: Path) -> Path | None:
    """The library that an .icd file names; or, where that path is stale, one of its name near the file."""
    try:
        named = icd_file.read_text(errors="replace").strip().partition("\n")[0].strip()
    except OSError:
        return None
    base = os.path.basename(named)
    nearby = (icd_file.parent / base, icd_file.parent / "../../../lib" / base)
    return find_library(named) or next((path.resolve() for path in nearby if path.is_file()), None)


def _named_by_variables() -> Iterator[Path | None]:
    """Those that the loaders' variables name: folders of .icd files, such files, or libraries."""
    for entry in filter(None, ":".join(os.environ.get(name, "") for name in _LOADER_VARIABLES).split(":")):
        if os.path.isdir(entry):
            yield from map(_library_in, sorted(Path(entry).glob("*.icd")))
        else:
            yield _library_in(_VENDORS / entry) if entry.endswith(".icd") else find_library(entry)


def of_the_loader() -> list[Path]:
    """The drivers that a loader finds here."""
    listed = () if os.environ.get("OCL_ICD_VENDORS") else map(_library_in, sorted(_VENDORS.glob("*.icd")))
    return list(filter(None, (*_named_by_variables(), *listed)))


def _candidates() -> Iterator[Target]:
    spec = importlib.util.find_spec("pyopencl")
    for folder in (spec and spec.submodule_search_locations) or ():
        yield from map(_target, sorted(Path(folder, ".libs").glob("libpocl*.so")))
    for prefix in sorted((files.data_folder() / "drivers").glob("*")):
        for library in map(_library_in, sorted(prefix.glob("etc/OpenCL/vendors/*.icd"))):
            if library and library.resolve().is_relative_to(prefix.resolve()):
                yield _target(library, prefix.name)
    system = [*map(_library_in, sorted(_VENDORS.glob("*.icd"))), *map(find_library, _WITHOUT_ICD_FILE)]
    yield from (_target(library) for library in (*system, *_named_by_variables()) if library)


def installed() -> list[Target]:
    """The embedded PoCL, those of `make drivers`, and the system's. No driver is loaded."""
    found: dict[str, Target] = {}
    seen: set[Path] = set()
    for target in _candidates():
        if (real := Path(target.library).resolve()) not in seen:
            seen.add(real)
            name = next(
                n for n in (target.driver, *(f"{target.driver}-{i}" for i in range(2, 99))) if n not in found
            )
            found[name] = structs.replace(target, driver=name)
    return list(found.values())


class _Registry(Struct):
    """Targets that the user has named, and those that they have used. Nothing else ever gets in here."""

    version: int = 1
    saved: dict[str, Target] = {}
    used: dict[str, Target] = {}


def _registry_file() -> Path:
    return files.data_folder() / "targets.json"


def _registry() -> _Registry:
    try:
        return stored.load(_registry_file(), _Registry, _Registry().version, "version")
    except FileNotFoundError:
        return _Registry()
    except stored.Unreadable as problem:
        raise TargetError(f"{problem}; mend or move it") from None


def _update_registry(section: str, key: str, target: Target) -> None:
    _registry_file().parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(_registry_file().with_suffix(".lock")):
        registry = _registry()
        getattr(registry, section)[key] = target
        files.write_atomically(_registry_file(), msgspec.json.format(msgspec.json.encode(registry)))


def saved() -> dict[str, Target]:
    return _registry().saved


def save(name: str, target: Target) -> None:
    if not re.fullmatch(r"[A-Za-z][\w.-]{0,63}", name) or any(name == known.driver for known in installed()):
        raise BadTarget(f"{name!r} is taken by an installed driver, or is not a name like my-build")
    _update_registry("saved", name, target)


def remember(target: Target) -> None:
    """So that a finding made on this target replays without the flags that chose it."""
    with suppress(OSError):  # a home folder that cannot be written only costs the user those flags
        if _registry().used.get(target.key) != target:
            _update_registry("used", target.key, target)


def recall(key: str, label: str) -> Target | None:
    """The target of a finding, if this machine knows it. The finding only chooses among known ones."""
    registry = _registry()
    known = [*installed(), *registry.saved.values(), *reversed(registry.used.values())]
    present = [target for target in known if Path(target.library).exists()]
    return next((t for t in present if t.key == key), None) or next(
        (t for t in present if t.label == label), None
    )


def _from_icd(icd: str) -> Target:
    try:
        path = Path(icd).absolute() if Path(icd).is_file() else find_library(icd)
    except OSError as error:
        raise BadTarget(f"--icd {icd}: {error.strerror}") from None
    library = _library_in(path) if path and path.suffix == ".icd" else path
    if library is None:
        what = "names a library that does not exist" if path else "is no library or .icd file"
        raise BadTarget(f"--icd {icd} {what}")
    same = [target for target in installed() if Path(target.library).resolve() == library.resolve()]
    return same[0] if same else _target(library)


def with_env(target: Target, env: Sequence[tuple[str, str]]) -> Target:
    return structs.replace(target, env=tuple(sorted({**dict(target.env), **dict(env)}.items())))


def devices_of(targets: Sequence[Target]) -> Iterator[tuple[Target, str]]:
    """Each device of each driver that loads, with the words by which it can be chosen."""
    for target in targets:
        with suppress(TargetError):
            for index, device in enumerate(list_devices(target)):
                yield (
                    structs.replace(target, device=index),
                    f"{device.name} {device.uuid} {device.pci}".lower(),
                )


def _has_its_device(target: Target) -> bool:
    return any(device == target for device, _ in devices_of([target]))


def _search(targets: Sequence[Target], wanted: str, named: Sequence[Target] = ()) -> Target:
    """An index counts as `clfuzz devices` does: the devices of `targets`, then the `named` that work."""
    index = int(wanted) if re.fullmatch(r"[0-9]{1,4}", wanted) else None
    # Starting a driver takes a second, so none is started that the answer does not depend on.
    devices = list(islice(devices_of(targets), None if index is None else index + 1))
    if not devices and len(targets) == 1:
        list_devices(targets[0])  # to say why
    if index is not None:
        listed = [target for target, _ in devices]
        if index >= len(listed):
            listed += [target for target in named if _has_its_device(target)]
        matches = listed[index : index + 1]
    else:
        matches = [target for target, words in devices if wanted.lower() in words]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise BadTarget(f"--device {wanted} fits several: {', '.join(target.label for target in matches)}")
    names = ", ".join(target.label for target, _ in devices) or "none"
    raise BadTarget(f"no device fits --device {wanted}; there are: {names} (see `clfuzz devices`)")


def resolve(icd: str | None, device: str | None, env: Sequence[tuple[str, str]] = ()) -> Target:
    """With neither a driver nor a device, this is the embedded PoCL, and never somebody's display GPU."""
    if "" in (icd, device):  # as from an unset shell variable, which must not choose the embedded PoCL
        raise BadTarget(f"{'--icd' if icd == '' else '--device'} is empty")
    if icd:
        target = with_env(_from_icd(icd), env)
        return _search([target], device) if device else target
    known = {target.driver: target for target in installed()}
    if device is None:
        if EMBEDDED not in known:
            raise TargetError(
                "the embedded PoCL (the package pocl-binary-distribution, for Linux on x86-64) is not "
                "installed; choose one of `clfuzz devices` with --device, or a library with --icd"
            )
        return with_env(known[EMBEDDED], env)
    name, colon, index = device.partition(":")
    chosen = (known | saved()).get(name) or known.get(name.lower())
    if chosen and not colon:
        return with_env(chosen, env)
    if chosen and index.isdecimal():
        return _search([with_env(chosen, env)], index)
    named = [with_env(target, env) for target in saved().values()]
    return _search([with_env(target, env) for target in known.values()], device, named)
