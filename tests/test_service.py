import asyncio
import gc
import json
import re
import socket
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import httpx
import oracles
import pytest
import shipped
from oracles import loadable
from stand_in import gpu, machine

import archroute
from archroute.kernel import select_mma

ROUTE = "/v1/route?gpu=GB10&toolkit=13.0"


@pytest.fixture
def client(service):
    with httpx.Client(base_url=service.url, timeout=60, trust_env=False, verify=False) as connected:
        yield connected


def get(server, path):
    # Plain HTTP needs no certificates, which are slow to load.
    return httpx.get(server.url + path, timeout=60, trust_env=False, verify=False)


def test_the_same_json_as_the_library(client, cli):
    expected = archroute.route("GB10", toolkit="12.9", require=["tma", "cvt_fp4"]).to_dict()
    assert (
        client.get("/v1/route?gpu=GB10&toolkit=12.9&require=tma&require=cvt_fp4&driver=").json()
        == expected
    )
    question = {"gpu": [12, 1], "driver": "", "toolkit": "12.9", "require": ["tma", "cvt_fp4"]}
    assert client.post("/v1/route", json=question).json() == expected
    assert client.get("/v1/route?gpu=GB10").json() == archroute.route("GB10").to_dict()
    assert (
        client.get("/v1/architectures/DGX Spark").json() == archroute.architecture("GB10").to_dict()
    )
    assert archroute.architecture("5.0").to_dict() in client.get("/v1/architectures").json()
    assert client.get("/v1/features").json() == cli("show", "--json").json()
    assert (
        client.post("/v1/plan", json={"gpus": ["H100", 121]}).json()
        == archroute.plan(["H100", 121]).to_dict()
    )
    mma = {"gpu": "B200", "a": "mxfp8", "b": "mxfp4", "tile": [128, 128, 128], "stages": 3}
    assert client.post("/v1/mma", json=mma).json() == select_mma(**mma).to_dict()


@pytest.mark.oracle
def test_an_upload_is_judged_like_a_file(client, tmp_path, monkeypatch):
    (tmp_path / "upload").write_bytes(data := loadable.file("sass80_ptx80@9.1.fatbin").read_bytes())
    monkeypatch.chdir(tmp_path)
    assert (
        client.post("/v1/check?gpu=H100&driver=580", content=data).json()
        == archroute.check("upload", "H100", driver="580").to_dict()
    )


@pytest.mark.oracle
def test_it_never_uses_its_own_machines_ptxas(serve, on_path):
    on_path("12.8")
    with serve(env={"ARCHROUTE_PTXAS": oracles.ptxas("12.8")}) as server:
        answer = get(server, "/v1/route?gpu=GB10").json()
    assert (answer["toolkit"], answer["ptxas"]) == (shipped.NEWEST_TOOLKIT, None)
    assert "assumed" in answer["warnings"][0]


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("GET", "/v1/route", None, 422, "invalid_input"),
        ("GET", "/v1/route?gpu=V100&toolkit=13.0", None, 422, "no_route"),
        ("GET", "/v1/route?gpu=cuda:0", None, 422, "invalid_input"),
        ("GET", "/v1/route?gpu=H100&ptxas=/bin/true", None, 422, "invalid_input"),
        ("GET", "/v1/architectures/GPU-1234", None, 422, "invalid_input"),
        ("POST", "/v1/route", '{"gpu": "H100", "ptxas": "/bin/true"}', 422, "invalid_input"),
        ("POST", "/v1/route", '{"gpu": NaN}', 422, "invalid_input"),
        ("POST", "/v1/route", '{"gpu": "\\ud800"}', 422, "invalid_input"),
        ("POST", "/v1/route", "{", 422, "invalid_input"),
        ("POST", "/v1/route", "[" * 100_000, 400, "bad_request"),
        ("POST", "/v1/route", " " * (2 << 20), 413, "too_large"),
        ("POST", "/v1/routes", "[" + "{}," * 1000 + "{}]", 422, "invalid_input"),
        ("POST", "/v1/plan", '{"gpus": ["cuda:0"]}', 422, "invalid_input"),
        ("POST", "/v1/check?gpu=H100", "/etc/passwd", 422, "invalid_input"),
        ("GET", "/nowhere", None, 404, "not_found"),
        ("DELETE", "/v1/route", None, 405, "method_not_allowed"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_are_problem_documents(client, method, path, body, status, code):
    response = client.request(
        method, path, content=body, headers={"Content-Type": "application/json"}
    )
    assert response.headers["content-type"] == "application/problem+json"
    assert (response.status_code, response.json()["status"], response.json()["code"]) == (
        status,
        status,
        code,
    )
    assert response.json()["remedy"]
    assert "etag" not in response.headers


def test_a_batch_has_an_answer_or_an_error_for_each(client):
    answers = client.post(
        "/v1/routes",
        json=[{"gpu": "V100", "toolkit": "13.0"}, {"gpus": 1}, 7] + [{"gpu": "B300"}] * 997,
    ).json()
    assert [a.get("target") or a["code"] for a in answers] == [
        "no_route",
        *["invalid_input"] * 2,
        *["sm_103a"] * 997,
    ]


@pytest.mark.oracle
def test_the_etag_follows_the_databases_content(client, serve, overlay):
    first = client.get(ROUTE)
    assert "max-age" in first.headers["cache-control"]
    for sent, status in ((f'"x", W/{first.headers["etag"]}', 304), ('"other"', 200)):
        assert client.get(ROUTE, headers={"If-None-Match": sent}).status_code == status
    overlay("format: 1\narchitectures: {12.1: {limits: {blocks_per_sm: 1}}}")
    with serve() as changed:
        assert get(changed, ROUTE).headers["etag"] != first.headers["etag"]


def upload(server, headers):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    connection.sendall(f"POST /v1/check?gpu=H100 HTTP/1.1\r\nHost: x\r\n{headers}\r\n\r\n".encode())
    return connection


def test_the_upload_limit_holds_before_and_while_streaming(service):
    with upload(service, f"Content-Length: {1 << 40}") as connection:
        assert b" 413 " in connection.recv(100)
    with upload(service, "Transfer-Encoding: chunked") as connection:
        for _ in range(257):  # MiB, and never the chunk that ends the body
            connection.sendall(b"100000\r\n" + bytes(1 << 20) + b"\r\n")
        assert b" 413 " in connection.recv(100)


@pytest.mark.oracle
def test_a_stalled_upload_and_a_hung_nvml_block_neither_routing_nor_shutdown(serve, stand_ins):
    data = loadable.file("sass90.fatbin").read_bytes()
    with serve(env=machine(stand_ins, init="hang")) as server, ThreadPoolExecutor(50) as pool:
        with upload(server, f"Content-Length: {len(data)}") as stalled:
            hung = [pool.submit(get, server, "/v1/devices") for _ in range(50)]
            assert get(server, ROUTE).status_code == 200
            assert {each.result().status_code for each in hung} == {503}
            server.process.terminate()
            stalled.sendall(data)
            assert b" 200 " in stalled.recv(100)
        assert server.process.wait(30) == 0


@pytest.mark.usefixtures("drivers_ptxas")
@pytest.mark.oracle
def test_devices_answer_on_loopback(serve, stand_ins):
    with serve(env=machine(stand_ins, [gpu("NVIDIA GB10", "12.1", "1")])) as server:
        assert get(server, "/v1/devices").json()["devices"][0]["route"]["target"] == "sm_121a"


@pytest.mark.parametrize(("options", "status"), [([], 403), (["--expose-devices"], 200)])
@pytest.mark.oracle
def test_devices_elsewhere_need_the_flag(serve, options, status):
    with serve("--host", "0.0.0.0", *options) as server:
        assert get(server, "/v1/devices").status_code == status


def test_a_port_in_use_is_explained(service, cli):
    done = cli("serve", "--port", service.port)
    assert done.status == 2
    assert "--port" in done.err


@pytest.mark.oracle  # for its time
def test_metrics_add_up_across_workers_with_bounded_labels(serve):
    with serve("--workers", "2") as server, ThreadPoolExecutor(8) as pool:
        paths = (
            [ROUTE] * 60
            + [f"/v1/architectures/junk{n}" for n in range(20)]
            + [f"/junk{n}" for n in range(20)]
        )
        list(pool.map(lambda path: get(server, path), paths))
        scrapes = [get(server, "/metrics").text for _ in range(6)]
    for text in scrapes:
        counts = dict(re.findall(r'archroute_requests_total\{.*route="([^"]*)".*\} (\d+)', text))
        counts.pop("/metrics", None)
        assert counts == {"/v1/route": "60", "/v1/architectures/{gpu}": "20", "other": "20"}
        assert "junk" not in text


@pytest.mark.oracle  # for its time
def test_distinct_queries_leave_memory_flat(monkeypatch):
    from archroute.api.app import create_app

    for module in ("_library.routing", "_questions.route"):
        monkeypatch.setattr(f"archroute.{module}.MOST_ROUTES_KEPT", 16)
    transport = httpx.ASGITransport(create_app())

    async def memory_after(numbers):
        async with httpx.AsyncClient(transport=transport, base_url="http://test") as client:
            for n in numbers:
                assert (await client.get(f"/v1/route?gpu=GB10&toolkit=13.0.{n}")).status_code == 200
                archroute.route("GB10", toolkit=f"13.0.{n}")
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        warm, later = (
            asyncio.run(memory_after(range(32))),
            asyncio.run(memory_after(range(32, 192))),
        )
    finally:
        tracemalloc.stop()
    assert later - warm < 400_000  # keeping the 160 answers would take a MiB or more


@pytest.mark.oracle
def test_schemathesis_finds_no_error_and_no_mismatch(service, tmp_path):
    # A well-formed question may still name no GPU, so a 422 for one is right.
    options = "--checks all --exclude-checks positive_data_acceptance --max-examples 40 --seed 1"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{service.url}/openapi.json"]
    assert "Tested: 15" in oracles.succeed(*command, *options.split(), cwd=tmp_path)


def test_the_front_end_example(service):
    done = oracles.run(
        sys.executable,
        oracles.ROOT / "examples/front_end.py",
        "B300",
        "V100",
        "--service",
        service.url,
    )
    assert "-gencode arch=compute_103a,code=sm_103a -DPIPELINE_TMEM" in done.stdout
    assert (done.returncode, "12.9" in done.stdout) == (1, True)


def test_explain_gives_the_librarys_json_and_never_reads_the_servers_machine(client):
    text = "\ud800 nvcc fatal   : Unsupported gpu architecture 'compute_120'"
    for question in ({"text": text, "gpu": "GB10", "toolkit": 12.4}, {"text": "all is well"}):
        body, headers = json.dumps(question), {"Content-Type": "application/json"}
        answer = client.post("/v1/explain", content=body, headers=headers)
        assert answer.json() == archroute.explain(**question).to_dict()
    blank = {"text": "", "gpu": "", "toolkit": "", "driver": ""}
    assert client.post("/v1/explain", json=blank).json() == archroute.explain("").to_dict()
    local = client.post("/v1/explain", json={"text": "", "gpu": "cuda:0"})
    assert (local.status_code, "cannot see" in local.text) == (422, True)
    large = client.post("/v1/explain", json={"text": " " * 2**20})
    assert (large.status_code, "archroute explain" in large.json()["remedy"]) == (413, True)


def test_a_gpus_name_may_hold_a_slash(client):
    name = "nvidia.com/gpu.product=NVIDIA-A100-SXM4-80GB"
    assert client.get(f"/v1/architectures/{name}").json()["compute_capability"] == "8.0"
