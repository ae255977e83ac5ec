"""Programs for which clfuzz once blamed a driver wrongly. The model must refuse each of them."""

from pathlib import Path
from unittest.mock import Mock

import pytest
from fakes import ops_of

from clfuzz.api import constants as cl
from clfuzz.api.limits import Limits
from clfuzz.api.steps import function_of
from clfuzz.model.errors import Rejected
from clfuzz.ops.programs import Kernel
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.runner.judgement import StopContext, judge_code
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options

PROGRAMS = sorted(Path(__file__).with_name("false_reports").glob("*.clp"))


@pytest.fixture(scope="module")
def limits(driver):
    with Runner(driver("intel"), Options()) as runner:
        return runner.limits()


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_the_model_refuses_its_last_operation(path, limits):
    ops = text.load(path).ops
    with pytest.raises(Rejected) as refusal:
        simulate(ops, limits)
    assert refusal.value.operation == len(ops) - 1


@pytest.mark.parametrize("asking", ["query q QUEUE_PROPERTIES", "invalid not_profiled e"])
def test_a_driver_that_is_told_to_log_may_profile_every_queue(asking):
    limits, lines = Limits(variables=("POCL_DEBUG",)), f"marker event=e; finish; {asking}"
    assert simulate(ops_of(lines), limits)
    with pytest.raises(Rejected):
        simulate(ops_of(f'setting "POCL_DEBUG=all"; {lines}'), limits)


def test_a_copy_to_past_the_end_of_its_own_image_may_be_refused_as_an_overlap(limits):
    script = simulate(
        ops_of("i = image size=1,1,2 type=IMAGE3D; invalid copy_image_past_end i"), limits
    ).script
    assert list(script.excused.values()) == [cl.ERROR["MEM_COPY_OVERLAP"]]


@pytest.mark.parametrize("variable", ["", "global uint kept;"])
@pytest.mark.parametrize("size", [0, 32])
def test_a_build_may_be_refused_only_for_a_required_size_of_sub_group(limits, variable, size):
    attribute = f"__attribute__((intel_reqd_sub_group_size({size})))" * bool(size)
    code = f"{variable} {attribute} kernel void test(global uint *out) {{ out[0u] = 1u; }}"
    case = simulate([Kernel("k", code=code, options="-cl-std=CL2.0")], limits)
    step = list(map(function_of, case.script.steps)).index("clBuildProgram")
    stop = StopContext(case, step, 0, "", "")
    outcome = judge_code(stop, Mock(detail="", excuse=""), cl.ERROR["BUILD_PROGRAM_FAILURE"])
    assert (bool(outcome.inconclusive), bool(outcome.failure)) == (bool(size), not size)
