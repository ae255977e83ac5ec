"""Programs as people type them."""

import pytest

from clfuzz.program import text

PLAIN = """clfuzz 1
a = buffer size=4096 flags=READ_ONLY|COPY_HOST_PTR data=7
fill a pattern=0xdeadbeef size=64 event=e
read_rect a region=4,2 wait=e blocking=no
"""


@pytest.mark.parametrize(
    "typed",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        "\ufeff" + PLAIN,
        PLAIN.replace(" ", "\t"),
        PLAIN.replace(" ", "\u00a0"),
        "# why\n\n" + PLAIN.replace("\n", '  # a = "b\n\n// more\n  '),
        PLAIN.upper(),
        PLAIN.rstrip(),
        PLAIN.replace("READ_ONLY|COPY", "CL_MEM_READ_ONLY | cl_mem_copy"),
        PLAIN.replace("=no", "=CL_FALSE"),
        PLAIN.replace(" = ", "=").replace("size=", "size = ").replace("4,2", "4, 2, 1"),
        *(PLAIN.replace("4096", size) for size in ("0x1000", "4KiB", "4 kib", "4_096", "04096")),
        PLAIN.replace("0xdeadbeef", "uint:0xefbeadde"),
        PLAIN.replace("fill a", "fill buffer=a"),
    ],
)
def test_every_spelling_reads_the_same(typed):
    assert str(text.parse(typed)) == PLAIN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_may_come_from_any_usual_editor(tmp_path, encoding):
    path = tmp_path / "saved.clp"
    path.write_text(f"# café\n{PLAIN}", encoding)
    assert str(text.load(path)) == PLAIN


def test_quoted_text_keeps_its_case_its_comments_and_the_count_of_lines():
    program = text.parse('clfuzz 1\nk = kernel options="-DA=1," source="""\n#if X // "y"\n"""\nfinish')
    assert (program.ops[0].options, program.ops[0].source) == ("-DA=1,", '\n#if X // "y"\n')
    assert program.lines == (2, 5)


def test_a_name_is_not_taken_for_a_unit():
    assert text.parse("clfuzz 1\ncopy b1 kib").ops[0].target == "kib"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("raed a", "'raed' is not an operation; did you mean read?"),
        ("read a ofset=1", "'ofset' is not a field of read; did you mean offset?"),
        ("read a size=4K", "size: '4K' could count in 1000s or 1024s; write KiB, MiB or GiB"),
        ("read a size=-1", "size: '-1' is not a whole number such as 4096, 0x1000 or 4KiB"),
        ("read a size=1,024", "size: '1,024' is not a whole number such as 4096, 0x1000 or 4KiB"),
        ("read a size=0x10000000000000000", "size: 0x10000000000000000 does not fit 64 bits"),
        ("read a size=1 size=2", "size is given twice"),
        ("read a size=", "size= has no value"),
        ("read a 64", "'64' has no key; write KEY=VALUE"),
        ("b = read a", "read makes nothing to name"),
        ("buffer size=1", "write NAME = buffer ..."),
        ("b = buffer", "buffer needs size"),
        ("fill a pattern=0x123",
         "pattern: '0x123' is neither whole bytes such as 0x00ff nor values such as uint:1:2"),
        ("fill a pattern=uchar:256", "pattern: '256' are not values of type uchar"),
        ("launch k size=1,1,1,1", "size: there are at most three dimensions"),
        ('k = kernel source="x', "a quote is not closed"),
        ("end", "this end has no repeat"),
        ("repeat 2", "this repeat has no end"),
    ],
)  # fmt: skip
def test_an_error_gives_the_file_the_line_and_the_cause(line, cause):
    with pytest.raises(text.ProgramError) as caught:
        text.parse(f"clfuzz 1\n\n{line}\n", "mine.clp")
    assert str(caught.value) == f"mine.clp:3: {cause}"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "#" * text.MAX_FILE_SIZE, "at most 16 MiB"),
        (lambda: "finish\n" * (text.MAX_OPERATIONS + 1), "at most 100000 operations"),
        (lambda: "repeat 2\n" * 5, "at most 4 can be nested"),
        (lambda: "repeat 2GiB\nend", "1 to 1073741824 rounds"),
        (lambda: "wait " + "e, " * 3_000_000, "at most 1024 words"),
        (lambda: "wait e" + ",e" * 256, "at most 256 entries"),
        (lambda: "fill a pattern=0x" + "00" * 65537, "at most 65536 bytes"),
        (lambda: f'k = kernel source="{"x" * 300_000}"', "at most 262144 characters"),
        (lambda: f'k = kernel recipe="value {"struct{" * 5000}"', "recipe: "),
        (lambda: "x" * 8_000_000, "is not an operation"),
    ],
)
def test_a_program_past_a_limit_is_refused_in_a_short_message(make, cause):
    with pytest.raises(text.ProgramError, match=cause) as caught:
        text.parse("clfuzz 1\n" + make())
    assert len(str(caught.value)) < 700


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, ": cannot be read: No such file or directory"),
        (b"", ":1: the file is empty"),
        (b"\x7fELF\x02\x01\xff\0\0", ":1: a program starts with the line 'clfuzz 1'"),
        (b"clfuzz 2\n", ":1: this clfuzz reads format 1, not 2"),
        (b"clfuzz 1\r\n\r\nraed a\r\n", ":3: 'raed' is not an operation"),
    ],
)
def test_the_command_line_exits_2_without_a_traceback(clfuzz, tmp_path, content, cause):
    path = tmp_path / "mine.clp"
    if content is not None:
        path.write_bytes(content)
    result = clfuzz("run", path)
    assert (result.returncode, result.stdout) == (2, "")
    assert f"{path}{cause}" in result.stderr
    assert "Traceback" not in result.stderr


def test_an_option_with_an_argument_is_one_option_and_may_end_in_a_quote():
    (program,) = text.parse('clfuzz 1\np = program add options="""-D UNUSED=1 -I ".""""\n').ops
    assert program.traits() == {"-D UNUSED=1", '-I "."'}
    assert text.parse(text.show([program])).ops == (program,)
