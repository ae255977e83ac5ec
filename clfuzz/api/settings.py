"""The documented settings of known drivers. A program can name only these, so a finding stays data."""

from collections.abc import Callable, Iterable

from msgspec import structs

from clfuzz.api.limits import Limits

Change = Callable[[Limits], Limits]
DEVICE_LIST = "POCL_DEVICES"
# For a cold start. To sort platforms, a loader asks for their devices, which starts the driver.
UNSORTED_PLATFORMS = "OCL_ICD_PLATFORM_SORT=none"


def _nothing(limits: Limits) -> Limits:
    return limits


def _other_units(limits: Limits) -> Limits:
    return structs.replace(limits, max_parts=0)


def _two_devices(limits: Limits) -> Limits:
    return structs.replace(limits, devices=2)


def _one_thread(limits: Limits) -> Limits:
    """PoCL's basic device runs a command in the thread that submits it."""
    return structs.replace(limits, max_parts=0, flush_blocks=True, waits_block=True)


def _timed(limits: Limits) -> Limits:
    """PoCL's log has the time that each command took, so it turns profiling on by design."""
    return structs.replace(limits, profiles_always=True)


def _other_vectors(limits: Limits) -> Limits:
    """A sub-group is as wide as a vector, and a kernel that requires a size would contradict the setting."""
    features = tuple(each for each in limits.c_features if each != "subgroups")
    return structs.replace(limits, sub_group_sizes=(), c_features=features)


# By a part of the platform's name. Each holds for a CPU device, and has what it changes of that one's limits.
_TABLE: dict[str, dict[str, Change]] = {
    "Portable Computing Language": {
        f"{DEVICE_LIST}=pthread pthread": _two_devices,
        f"{DEVICE_LIST}=basic": _one_thread,
        "POCL_WORK_GROUP_METHOD=cbs": _nothing,
        "POCL_WORK_GROUP_METHOD=loops": _nothing,
        "POCL_WORK_GROUP_SPECIALIZATION=0": _nothing,
        "POCL_CPU_MAX_CU_COUNT=5": _other_units,
        "POCL_VECTORIZER_FORCE_VECTOR_WIDTH=16": _nothing,
        "POCL_PREGION_VALUE_REMAT=0": _nothing,
        "POCL_DEBUG=all": _timed,  # its messages read objects that other threads may be freeing
    },
    "Intel(R) OpenCL": {
        "CL_CONFIG_CPU_VECTORIZER_MODE=1": _other_vectors,
        "CL_CONFIG_CPU_VECTORIZER_MODE=4": _other_vectors,
        "CL_CONFIG_CPU_RT_LOOP_UNROLL_FACTOR=3": _nothing,
        "CL_CONFIG_CPU_TARGET_ARCH=corei7": _other_vectors,
    },
}
SETTINGS = {setting: change for settings in _TABLE.values() for setting, change in settings.items()}
# What a driver compiles under these is what it compiles without them.
KEEP_KERNELS = frozenset({f"{DEVICE_LIST}=pthread pthread", "POCL_DEBUG=all"})


def variable_of(setting: str) -> str:
    return setting.partition("=")[0]


def variables_of(platform: str) -> list[str]:
    known = (settings for name, settings in _TABLE.items() if name in platform)
    return sorted({variable_of(setting) for settings in known for setting in settings})


def limits_with(settings: Iterable[str], limits: Limits) -> Limits:
    for setting in settings:
        limits = SETTINGS[setting](limits)
    return limits
