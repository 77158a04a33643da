"""A list, as it stands where people copy it from."""

import contextlib
import json
import shlex

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from archroute import ArchrouteError, InvalidInput, NoRoute, check_arch_list, plan

TORCH, CMAKE = "TORCH_CUDA_ARCH_LIST", "CMAKE_CUDA_ARCHITECTURES"
XLA = "HERMETIC_CUDA_COMPUTE_CAPABILITIES"
FLAGS = "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=[sm_90,compute_90]"


def ask(text, **options):
    return check_arch_list(text, "H100", **options)


def names(report):
    return " ".join(image.target[3:] + "+" * (image.kind == "ptx") for image in report.images)


def said(report, code):
    return [each for each in report.notices if each.code == code]


@pytest.mark.parametrize(
    "text",
    [
        # Bare
        "8.0;9.0+PTX.",
        "8.0;9.0+PTX \\",
        "8.0;9.0+PTX  # not 7.5, which isn't built",
        r"8.0\;9.0+PTX",
        r"\"8.0;9.0+PTX\"",
        '"8.0;9.0+PTX",',
        '"8.0;9.0+PTX".',
        '8.0;9.0+PTX"',
        "`8.0;9.0+PTX`",
        "8.0\r\n9.0+PTX\r\n",
        "- 8.0\n- 9.0+PTX",
        '["8.0", "9.0+PTX"]',
        "[80-real, 90]",
        # YAML, JSON and TOML
        f"{TORCH}: 8.0 9.0+PTX",
        f"env:\n  {TORCH}: '8.0;9.0+PTX'  # 7.5 is gone\n  MAX_JOBS: 80\n",
        f"{TORCH}:\n  - '8.0'\n  # - 8.6\n  - 9.0+PTX\nPYTHON:\n  - 3.12",
        f"{TORCH}: [8.0, 9.0+PTX]",
        f"{TORCH}: >-\n  8.0\n  9.0+PTX\nCUDA: 12.1",
        f"environment:\n  - {TORCH}=8.0;9.0+PTX\n  - CUDA=12.1",
        f'- name: {TORCH}\n  value: "8.0 9.0+PTX"',
        f'{{"CUDA":"12.1","{TORCH}":"8.0 9.0+PTX","MAX_JOBS":4}}',
        f'"{CMAKE}": {{"type": "STRING", "value": "80-real;90"}},',
        f'environment = {{ {TORCH} = "8.0;9.0+PTX", MAX_JOBS = "4" }}',
        f'cmake.define.{CMAKE} = "80-real;90"',
        f'cmake.args = ["-D{CMAKE}=80-real;90", "-DFAST=ON"]',
        # Python
        f"os.environ['{TORCH}'] = '8.0;9.0+PTX'",
        f'os.environ.setdefault(\n    "{TORCH}",\n    "8.0 9.0+PTX",\n)',
        f'os.environ["{TORCH}"] = os.environ.get("{TORCH}", "8.0;9.0+PTX")',
        f'env.update({TORCH}="8.0;9.0+PTX",MAX_JOBS="4")',
        f"%env {TORCH}=8.0;9.0+PTX",
        "['sm_80', 'sm_90', 'compute_90']",
        "['-gencode', 'arch=compute_80,code=sm_80',\n '-gencode=arch=compute_90,"
        "code=[sm_90,compute_90]']",
        # Docker
        f'RUN {TORCH}="8.0 9.0+PTX" \\\n    MAX_JOBS=4 pip install -v .',
        f"ENV {TORCH} 8.0;9.0+PTX",
        f"ENV A=1 \\\n  # for the fleet\n  {TORCH}='8.0 9.0+PTX' \\",
        f"ARG torch_cuda_arch_list='8.0 9.0+PTX'\nENV {TORCH}=${{torch_cuda_arch_list}}",
        'docker build --build-arg torch_cuda_arch_list="8.0 9.0+PTX" -t me:12.1 .',
        f'docker run --gpus all -e "{TORCH}=8.0 9.0+PTX" cuda:12.1-devel',
        f'ARG GPUS="8.0 9.0+PTX"\nENV {TORCH}=$GPUS',
        rf"RUN export {TORCH}=\"8.0;9.0+PTX\" && make",
        # Shells
        f'{TORCH}="8.0;\\\n9.0+PTX"',
        f'declare -x {TORCH}="8.0;9.0+PTX"',
        f'export {TORCH}="8.0;9.0+PTX"; make',
        f"$ {TORCH}=8.0\\;9.0+PTX pip install . 2>&1 | tee log",
        f'export {TORCH}="${{{TORCH}:-8.0 9.0+PTX}}"',
        f': "${{{TORCH}:=8.0;9.0+PTX}}"',
        f'# export {TORCH}=7.5\nexport {TORCH}="8.0;9.0+PTX"\necho "${TORCH}"',
        f"bash -c 'export {TORCH}=\"8.0 9.0+PTX\" && pip install .'",
        f'echo "{TORCH}=8.0 9.0+PTX" >> $GITHUB_ENV',
        f'$env:{TORCH} = "8.0;9.0+PTX"',
        f'[Environment]::SetEnvironmentVariable("{TORCH}", "8.0;9.0+PTX", "User")',
        f'REM set {TORCH}=7.5\r\nset "{TORCH}=8.0;9.0+PTX"',
        f'set -gx {TORCH} "8.0;9.0+PTX"',
        f"```sh\nexport {TORCH}=\u201c8.0\u00a09.0+PTX\u201d\n```",
        f"It's enough to set {TORCH}=8.0;9.0+PTX.",
        # Make, Bazel and CMake
        f"export {TORCH} := 8.0 9.0+PTX",
        f"{TORCH} ?= 8.0;9.0+PTX",
        f"{TORCH} = 8.0 \\\n\t9.0+PTX",
        "flags:\n" + "".join(f"  - {word}\n" for word in FLAGS.split()),
        FLAGS.replace("=", " = ").replace(",code", ", code") + ".",
        f"NVCC_GENCODE ?= {FLAGS}",
        FLAGS.replace("[", r"\"").replace("]", r"\""),
        f'build:cuda --repo_env {XLA}="sm_80,compute_90"',
        f"bazel build --repo_env={XLA}=sm_80,compute_90 //xla:all",
        'build --action_env TF_CUDA_COMPUTE_CAPABILITIES="8.0,9.0"',
        f'cmake -B build -D{CMAKE}="80-real;90" -DCMAKE_CXX_STANDARD=20 ..',
        f"cmake -D {CMAKE}:STRING=80-real\\;90 ..",
        f'CMAKE_ARGS="-DGGML_CUDA=on -D{CMAKE}=\\"80-real;90\\"" pip install .',
        f'set({CMAKE} "80-real;90" CACHE STRING "")',
        f'set({CMAKE} 80-real 90 CACHE STRING "Such as 75" FORCE)',
        f"if(NOT DEFINED {CMAKE})\n  set({CMAKE}\n    80-real # A100\n    90)\nendif()",
        f'set(ENV{{{TORCH}}} "8.0 9.0+PTX")',
        f"{CMAKE}:STRING=80-real;90",
        'set_target_properties(k PROPERTIES CUDA_ARCHITECTURES "80-real;90" CXX_STANDARD 17)',
        "set_property(TARGET k PROPERTY CUDA_ARCHITECTURES 80-real 90)",
        f"set({CMAKE} 80-real)\nlist(APPEND {CMAKE} 90)\nlist(SORT {CMAKE})",
        # What only looks like a comment, a change or a mistake
        f'root@box:/work# {TORCH}="8.0;9.0+PTX" pip install .',
        f"(base) [root@box work]# {TORCH}=8.0\\ 9.0+PTX make",
        f'pip install git+https://example.test/y#egg=y -C cmake.args=-D{CMAKE}="80-real;90"',
        f'unset {TORCH}\n{TORCH}="8.0;9.0+PTX"\nexport {TORCH}\ndocker run -e {TORCH} x',
        f"set {TORCH}=8.0;9.0+PTX && pip install .",
        f'{TORCH}="8.0;${{NEWEST:-9.0+PTX}}"',
        f'GPUS="8.0;9.0+PTX"\n{TORCH}="${{GPUS:-7.5}}"',
        "NVIDIA GeForce RTX 5090 with CUDA capability sm_120 is not compatible with the current "
        "PyTorch installation.\nThe current PyTorch install supports CUDA capabilities sm_80 sm_90 "
        "compute_90.\nIf you want to use the NVIDIA GeForce RTX 5090 GPU with PyTorch, please",
        # The objects themselves
        ["sm_80", "sm_90", "compute_90"],
        ("8.0", "9.0+PTX"),
        ["80-real", 90],
        FLAGS.split(),
    ],
    ids=lambda text: str(text).replace(TORCH, "T").replace(CMAKE, "C")[:50],
)
def test_it_reads_as_the_bare_list_does(text):
    report, bare = ask(text), ask("8.0;9.0+PTX")
    assert names(report) == "80 90 90+"
    assert (report.formats, report.warnings) == (bare.formats, bare.warnings)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"# export {TORCH}=9.0", "comment builds nothing"),
        (f"{TORCH}=8.0 Hoper", "'hoper' is not an item"),
        (f"{TORCH}=8.0;nine pip install .", "'nine' is not an item"),
        (f"{TORCH}=8.0 9.x", "'9.x' is not an item"),
        (f"{TORCH}:\n- 8.0\n- nine", "'nine' is not an item"),
        (f'{TORCH}="" pip install .', "names no target"),
        (f'{TORCH}="${{{TORCH}}};9.0"', "whose value is not in the text"),
        (f"{TORCH}=8.0 $MORE", "whose value is not in the text"),
        (f"{TORCH}: ${{{{ matrix.arch }}}}", "whose value is not in the text"),
        (f'{TORCH} = "8.0" if old else "9.0"', "worked out by code"),
        (f'os.environ["{TORCH}"] = "8.0;" + more', "worked out by code"),
        (f"if x; then {TORCH}=8.0; else {TORCH}=9.0; fi", "more than one list"),
        (f"{TORCH}=8.0 cmake -D{CMAKE}=90", "more than one list"),
        (f'if [ -n "$X" ] && [ "${TORCH}" = "9.0" ]; then', "sets it to no list"),
        (f"list(REMOVE_ITEM {CMAKE} 90)", "sets it to no list"),
        (f"if({CMAKE} STREQUAL 90)", "sets it to no list"),
        (f'set({CMAKE} 80 90)\nlist(FILTER {CMAKE} EXCLUDE REGEX "^9")', "A later command"),
        (f"set({CMAKE} 80 90)\nlist(REMOVE_ITEM {CMAKE} 90)", "A later command"),
        (f"set({CMAKE} 90)\nunset({CMAKE})\nlist(APPEND {CMAKE} 80)", "A later command"),
        (f"export {TORCH}=9.0\nunset {TORCH}", "A later command"),
        (f"os.environ['{TORCH}'] = '9.0'\ndel os.environ['{TORCH}']", "A later command"),
        (f"G=9.0\nunset G\n{TORCH}=$G", "A later command"),
        (f"set({CMAKE} 80)\nif(NEW)\nlist(APPEND {CMAKE} 90)\nendif()", "more than one list"),
        (f"{TORCH} = 8.0#9.0", "'8.0#9.0' is not an item"),
        ("$<$<CONFIG:Debug>:-arch=sm_90> -arch=sm_80", "depend on a condition"),
        ("nvcc fatal   : Unsupported gpu architecture 'compute_90'", "what is built"),
        ("Unsupported gpu architecture: sm_90", "what is built"),
        ("error: -arch=sm_90 is not supported", "what is built"),
        ("not built for sm_90", "what is built"),
        ("compute capability: 9.0", "what is built"),
        ('EXCLUDED_ARCHS="9.0"', "what is built"),
        ('intersection(FP4_ARCHS "10.0f;12.0f" "${CUDA_ARCHS}")', "what is built"),
        ("CUDA_VERSION=12.1", "not an item"),
        ("CUDA_ARCH_PTX=9.0", "cubins or PTX"),
        ("FLASH_ATTN_CUDA_ARCHS=80", "cubins or PTX"),
        ("ARCH = -arch=sm_90\nARCH = -gencode arch=compute_80,code=sm_80", "more than one"),
        ("nvcc -arch=sm_80 a.cu && nvcc -arch=sm_90 b.cu", "more than one"),
        ("ifdef NEW\nARCH += -arch=sm_90\nendif", "depend on a condition"),
        ("capability sm_90 is not compatible. It supports sm_70 sm_80.", "not an item"),
        ("cuobjdump -arch sm_90 -sass app", "what a library holds"),
        ("nvcc -cubin -arch=sm_80 k.cu", "what a library holds"),
        ("-arch=sm_80 sm_90", "not an item"),
        ("8.0;8.6 ...", "not an item"),
        ("CUDAARCHS=80 " * 101, "more than 100 times"),
        ([], "names no target"),
        ([None], "must be text"),
        (["8.0"] * 5000, "at most 10,000"),
    ],
    ids=lambda value: str(value).replace(TORCH, "T").replace(CMAKE, "C")[:40],
)
def test_what_cannot_be_known_is_refused(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        ask(text)


@pytest.mark.parametrize(
    ("text", "read", "code", "item"),
    [
        (f'{TORCH}="8.0" 9.0', "80", "item_ignored", "9.0"),
        (f"{TORCH}: 8.0 nine", "80", "item_ignored", "nine"),
        (f"{TORCH}=8.0 H100", "80", "item_ignored", "H100"),
        (f"{TORCH}=8.0 nvcc -arch=sm_90", "80", "item_ignored", "sm_90"),
        (f"-D{CMAKE}=80-real -DMY_ARCHS=90", "80", "item_ignored", "MY_ARCHS"),
        ("-arch=sm_80 \\\n# -O3 \\\n-arch=sm_90", "80 80+", "item_ignored", "-arch=sm_90"),
        ("It supports sm_80 sm_90.", "80 90", "item_ignored", "it supports"),
        (f"list(APPEND {CMAKE} 90-real)", "90", "item_reread", CMAKE),
        ('CUDA_ARCH_LIST="8.0 9.0"', "80 90", "item_reread", "CUDA_ARCH_LIST"),
        ("sm_80,compute_90", "80 90+", "item_reread", "compute_90"),
        (f"export {TORCH}=8.0;9.0", "80 90", "tool_would_refuse", ";"),
        (f"{TORCH}=8.0;9.0 pip install .", "80 90", "tool_would_refuse", ";"),
        (f"export {TORCH}=8.0 9.0", "80 90", "tool_would_refuse", " "),
        (f"{TORCH}=8.0 9.0 pip install .", "80 90", "tool_would_refuse", " "),
        (f"ENV {TORCH}=8.0 9.0", "80 90", "tool_would_refuse", " "),
        ("-O3# -arch=sm_90", "90 90+", "item_reread", "# -arch=sm_90"),
        ("built for sm_80 sm_90", "80 90", "item_ignored", "built for"),
        ("-- CUDA target architectures: 8.0;9.0", "80 90", "item_reread", "architectures"),
        (
            "set_property(TARGET x APPEND PROPERTY CUDA_ARCHITECTURES 90-real)",
            "90",
            "item_reread",
            "CUDA_ARCHITECTURES",
        ),
        (f'-D{CMAKE}="80-real 90-real"', "80 90", "tool_would_refuse", "spaces"),
    ],
)
def test_a_doubt_is_said(text, read, code, item):
    report = ask(text)
    assert (names(report), [each.data["item"] for each in said(report, code)]) == (read, [item])


@pytest.mark.parametrize(
    "line",
    [
        "%.o: %.cu\n\t$(NVCC) FLAGS -c $< -o $@",
        "nvcc FLAGS -c /home/me/use-case/if.cu -o ptxas.o",
        "nvcc -I/w/build#12/inc \\\n FLAGS",
        "root@box:/work# nvcc FLAGS a.cu",
        "nvcc FLAGS k.cu\nk.cu(3): warning: x is not used",
    ],
)
def test_a_commands_other_words_hide_no_flag(line):
    assert names(ask(line.replace("FLAGS", FLAGS))) == "80 90 90+"


@pytest.mark.parametrize(
    ("values", "gpu", "usable", "verdict"),
    [
        ("500,800,890", "H100", "unknown", "unsure"),  # 80-virtual would run
        ("860,1200", "GB10", "unknown", "unsure"),  # 120a-real would not
        ("860,1200", "RTX 5090", "yes", "native"),
        ("860,1200", "RTX 4090", "yes", "native"),
        ("860,1200", "A100", "no", "fails"),
    ],
)
def test_macro_values_give_only_the_answer_that_every_reading_gives(values, gpu, usable, verdict):
    report = check_arch_list(f"ARCHS = {values}", gpu)
    assert (report.usable, report.verdict, report.fatbins[verdict]) == (usable, verdict, 1)


def test_a_list_that_cannot_be_built_is_said_to_be_so_once(cli):
    done = cli("check", "--arch-list", "arch=compute_20,code=sm_121", "--gpu", "GB10")
    assert (done.out + done.err).count("No toolkit that knows") == 1


def test_check_warns_only_of_the_formats_that_it_prints(cli):
    words = ("check", "--arch-list", "80-virtual", "--gpu", "H100")
    assert "PyTorch" in cli(*words).err
    assert "PyTorch" not in cli(*words, "--gpu", "A100").err


def test_the_format_picks_one_of_several_lists():
    text = f"{TORCH}=8.0 cmake -D{CMAKE}=90-real"
    assert [names(ask(text, format=each)) for each in ("torch", "cmake")] == ["80", "90"]
    assert names(ask("FLASH_ATTN_CUDA_ARCHS=80", format="cmake")) == "80 80+"


def test_a_comment_builds_nothing():
    text = "-gencode arch=compute_80,code=sm_80 # -gencode arch=compute_90,code=sm_90"
    assert ask(text).verdict == "fails"


@pytest.mark.parametrize(
    "text",
    [
        "ARCHS = 600,610,860,1200",
        "600,610,860,1200",
        "system_info: n_threads = 8 / 16 | CUDA : ARCHS = 600,610,860,1200 | USE_GRAPHS = 1 |",
        "msg=system CPU.0.SSE3=1 CUDA.0.ARCHS=600,610,860,1200 CUDA.0.USE_GRAPHS=1",
    ],
)
def test_values_of_the_architecture_macro(text):
    report = ask(text)
    assert names(report) == "60 61 86 120"
    assert "which are PTX" in said(report, "item_reread")[0].message


@pytest.mark.parametrize(
    ("text", "toolkit", "verdict"),
    [
        ("arch=compute_20,code=sm_121", "13.0", "fails"),
        ("arch=compute_20,code=sm_121", None, "fails"),
        ("arch=compute_70,code=sm_121", "13.0", "fails"),
        ("arch=compute_70,code=sm_121", "12.9", "native"),
        ("arch=compute_70,code=sm_121", None, "native"),
        ("12.1(7.0)", "13.0", "fails"),
    ],
)
def test_the_toolkit_must_know_what_a_cubin_is_built_from(text, toolkit, verdict):
    assert check_arch_list(text, "GB10", toolkit=toolkit).verdict == verdict
    if verdict == "fails":
        with pytest.raises(NoRoute):
            plan(arch_list=text, toolkit=toolkit)


@settings(max_examples=settings().max_examples // 10)
@given(
    st.lists(st.sampled_from(["7.5", "8.0", "8.6+PTX", "9.0a", "Ada"]), min_size=1, max_size=9),
    st.sampled_from([";", " "]),
    st.sampled_from(
        [
            lambda value, items: yaml.safe_dump({"A": 1, TORCH: value, "Z": "12.1"}, width=20),
            lambda value, items: yaml.safe_dump({"env": {TORCH: items, "Z": ["3.12"]}}),
            lambda value, items: json.dumps({TORCH: items, "Z": "12.1"}, indent=2),
            lambda value, items: json.dumps({"run": f"{TORCH}={json.dumps(value)} make"}),
            lambda value, items: shlex.join(["sh", "-c", f"{TORCH}={shlex.quote(value)} make"]),
        ]
    ),
)
def test_what_a_real_serialiser_writes_is_read_back(items, separator, write):
    value = separator.join(items)
    assert ask(write(value, items)).to_dict() == ask(value).to_dict()


PIECES = [*"\n \"'`\\#$;:,=-.()[]{}«»\ue000", TORCH, CMAKE, XLA, "ARCHS", "set(", "8.0", "860"]


@settings(max_examples=settings().max_examples // 4)
@given(st.lists(st.sampled_from([*PIECES, "sm_90", "-arch=", ":-"]), max_size=12).map("".join))
def test_any_punctuation_gives_an_answer_or_an_archroute_error(text):
    with contextlib.suppress(ArchrouteError):
        assert ask(text).images
