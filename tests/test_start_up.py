"""What keeps a first route and `detect` quick. benchmarks/speed.py measures how quick."""

import json
import os
import signal
import sys

import oracles
import pytest
import stand_in

import archroute
from archroute._database import lookup
from archroute._database.database import current_database
from archroute._host import programs
from archroute._model.record import Record

SLOW_TO_IMPORT = {"pathlib", "platform", "shutil", "subprocess", "tempfile"}


def loaded_by(code, **settings):
    script = f"import sys\nbefore = {{*sys.modules}}\n{code}\nprint(*sys.modules.keys() - before)"
    # -S, because an editable install's own hook imports pathlib.
    env = {**os.environ, **settings, "PYTHONPATH": os.pathsep.join([str(oracles.ROOT), *sys.path])}
    return oracles.succeed(sys.executable, "-S", "-c", script, env=env).splitlines()


def test_a_first_route_asks_two_ptxas_without_the_slow_imports(tmp_path):
    folders = [stand_in.fake_ptxas(tmp_path / v, v).parent for v in ("12.8.93", "13.0.88")]
    code = "import archroute; print(archroute.route('GB10').ptxas)"
    used, modules = loaded_by(code, PATH=os.pathsep.join(map(str, folders)))
    assert used == str(folders[1] / "ptxas")
    unwanted = SLOW_TO_IMPORT | {"json", "threading", "archroute._database.products"}
    assert unwanted & set(modules.split()) == set()


def test_detect_spares_them_too_and_leaves_ctypes_whole(tmp_path, stand_ins):
    gpus = [stand_in.gpu("NVIDIA GB10", "12.1", "1")]
    machine = stand_in.machine(stand_ins, gpus, gpus)
    machine["PATH"] = str(stand_in.fake_ptxas(tmp_path / "bin", "13.0.88").parent)
    detect = "from archroute._cli.main import main; main(['detect', '--json'])"
    *printed, modules = loaded_by(detect, **machine)
    assert json.loads("".join(printed))["devices"][0]["route"]["target"] == "sm_121a"
    assert (SLOW_TO_IMPORT | {"ctypes.util"}) & set(modules.split()) == set()

    afterwards = """import archroute; archroute.detect()
import pynvml; print(pynvml.find_library("c"))
import ctypes.util; print(ctypes.util.find_library("c"), ctypes.util.__file__)"""
    through_pynvml, direct, _ = loaded_by(afterwards, **{**machine, "PATH": oracles.SYSTEM_PATH})
    assert through_pynvml.startswith("libc.so")
    assert direct.startswith(through_pynvml) and direct.endswith("util.py")


@pytest.mark.parametrize("rival", ["GB10", "NVIDIA GB10", "gb-10", "TeslaGB 10"])
def test_an_overlays_namesake_makes_a_product_ambiguous(rival, overlay):
    overlay(f"format: 1\narchitectures:\n  '9.0':\n    products: [{rival}]\n")
    with pytest.raises(archroute.InvalidInput, match="ambiguous"):
        archroute.route("GB10", toolkit="13.0")


def test_a_listed_name_means_what_the_catalogue_says():
    db = current_database()
    for _, product in db.catalogue.products:
        # The vendor's word sends a name the long way.
        assert lookup.gpu(db, product.name) == lookup.gpu(db, f"NVIDIA {product.name}")


@pytest.mark.parametrize("toolkit", ["12.8", "13.0"])
def test_a_routes_own_to_dict_is_the_general_one_and_shares_nothing(toolkit):
    found = archroute.route("GB10", toolkit=toolkit, driver="13.0", output="ptx")
    expected = json.dumps(Record.to_dict(found))

    def spoil(value):
        if isinstance(value, dict | list):
            for part in list(value.values() if isinstance(value, dict) else value):
                spoil(part)
            value.clear()

    spoil(found.to_dict())
    assert json.dumps(found.to_dict()) == expected


def run(script):
    (outcome,) = programs.run_all([["/bin/sh", "-c", script]], 20)
    return outcome.status, outcome.output


def test_a_programs_status_and_all_its_output():
    assert run("echo out; echo err >&2; cat; exit 3") == (3, "out\nerr\n")
    assert run("head -c 3000000 /dev/zero") == (0, "\0" * 3_000_000)
    assert run("yes | head -1") == (0, "y\n")  # no complaint of a broken pipe
    assert run("echo early; exec >&- 2>&-; sleep 0.05; exit 4") == (4, "early\n")
    assert run("kill -KILL $$") == (-signal.SIGKILL, "")


def test_programs_that_fail_cost_only_their_own_answers_and_leave_nothing_open(tmp_path):
    before = os.listdir("/proc/self/fd")
    commands = [[str(tmp_path / "none")], ["/bin/sh", "-c", "exec sleep 60 >&- 2>&-"], ["true"]]
    missing, hung, sound = programs.run_all(commands, 0.4)
    assert (type(missing), type(hung), sound.status) == (FileNotFoundError, TimeoutError, 0)
    assert os.listdir("/proc/self/fd") == before


@pytest.mark.parametrize(
    "habit", ["signal.signal(signal.SIGCHLD, signal.SIG_IGN)", "os.closerange(0, 3)"]
)
def test_ptxas_is_asked_from_a_daemon(habit, tmp_path):
    ptxas = stand_in.fake_ptxas(tmp_path, "12.8.93")
    code = f"""import os, signal, archroute
answer = open({str(tmp_path / "answer")!r}, "w", buffering=1)
{habit}
print(archroute.route("H100", ptxas={str(ptxas)!r}).toolkit, file=answer)"""
    oracles.succeed(sys.executable, "-c", code)
    assert (tmp_path / "answer").read_text() == "12.8\n"
