"""Titles are sentences, and a confirmed bug is announced as known."""

import re
from pathlib import Path

import pytest
from fakes import EXTENSIONS, ops_of
from msgspec import structs
from test_properties import NEWEST

from clfuzz.findings.catalogue import known_as
from clfuzz.findings.failure import Failure
from clfuzz.findings.grouping import patterns_of, specimen_of
from clfuzz.findings.record import KnownAs
from clfuzz.findings.specimen import Specimen
from clfuzz.findings.store import read_finding
from clfuzz.findings.titles import title
from clfuzz.program import text
from clfuzz.program.repeat import body_of
from clfuzz.program.simulate import simulate

ROOT = Path(__file__).parent.parent
CONFIRMED = ROOT / "crashes/confirmed"


def confirmed(name):
    (folder,) = CONFIRMED.glob(f"*{name}")
    return read_finding(folder), text.load(folder / "program.clp").ops


def title_of(ops, failure, **options):
    return title(simulate(ops, structs.replace(NEWEST, **EXTENSIONS)), failure, **options)


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("3b70b5", "clEnqueueCopyBufferRect on a sub-buffer segfaults in pocl_create_command_full"),
        ("be4f1c", "clCreateImage of a 1D buffer image on a sub-buffer fails with CL_INVALID_MEM_OBJECT"),
        ("01616c", "clEnqueueFillImage on a CL_SNORM_INT8 image gives wrong data"),
        ("a980f8", "clEnqueueNDRangeKernel of a kernel (by-value struct, packed) gives wrong data"),
        (
            "714142",
            "The buffer's callback never runs after clEnqueueMapBuffer and clEnqueueUnmapMemObject, in a loop",
        ),
        ("f28173", "CL_MEM_ASSOCIATED_MEMOBJECT is wrong for a buffer on SVM"),
        ("bed93e", "A non-blocking clEnqueueWriteBuffer with a wait list hangs"),
        ("e4b54a", "clEnqueueSVMFree leaks memory"),
        (
            "a405df",
            "clEnqueueNDRangeKernel on a 1D buffer image segfaults in pocl_fill_dev_image_t"
            " when followed by clReleaseMemObject, in a loop",
        ),
    ],
)
def test_a_title_names_the_call_what_it_needs_and_what_goes_wrong(name, sentence):
    finding, ops = confirmed(name)
    assert title_of(ops, finding.failure) == sentence


def test_the_title_of_a_program_that_is_not_minimized_claims_only_the_call():
    finding, ops = confirmed("3b70b5")
    said = title_of(ops, finding.failure, minimized=False)
    assert said == "clEnqueueCopyBufferRect segfaults in pocl_create_command_full"


def test_a_title_says_that_the_context_is_on_a_sub_device():
    ops = text.parse("clfuzz 1\nd = partition\nx = context partition=d\ni = image size=1\nread_image i").ops
    said = title_of(ops, Failure(kind="crash", operation=3, signal="SIGSEGV"))
    assert said == "clEnqueueReadImage segfaults after clCreateContext on a sub-device"


def test_a_leak_s_title_names_the_reads_that_it_needs():
    ops = ops_of(
        "repeat 200 leaks=yes;i = image size=1;b = buffer size=4;image_from_buffer i b;read_image i;end"
    )
    said = title_of(ops, Failure(kind="leak", operation=5))
    assert said == "clEnqueueCopyBufferToImage leaks memory when followed by clEnqueueReadImage"


def test_a_thread_of_the_program_is_not_called_the_driver_s():
    finding, ops = confirmed("865d20")
    assert "segfaults in a thread of the program" in title_of(ops, finding.failure)


def test_a_call_that_does_not_wait_is_the_title_whatever_that_led_to():
    ops = text.parse("clfuzz 1\nw = usm size=8\nusm_fill w pattern=0x01\nusm_free w waits=yes").ops
    said = title_of(ops, Failure(kind="crash", operation=3, signal="SIGSEGV"), promise="usm_free")
    assert said == "clMemBlockingFreeINTEL returns before the commands that it must wait for have ended"


def test_each_confirmed_bug_is_known_as_itself_with_the_link_of_the_page_of_bugs():
    rows = re.findall(r"^\| \[([\w-]+)\](?:.*\]\((https[^)]+)\))?", (ROOT / "docs/bugs.md").read_text(), re.M)
    for name, link in rows:
        finding, ops = confirmed(name)
        assert known_as(specimen_of(finding, ops), finding.home, finding.driver) == KnownAs(name, link)
    assert any(link for _, link in rows)


def test_a_bug_is_not_known_on_another_vendor_s_driver_nor_on_a_version_that_passes():
    (finding, ops), (intels, _) = confirmed("3b70b5"), confirmed("5409ab")
    assert known_as(specimen_of(finding, ops), intels.home, "another") is None
    assert known_as(specimen_of(finding, ops), finding.home, "pocl-7.1") is None
    stripped = structs.replace(finding, failure=structs.replace(finding.failure, frames=()))
    assert known_as(specimen_of(stripped, ops), finding.home, "pocl-3.1").id == finding.id


@pytest.mark.parametrize("name", ["a17c69", "bed93e"])
def test_a_race_or_a_setting_s_bug_is_known_also_where_a_few_plain_runs_passed(name):
    finding, ops = confirmed(name)
    assert finding.elsewhere["pocl-3.1"] == "passes"
    assert known_as(specimen_of(finding, ops), finding.home, "pocl-3.1").id == finding.id


def test_a_call_that_does_not_wait_is_known_whatever_showed_it():
    finding, _ = confirmed("b34aa7")
    program = "clfuzz 1\nb = buffer size=2\nwrite b blocking=no\ncomplete_write b size=1 data=2\nread b"
    seen = Specimen(text.parse(program).ops, Failure(kind="wrong-data", operation=3), finding.promise)
    assert known_as(seen, finding.home, "intel").id == finding.id


def test_an_overrun_is_known_in_whichever_way_its_kernels_use_their_pipe():
    finding, ops = confirmed("aeb861")
    program = text.show(body_of(ops)[0]).replace("put_reserved", "put").replace("get_", "get_group_")
    seen = Specimen(text.parse(program).ops, structs.replace(finding.failure, operation=9))
    assert known_as(seen, finding.home, "intel").id == finding.id


@pytest.mark.parametrize(("operation", "is_known"), [(9, True), (4, False)])
def test_an_overrun_is_known_by_a_segfault_only_in_the_clean_up(operation, is_known):
    finding, ops = confirmed("aeb861")
    failure = Failure(kind="crash", operation=operation, function="clReleaseMemObject", signal="SIGSEGV")
    other = text.parse(
        text.show(body_of(ops)[0]).replace("put_reserved", "put").replace("get_", "get_group_")
    )
    assert bool(known_as(Specimen(other.ops, failure), finding.home, "intel")) == is_known


@pytest.mark.parametrize(("test", "is_known"), [("get_global_id(0) == 3", True), ("limit == 3", False)])
def test_a_wrong_bound_of_the_global_id_is_not_taken_for_any_wrong_branch(test, is_known):
    finding, ops = confirmed("f5ff03")
    other = text.parse(text.show(ops).replace("get_global_id(0) == 10", test)).ops
    assert bool(known_as(Specimen(other, finding.failure), finding.home, "intel")) == is_known
    assert patterns_of(finding)[0].matches(other) == is_known


def test_a_generated_kernel_without_features_is_named_with_its_launch():
    program = 'clfuzz 1\nk = kernel code="""\nkernel void test(void) {\n}\n"""\nlaunch k'
    failure = Failure(kind="hang", operation=1)
    assert title_of(text.parse(program).ops, failure) == "clEnqueueNDRangeKernel of a kernel hangs"


def test_the_call_that_ignores_its_wait_list_is_the_subject():
    program = "b = buffer size=1; u = user_event; fill b pattern=0x01 wait=u; marker event=e; status e"
    failure = Failure(kind="wrong-state", operation=4)
    assert title_of(ops_of(program), failure, overtaker="clEnqueueFillBuffer").startswith(
        "clEnqueueFillBuffer with a wait list starts too early"
    )


def test_a_refusal_in_the_clean_up_names_the_call_that_was_refused():
    failure = Failure(kind="wrong-error", operation=2, function="clReleaseMemObject", code=-38)
    assert title_of(ops_of("b = buffer size=1; fill b pattern=0x01"), failure) == (
        "clReleaseMemObject fails with CL_INVALID_MEM_OBJECT after clEnqueueFillBuffer"
    )
