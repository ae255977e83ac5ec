"""The table of rules is checked against real drivers, and each rule's reproducer against a C compiler."""

from contextlib import ExitStack, suppress

import pytest
from test_c_reproducer import assert_clean, source_of

from clfuzz.model.errors import Rejected
from clfuzz.ops.invalid import RULES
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


def case_for(rule, limits):
    for setting in SETTINGS:
        with suppress(Rejected):
            return simulate(parse(f"clfuzz 1; {setting}; invalid {rule} x".replace(";", "\n")).ops, limits)
    return None


@pytest.fixture(scope="module")
def runners(driver):
    targets = [driver(name) for name in ("pocl-7.1", "intel", "rusticl")]
    with ExitStack() as stack:
        started = [stack.enter_context(Runner(target, Options())) for target in targets]
        yield [(runner, probes.profile(runner).limits) for runner in started]


def test_a_real_driver_gives_the_code_of_each_rule(runners):
    def is_kept(rule):
        cases = [(runner, case) for runner, limits in runners if (case := case_for(rule, limits))]
        assert cases, f"no program can break {rule}"
        return any(runner.run(case).passed for runner, case in cases)

    assert {rule for rule in RULES if not is_kept(rule)} == BROKEN_BY_ALL


def test_the_reproducer_of_each_function_compiles_cleanly(runners):
    by_function = {}
    for name, rule in RULES.items():
        by_function.setdefault((rule.function, bool(rule.recorded)), []).append(name)
    for names in by_function.values():
        ops, limits = [], next(limits for _, limits in runners if case_for(names[0], limits))
        for index, case in enumerate(filter(None, (case_for(name, limits) for name in names))):
            ops += [op.renamed({name: f"{name}{index}" for name in "ax"}) for op in case.ops]
        assert_clean(source_of(simulate(ops, limits)))
