"""Requests as people and proxies really send them."""

import gzip
import json

import oracles
import pytest
import serving
from serving import connected, problem, response_on

import archroute

ROUTE = "/v1/route?gpu=GB10&toolkit=13.0"
QUESTION = '{"gpu": "GB10", "toolkit": "13.0"}'
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
GZIP = {"Content-Encoding": "gzip"}
PARTS = {"Content-Type": "multipart/form-data; boundary=b"}
FILE_PART = b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n' + serving.ptx()


@pytest.fixture(scope="module")
def client(service):
    with serving.client(service) as connected_client:
        yield connected_client


def test_head_gives_the_headers_of_get_on_every_route(client):
    queries = {"/v1/route": "?gpu=GB10", "/v1/compare": "?a=B200&b=GB10"}
    documented = [
        p for p, ops in client.get("/openapi.json").json()["paths"].items() if "get" in ops
    ]
    paths = [path.format(gpu="GB10") + queries.get(path, "") for path in documented]
    for path in [*paths, "/", "/docs", "/openapi.json", "/page/vocabulary"]:
        got, head = client.get(path), client.head(path)
        assert (got.status_code, head.status_code, head.content) == (200, 200, b""), path
        for name in ["content-type", "etag"] + ["content-length"] * (path != "/metrics"):
            assert head.headers.get(name) == got.headers.get(name), path
    assert client.head("/v1/route").status_code == 422
    assert client.head("/v1/plan").headers["allow"] == "POST"
    assert client.delete("/v1/route").headers["allow"] == "GET, HEAD, POST"


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (QUESTION, FORM),
        (QUESTION, {}),
        (QUESTION, {"Content-Type": "text/plain"}),
        (QUESTION.encode("utf-8-sig"), {}),
        (QUESTION.encode("utf-16"), {}),
        (QUESTION + " " * 5000, {}),
        (gzip.compress(QUESTION.encode()), GZIP),
    ],
    ids=["curl -d", "no type", "text", "BOM", "UTF-16", "long", "gzip"],
)
def test_json_is_read_however_it_is_sent(client, body, headers):
    answer = client.post("/v1/route", content=body, headers=headers)
    assert answer.json() == archroute.route("GB10", toolkit="13.0").to_dict()


@pytest.mark.parametrize("path", ["route", "routes", "plan", "mma", "occupancy", "explain"])
@pytest.mark.parametrize(
    ("body", "headers", "status", "cause"),
    [
        ("gpu=H100", FORM, 422, "is not JSON"),
        ("{'gpu': 'H100'}", FORM, 422, "line 1 column 2"),
        ("", {}, 422, "empty"),
        ("7", {}, 422, "must be a JSON"),
        (FILE_PART, PARTS, 422, "multipart"),
        (b'{"gpu": "\xe9"}', {}, 400, "UTF-8"),
        ('{"a":' * 100_000, {}, 400, "nested"),
        (QUESTION, GZIP, 400, "gzip"),
        (QUESTION, {"Content-Encoding": "br"}, 400, "br"),
        (gzip.compress(b" " * (8 << 20)), GZIP, 413, "1 MiB"),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_a_body_that_cannot_be_read_has_its_cause_named(client, path, body, headers, status, cause):
    response = client.post(f"/v1/{path}", content=body, headers=headers)
    assert problem(response)[0] == status
    assert cause in response.json()["message"]


def test_a_batch_may_hold_text_that_utf_8_cannot(client):
    body = json.dumps([{"gpu": "\ud800"}, {"\ud800": 1}, {"gpu": "H100"}])
    answers = client.post("/v1/routes", content=body).json()
    assert [a.get("target") or a["code"] for a in answers] == [*["invalid_input"] * 2, "sm_90a"]


def test_curl_uploads_in_each_of_its_ways(service, tmp_path, monkeypatch):
    (tmp_path / "upload").write_bytes(serving.ptx())
    (tmp_path / "packed").write_bytes(gzip.compress(serving.ptx()))
    monkeypatch.chdir(tmp_path)

    def curl(query, *options):
        url = f"{service.url}/v1/check{query}"
        command = [oracles.program("curl"), "-s", "--noproxy", "*", *options, url]
        return json.loads(oracles.succeed(*command, cwd=tmp_path))

    expected = archroute.check("upload", "H100", driver="580").to_dict()
    query = "?gpu=H100&driver=580"
    assert curl(query, "--data-binary", "@upload") == expected
    assert curl(query, "--data-binary", "@packed", "-H", "Content-Encoding: gzip") == expected
    assert curl(query, "--data-binary", "@upload", "--http2") == expected
    assert curl(query, "-F", "file=@upload") == expected
    assert curl(query, "-F", "file=<upload") == expected
    assert curl("?driver=580", "-F", "any=@upload", "-F", "gpu=H100") == expected
    assert "--data-binary" in curl(query, "-d", "@upload")["remedy"]
    assert "2 files" in curl(query, "-F", "a=@upload", "-F", "b=@upload")["message"]
    assert "no files" in curl(query, "-F", "gpu=H100")["message"]
    assert "twice" in curl(query, "-F", "file=@upload", "-F", "gpu=A100")["message"]


@pytest.mark.parametrize(
    ("body", "headers", "expected"),
    [
        (FILE_PART, PARTS, (400, "bad_request")),
        (serving.ptx(), PARTS, (400, "bad_request")),
        (FILE_PART + b"\r\n--b--", {"Content-Type": "multipart/form-data"}, (400, "bad_request")),
        ((FILE_PART + b"\r\n") * 1000 + b"--b--", PARTS, (422, "invalid_input")),
    ],
    ids=["cut short", "no form", "no boundary", "many parts"],
)
def test_a_broken_form_is_not_judged(client, body, headers, expected):
    assert problem(client.post("/v1/check?gpu=H100", content=body, headers=headers)) == expected


def test_a_long_query_gets_the_answer_of_a_short_one(client):
    long = client.get(ROUTE + "&require=tma" * 100)
    short = client.get(ROUTE + "&require=tma")
    assert (long.json(), long.headers["etag"]) == (short.json(), short.headers["etag"])
    assert problem(client.get(ROUTE + "&a" * 5000)) == (422, "invalid_input")


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (b"GET /v1/route?gpu=RTX 5090 HTTP/1.1\r\n\r\n", (400, "bad_request")),
        (b"CONNECT localhost:1 HTTP/1.1\r\n\r\n", (400, "bad_request")),
        (b"GET /healthz HTTP/1.1\r\nCookie: ".ljust(64 << 10, b"x"), (431, "too_large")),
        (b"GET /v1/route?gpu=".ljust(64 << 10, b"x"), (431, "too_large")),
    ],
    ids=["a bare space", "a tunnel", "a header", "a URL"],
)
def test_what_never_reaches_a_route_is_a_problem_document_too(service, sent, expected):
    with connected(service, sent) as connection:
        assert problem(response_on(connection)) == expected


def test_the_limit_on_headers_is_for_each_request(client):
    for _ in range(4):
        assert client.get(ROUTE, headers={"Cookie": "x" * 60_000}).status_code == 200


@pytest.mark.oracle
def test_under_a_prefix_whether_or_not_the_proxy_strips_it(serve):
    with serve("--root-path", "tools/archroute/") as server, serving.client(server) as client:
        for prefix in ("", "/tools/archroute"):
            etag = client.get(prefix + ROUTE).headers["etag"]
            assert client.get(prefix + ROUTE, headers={"If-None-Match": etag}).status_code == 304
            large = b" " * (2 << 20)
            assert problem(client.post(f"{prefix}/v1/routes", content=large)) == (413, "too_large")
            upload = client.post(f"{prefix}/v1/check?gpu=H100", content=serving.ptx() + large)
            assert upload.json()["verdict"] == "jit"
            assert client.put(f"{prefix}/v1/route").headers["allow"] == "GET, HEAD, POST"
        assert client.get("/tools/archroute").headers["location"] == "/tools/archroute/"
        assert client.get("/openapi.json").json()["servers"] == [{"url": "/tools/archroute"}]
        assert 'route="/v1/route",status="304"} 2' in client.get("/metrics").text


@pytest.mark.parametrize("prefix", ["https://example.com/archroute", "/a b", "/é", "/.."])
def test_a_prefix_that_is_no_path_is_explained(cli, prefix):
    done = cli("serve", "--root-path", prefix)
    assert (done.status, "--root-path" in done.err) == (2, True)
