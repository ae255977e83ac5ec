import shutil
import subprocess

import numpy as np
import pytest

from clfuzz import files
from clfuzz.coverage import tracer
from clfuzz.coverage.blocks import Elf, build_id, find_blocks
from clfuzz.coverage.saved import ModuleCoverage
from clfuzz.coverage.symbols import Symbols, function_coverage, readable_name

pytestmark = pytest.mark.skipif(
    bool(tracer.unavailable()) or not shutil.which("cc"), reason="needs x86-64 Linux, iced-x86 and cc"
)


def function(name, body):
    return (
        f".globl {name}\n.type {name}, @function\n{name}:\n.cfi_startproc\n"
        f"{body}\n.cfi_endproc\n.size {name}, .-{name}\n"
    )


# Assembly, so that the offsets do not depend on the compiler.
CODE = (
    function("branches", "test %edi, %edi; je 1f; inc %eax; 1: ret; nop; int3; dec %eax; jmp puts@PLT")
    + ".skip 8\n"
    + function("holds_data", "ret; .byte 0x06, 0x07")
    + function("overlaps", "je 1f+1; 1: lock incl (%rdi); ret")
    + function("traps", "int3; ret")
)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def build(folder, code, *flags):
    library = folder / "libsample.so"
    command = ["cc", "-shared", "-nostartfiles", "-x", "assembler", "-", "-o", library, *flags]
    subprocess.run(command, input=code, text=True, check=True, capture_output=True)
    return library


@pytest.fixture
def library(tmp_path):
    return build(tmp_path, CODE)


def functions_with_blocks(library):
    return {Symbols.of(library).function_at(int(offset)) for offset in find_blocks(library).offsets}


def test_blocks_start_at_entries_targets_fall_throughs_and_after_padding(library):
    offsets = find_blocks(library).offsets
    assert (offsets - Elf(library).functions["start"][0]).tolist() == [0, 4, 6, 9]


def test_doubtful_functions_traps_and_the_plt_have_no_blocks(library):
    assert functions_with_blocks(library) == {"branches"}


def test_a_stripped_library_at_another_address_has_its_blocks_at_file_offsets(tmp_path):
    library = build(tmp_path, CODE, "-s", "-Wl,-Ttext-segment=0x700000")
    offsets = find_blocks(library).offsets
    assert len(offsets) == 4
    assert library.read_bytes()[offsets[0] :].startswith(b"\x85\xff")
    assert functions_with_blocks(library) == {"branches"}


def test_a_statically_linked_llvm_is_left_out_with_its_static_functions(tmp_path):
    llvm = [f"_ZN4llvm5f{n:04}Ev" for n in range(2100)]
    names = [
        "_ZL4oursv",
        *llvm[:9],
        "_ZL6theirsv",
        *llvm[9:],
        "_ZSt4swapIN5clang1AEEvv",
        "_ZN2cl3runEN4llvm1AE",
    ]
    library = build(tmp_path, "".join(function(name, "ret") for name in names))
    assert functions_with_blocks(library) == {"ours", "cl::run"}


def test_a_damaged_cache_is_rebuilt(library, cache):
    expected = find_blocks(library).offsets.tolist()
    (file,) = (cache / "blocks").iterdir()
    whole = file.read_bytes()
    for damaged in (b"", whole[:-6], whole[:-6] + b"\xff" + whole[-5:]):
        file.write_bytes(damaged)
        assert find_blocks(library).offsets.tolist() == expected
        assert file.read_bytes() == whole


def test_an_unwritable_cache_is_harmless(library, cache):
    cache.write_text("not a folder")
    assert len(find_blocks(library).offsets) == 4


def test_the_build_id_follows_the_content(library, tmp_path):
    before = build_id(library)
    assert len(before) == 12
    assert build_id(shutil.copy(library, tmp_path / "copy.so")) == before
    library.write_bytes(library.read_bytes().replace(b"\x85\xff", b"\x85\xf6"))
    assert build_id(library) != before


@pytest.mark.parametrize("size", [0, 3, 20, 5000])
def test_a_truncated_file_has_no_blocks_and_no_symbols(library, size):
    library.write_bytes(library.read_bytes()[:size])
    assert len(find_blocks(library).offsets) == 0
    assert Symbols.of(library).function_at(4096) is None


def test_only_an_offset_inside_a_function_gets_its_name(library, tmp_path):
    first = Elf(library).functions[0]
    start, end = int(first["start"]), int(first["start"] + first["size"])
    names = [Symbols.of(library).function_at(offset) for offset in (start - 1, start, end - 1, end, 1 << 70)]
    assert names == [None, "branches", "branches", None, None]
    assert Symbols.of(tmp_path / "missing").function_at(start) is None


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("pocl_copy.part.0.cold", "pocl_copy"),
        ("_ZNK2cl6Buffer4sizeEv.isra.0", "cl::Buffer::size"),
        ("_ZN2cl4copyIiEEPSt6vectorIT_SaIS2_EEi", "cl::copy"),
        ("_ZN12_GLOBAL__N_14nameB5cxx11Ev", "(anonymous namespace)::name"),
        ("_ZN2cl1AltERKS0_", "cl::A::operator<"),
        ("_ZN2cl1AlsIiEEvT_", "cl::A::operator<<"),
        ("_ZN2cl1AdlEPv", "cl::A::operator delete"),
        ("_ZThn8_N2cl1AD1Ev", "cl::A::~A"),
        ("_ZZNK2cl1A3runEvENKUliE_clEi", "cl::A::run::{lambda#1}::operator()"),
        ("_ZN7rusticl3map17h0123456789abcdefE.llvm.42", "rusticl::map"),
        ("_ZN31_$LT$a..Mem$u20$as$u20$Drop$GT$4drop17h0123456789abcdefE", "<a::Mem as Drop>::drop"),
        ("_Znonsense", "_Znonsense"),
    ],
)
def test_a_symbol_is_cut_to_its_qualified_name(symbol, name):
    assert readable_name(symbol.encode()) == name


def test_coverage_is_told_by_function_while_the_build_is_the_same(library):
    module = ModuleCoverage(library.name, library, build_id(library), np.array([True, False, True, False]))
    assert function_coverage(module) == [("branches", 2, 4)]
    library.write_bytes(library.read_bytes() + b"\0")
    assert function_coverage(module) == []
    library.unlink()
    assert function_coverage(module) == []


@pytest.mark.parametrize(
    ("way", "complains"),
    [
        ("mov $-30, %eax; ret", True),
        ("lea words(%rip), %rdi; call puts@PLT; ret", True),
        ("testb $1, flag(%rip); je 2f; lea words(%rip), %rdi; call puts@PLT; 2: ret", True),
        ("mov $-128, %eax; ret", False),
        ("lea numbers(%rip), %rax; ret", False),
        ("cmp $5, %esi; je 2f; mov $-30, %eax; 2: ret", False),
    ],
)
@pytest.mark.parametrize("flags", [(), ("-Wl,-Ttext-segment=0x700000",)])
def test_a_way_that_begins_with_an_error_code_or_a_message_is_a_complaint(tmp_path, way, complains, flags):
    from clfuzz.coverage.ways import is_a_complaint, ways_on

    data = '.section .rodata\nwords: .asciz "size is 0"\nnumbers: .long 1, 2\n.data\nflag: .byte 0\n'
    library = build(tmp_path, function("f", f"test %edi, %edi; je 1f; ret; 1: {way}") + data, *flags)
    with library.open("rb") as code:
        ways = ways_on(code, int(find_blocks(library).offsets[0]))
        assert [is_a_complaint(code, Symbols.of(library), each) for each in ways] == [False, complains]


def test_the_check_of_the_stacks_guard_is_no_branch_to_try(tmp_path):
    from clfuzz.coverage.ways import ways_on

    library = build(tmp_path, function("f", "sub %fs:0x28, %rax; jne 1f; ret; 1: call abort@PLT"))
    with library.open("rb") as code:
        assert ways_on(code, int(find_blocks(library).offsets[0])) == ()
