import os
import re
import shutil
import sys
import venv
from pathlib import Path

import oracles
import pytest
from oracles import loadable
from stand_in import fake_ptxas

import archroute

GENERAL = "sass75_sass80_sass90_sass100.fatbin"


@pytest.fixture
def doctor(cli, tmp_path, monkeypatch):
    def install(name, fatbins, requires="", module=True, **more):
        files = {
            f"{name}/{library}.so": b"".join(loadable.file(each).read_bytes() for each in held)
            for library, held in {"lib": fatbins, **more}.items()
            if held
        }
        files[f"{name}/{'api' if module else '__init__'}.py"] = b"raise SystemExit('imported')"
        info = f"{name}-1.0.dist-info"
        files[f"{info}/METADATA"] = (
            f"Name: {name}\nVersion: 1.0\nRequires-Dist: {requires}\n".encode()
        )
        files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in files).encode()
        for path, data in files.items():
            (tmp_path / path).parent.mkdir(exist_ok=True)
            (tmp_path / path).write_bytes(data)

    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "path", [str(tmp_path), *sys.path])
            return cli("doctor", *arguments)

    run.install = install
    return run


@pytest.mark.oracle
@pytest.mark.parametrize(
    ("fatbins", "gpu", "driver", "at_fault"),
    [
        ([GENERAL] * 2 + ["sass100a.fatbin"] * 20, "H100", "13.0", []),
        (["sass90a_sass120f.fatbin"] * 20 + [GENERAL], "A100", "13.0", []),
        (["sass90a.fatbin", "sass100a.fatbin"], "B200", "13.0", []),
        ([GENERAL] * 3 + ["sass120a.fatbin"], "RTX 5090", "13.0", ["package"]),
        ([GENERAL] * 20 + ["sass75_sass80_ptx80.fatbin"], "RTX 5090", "13.0", ["package"]),
        (["sass80_sass86.fatbin"] * 50 + [GENERAL], "H100", "13.0", ["package"]),
        ([GENERAL], "H100", "12.8", ["driver"]),
        (["sass80_ptx80@9.1.fatbin"], "H100", "13.0", ["driver"]),
        ([GENERAL], "V100", "13.0", ["gpu"]),
        ([], "GB10", "12.4", ["driver"]),
    ],
)
def test_who_is_at_fault(doctor, fatbins, gpu, driver, at_fault):
    doctor.install("kernels", fatbins)
    done = doctor("--gpu", gpu, "--driver", driver, "--json")
    assert (done.json()["at_fault"], done.status) == (at_fault, bool(at_fault))
    assert all(f["remedy"] for f in done.json()["findings"] if f["status"] == "fault")


@pytest.mark.oracle
def test_a_library_for_newer_gpus_does_not_condemn_its_user(doctor):
    doctor.install("framework", [GENERAL], requires="bundle>=1")
    doctor.install("bundle", [], requires="Sparse_Lib")
    doctor.install("sparse-lib", ["sass80_sass90.fatbin"], module=False)
    assert doctor("--gpu", "T4").out.splitlines()[0] == "Healthy: nothing is at fault."


@pytest.mark.oracle
def test_a_framework_is_not_excused_by_its_plug_in(doctor):
    doctor.install("framework", ["sass80_sass90.fatbin"])
    doctor.install("plugin", [GENERAL], requires="framework")
    assert "At fault: the GPU\n  - framework 1.0" in doctor("--gpu", "T4").out


@pytest.mark.oracle
def test_the_linkers_empty_cubin_is_no_fault(doctor, tmp_path):
    doctor.install("fft", [])
    cubin = oracles.assemble(
        "13.0", ".version 9.0\n.target sm_75\n.address_size 64\n", "-arch=sm_75"
    )[0]
    (tmp_path / "empty").write_bytes(cubin)
    oracles.succeed(
        oracles.cuda("fatbinary"),
        "--create=fft/lib.so",
        "--image3=kind=elf,sm=75,file=empty",
        cwd=tmp_path,
    )
    assert doctor("--gpu", "H100").status == 0


@pytest.mark.oracle
def test_tritons_ptxas_is_at_fault_until_it_is_replaced(doctor, on_path, monkeypatch):
    monkeypatch.syspath_prepend(oracles.wheel("triton==3.5.1"))
    on_path("12.9")
    monkeypatch.setenv("TRITON_PTXAS_BLACKWELL_PATH", oracles.ptxas("12.9"))  # which 3.5.1 ignores
    done = doctor("--gpu", "GB10")
    assert (done.status, "triton" in sys.modules) == (1, False)
    assert "At fault: the toolkit" in done.out
    assert "TRITON_PTXAS_PATH" in done.out
    monkeypatch.setenv("TRITON_PTXAS_PATH", oracles.ptxas("12.9"))
    assert doctor("--gpu", "GB10").status == 0


def test_without_a_gpu_it_asks_for_one(doctor, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    done = doctor()
    assert (done.status, "--gpu GB10" in done.err) == (1, True)


@pytest.mark.oracle
@pytest.mark.parametrize(("other", "status"), [("bundled", 1), ("lib128", 0)])
def test_only_another_build_of_a_library_makes_up_for_it(doctor, other, status):
    doctor.install("vision", [GENERAL], **{other: ["sass90_sass120.fatbin"] * 3})
    assert doctor("--gpu", "RTX 5090").status == status


@pytest.mark.oracle
def test_an_editable_install_is_read_where_it_lies(doctor, tmp_path):
    doctor.install("mine", ["sass80_sass86.fatbin"], module=False)
    (tmp_path / "mine-1.0.dist-info/RECORD").write_text("")
    (tmp_path / "mine-1.0.dist-info/direct_url.json").write_text('{"dir_info": {"editable": true}}')
    assert doctor("--gpu", "H100", "--json").json()["at_fault"] == ["package"]


def test_another_interpreters_environment_is_read(tmp_path, cli, monkeypatch):
    venv.create(tmp_path / "other env", symlinks=True)
    (site,) = tmp_path.glob("other env/lib/*/site-packages")
    fatbin = oracles.ROOT / "tests/vectors/released/files/sass80_sass90a_sass100a.fatbin"
    files = {
        "mine-1.0.dist-info/METADATA": "Name: mine\nVersion: 1.0\n",
        "mine-1.0.dist-info/direct_url.json": '{"dir_info": {"editable": true}}',
        "mine/__init__.py": "raise SystemExit('imported')",
        "triton/__init__.py": "__version__ = '3.5.1'; raise SystemExit('imported')",
        "json.py": "raise SystemExit('the working folder was searched')",
    }
    for name, text in files.items():
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text(text)
    shutil.copy(fatbin, site / "mine/lib.so")
    fake_ptxas(site / "triton/backends/nvidia/bin", "12.8.93")
    monkeypatch.chdir(site)

    found = archroute.doctor("GB10", python=tmp_path / "other env")
    assert [(each.subject, each.code) for each in found.findings] == [
        ("driver", "driver_not_checked"),
        ("ptxas 12.8.93", "ptxas_degraded"),
        ("Triton's ptxas", "compiler_cannot_build"),
        ("mine 1.0", "library_lacks_gpu"),
    ]
    done = cli("doctor", "--gpu", "GB10", "--python", tmp_path / "other env/bin/python", "--json")
    assert (done.status, done.json()) == (1, found.to_dict())
    assert archroute.doctor("GB10").healthy


@pytest.mark.parametrize(
    ("python", "cause"),
    [("/no/such/python", "no Python at"), (7, "no Python at"), ("true", "does not answer")],
)
def test_what_is_no_interpreter_is_refused(python, cause):
    with pytest.raises(archroute.InvalidInput, match=cause):
        archroute.doctor("H100", python=python)


@pytest.fixture
def other_site(tmp_path):
    venv.create(tmp_path / "it's other", symlinks=True)
    (site,) = tmp_path.glob("it's other/lib/*/site-packages")
    (site / "triton").mkdir()
    (site / "triton/__init__.py").write_text("__version__ = '3.5.1'")
    fake_ptxas(site / "triton/backends/nvidia/bin", "12.8.93")
    return site


def compiler_finding(site):
    findings = archroute.doctor("GB10", python=site.parents[2]).findings
    return next(each for each in findings if each.code.startswith("compiler_"))


def test_the_cures_for_another_interpreter_are_for_that_one(other_site, cli):
    install = re.search(r"again: (.*) -m pip install", compiler_finding(other_site).remedy)[1]
    prefix = oracles.succeed("sh", "-c", f"{install} -c 'import sys; print(sys.prefix)'")
    assert prefix.strip() == str(other_site.parents[2])

    better = fake_ptxas(other_site / "nvidia/cu13/bin", "13.0.88")
    printed = cli("doctor", "--gpu", "GB10", "--python", other_site.parents[2]).out
    export = re.search(r'eval ".*"', printed.split("At fault")[1])[0]
    env = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "CUDA_HOME": "/none"}
    assert (
        oracles.succeed("sh", "-c", f"{export}; echo $TRITON_PTXAS_PATH", env=env) == f"{better}\n"
    )


def test_a_site_that_prints_or_adds_path_objects_is_still_read(other_site):
    (other_site / "noisy.pth").write_text(
        "import atexit, pathlib, sys; print('hello'); atexit.register(print, 'bye');"
        " sys.path.append(pathlib.Path('/somewhere'))\n"
    )
    assert compiler_finding(other_site).code == "compiler_cannot_build"


def test_a_wrapper_that_prints_our_name_is_still_read(other_site):
    (other_site / "wrapper.pth").write_text("import sys; print('archroute: using this venv')\n")
    assert compiler_finding(other_site).code == "compiler_cannot_build"


def test_an_interpreter_whose_packages_are_out_of_sight_is_not_called_healthy(other_site):
    (other_site / "container.pth").write_text("import sys; sys.prefix = '/in/a/container'\n")
    with pytest.raises(archroute.InvalidInput, match="/in/a/container, which is not on this"):
        compiler_finding(other_site)


def test_a_broken_interpreter_is_refused_in_its_own_words(tmp_path):
    (tmp_path / "python").write_text("#!/bin/sh\necho 'libpython3.so: not found' >&2; exit 127\n")
    (tmp_path / "python").chmod(0o755)
    with pytest.raises(archroute.InvalidInput, match=r"libpython3\.so: not found"):
        archroute.doctor("H100", python=tmp_path / "python")
