"""The table of rules is checked against real drivers, and each rule's reproducer against a C compiler."""

from contextlib import ExitStack, suppress

import pytest
from msgspec import structs
from test_c_reproducer import assert_clean, source_of

from clfuzz.api import constants as cl
from clfuzz.api.extensions import COMMAND_BUFFER
from clfuzz.api.limits import Limits, formats_key
from clfuzz.api.steps import Call
from clfuzz.model.errors import Rejected, Unsupported
from clfuzz.ops.invalid import RULES
from clfuzz.ops.invalid.props import PLAIN_FORMAT
from clfuzz.program.simulate import simulate
from clfuzz.program.text import parse
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.targets import probes

_ACCESS = ("HOST_NO_ACCESS", "READ_ONLY")
SETTINGS = (
    "x = buffer size=512 data=1",
    *(f"x = buffer size=512 flags={flags} data=1" for flags in _ACCESS),
    "a = buffer size=512 data=1; x = sub_buffer a origin=0 size=256",
    "x = image size=4,4 data=1",
    "x = image size=4,4 flags=HOST_NO_ACCESS data=1",
    "x = image size=4,4,2 type=IMAGE3D data=1",
    "x = sampler",
    "x = svm size=512 alignment=8",
    "x = usm size=512",
    "marker event=x",
    "x = kernel add",
    "a = buffer size=64 data=1; x = kernel add; set_args x a,1",
)
# No driver here gives the code. Each was read against the specification's list of errors for its function.
BROKEN_BY_ALL = {
    "sub_wraps",
    "write_image_wraps",
    "fill_image_wraps",
    "recorded_fill_image_wraps",
    "svm_map_flags",
}
DEVICE = Limits(
    version=30, svm_coarse=True, non_uniform_groups=True, runs_native=True, has_linker=True,
    image_formats={formats_key(cl.IMAGE2D, cl.READ_WRITE): (PLAIN_FORMAT,)},
    extensions={COMMAND_BUFFER.name: (0, 9, 8)}, compute_units=4, max_parts=4, partitions=(cl.EQUALLY,),
)  # fmt: skip
BUFFER = "x = buffer size=512 data=1"


def ops_of(program):
    return parse(f"clfuzz 1; {program}".replace(";", "\n")).ops


def case_for(rule, limits):
    for setting in SETTINGS:
        with suppress(Rejected):
            return simulate(ops_of(f"{setting}; invalid {rule} x"), limits)
    return None


def case_in_some_version(rule, limits):
    """A driver may keep a rule of a version that it does not claim."""
    cases = (case_for(rule, structs.replace(limits, version=each)) for each in (limits.version, 31, 22))
    return next(filter(None, cases), None)


def refused_call(script):
    return next((at, step) for at, step in enumerate(script.steps) if isinstance(step, Call) and step.expect)


@pytest.mark.parametrize(
    ("rule", "unbound", "bound"),
    [
        *(
            (rule, {"version": 22}, {})
            for rule in RULES
            if rule.endswith(("_origin", "_no_region")) and rule != "sub_no_region"
        ),
        ("create_huge", {"version": 22}, {}),
        ("read_image_slice_pitch", {"version": 22}, {}),
        ("rect_slice_not_rows", {}, {"version": 31}),
        ("svm_migrate_flags", {}, {"version": 31}),
        ("launch_no_dimension", {"version": 31}, {}),
        *(
            (name, {}, {"version": 22})
            for name, rule in RULES.items()
            if rule.code == "INVALID_IMAGE_DESCRIPTOR"
        ),
        ("finalize_twice", {"extensions": {COMMAND_BUFFER.name: (0, 9, 0)}}, {}),
        ("sub_misaligned", {"base_align": 1}, {}),
        ("launch_uneven", {"max_group_sizes": (1, 1, 1)}, {}),
    ],
)
def test_a_rule_is_broken_only_on_a_device_that_must_give_its_code(rule, unbound, bound):
    assert not case_for(rule, structs.replace(DEVICE, **unbound))
    assert case_for(rule, structs.replace(DEVICE, **bound))


@pytest.mark.parametrize(
    ("setting", "rule"),
    [
        (f"{BUFFER}; p = program add via=binary; k = kernel_of p; set_args k x,1", "launch_uneven k"),
        ('k = kernel source="kernel __attribute__((reqd_work_group_size(4, 1, 1))) void f(int a) {}"',
         "launch_unset k"),
        (f"d = partition units=1 equally=yes; c = context partition=d; {BUFFER}", "partition_no_room x"),
    ],
)  # fmt: skip
def test_a_call_that_may_succeed_or_break_a_second_rule_is_not_made(setting, rule):
    ops = ops_of(f"{setting}; invalid {rule}")
    simulate(ops[:-1], DEVICE)
    with pytest.raises(Unsupported):
        simulate(ops, DEVICE)


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("sub_empty", "INVALID_VALUE"),
        ("sub_misaligned", "INVALID_VALUE"),
        ("read_image_too_high", "INVALID_MIP_LEVEL"),
        ("write_image_too_deep", "INVALID_MIP_LEVEL"),
        ("image_huge", "INVALID_IMAGE_DESCRIPTOR"),
        ("image_unknown_order", "IMAGE_FORMAT_NOT_SUPPORTED"),
        ("copy_image_from_buffer", "IMAGE_FORMAT_MISMATCH"),
        ("recorded_copy_image_to_buffer", "IMAGE_FORMAT_MISMATCH"),
        ("partition_no_room", "DEVICE_PARTITION_FAILED"),
        ("binary_empty", "INVALID_BINARY"),
        ("kernel_of_unbuilt", "INVALID_KERNEL_NAME"),
        ("svm_argument_index", "INVALID_ARG_VALUE"),
    ],
)
def test_the_code_of_a_second_reading_is_no_fault(rule, code):
    script = case_for(rule, DEVICE).script
    assert script.excused[refused_call(script)[0]] == cl.ERROR[code]


@pytest.mark.parametrize(("rule", "at"), [("rect_slice_pitch", 6), ("rect_host_slice_pitch", 8)])
def test_a_short_slice_pitch_is_no_multiple_of_the_row_pitch_either(rule, at):
    _, call = refused_call(case_for(rule, DEVICE).script)
    row, slice_ = call.args[at : at + 2]
    assert slice_ < row * call.args[5][1]
    assert slice_ % row


def test_an_unknown_queue_property_is_no_vendors():
    _, call = refused_call(case_for("queue_properties", DEVICE).script)
    assert 1 << 4 <= call.args[2] <= 1 << 28  # the bits that the registry calls unused


@pytest.fixture(scope="module")
def runners(driver):
    targets = [driver(name) for name in ("pocl-7.1", "intel", "rusticl")]
    with ExitStack() as stack:
        started = [stack.enter_context(Runner(target, Options())) for target in targets]
        yield [(runner, probes.profile(runner).limits) for runner in started]


def test_a_real_driver_gives_the_code_of_each_rule(runners):
    def is_kept(rule):
        cases = [(runner, case) for runner, limits in runners if (case := case_in_some_version(rule, limits))]
        assert cases, f"no program can break {rule}"
        return any(runner.run(case).passed for runner, case in cases)

    assert {rule for rule in RULES if not is_kept(rule)} == BROKEN_BY_ALL


@pytest.mark.parametrize("faithful", [False, True])
def test_the_reproducer_of_each_function_compiles_cleanly(runners, faithful):
    by_function = {}
    for name, rule in RULES.items():
        by_function.setdefault((rule.function, bool(rule.recorded)), []).append(name)
    for names in by_function.values():
        ops, limits = [], next(limits for _, limits in runners if case_for(names[0], limits))
        for index, case in enumerate(filter(None, (case_for(name, limits) for name in names))):
            ops += [op.renamed({name: f"{name}{index}" for name in "ax"}) for op in case.ops]
        assert_clean(source_of(simulate(ops, limits), faithful=faithful))
