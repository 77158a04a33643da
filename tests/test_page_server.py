"""What the server gives the page, without a browser."""

import httpx
import pytest
import shipped


@pytest.fixture(scope="module")
def client(service):
    with httpx.Client(base_url=service.url, trust_env=False, verify=False) as client:
        yield client


@pytest.mark.parametrize(
    "text, terms",
    [
        ("B200 RTX 5090", {"B200": ["10.0"], "RTX 5090": ["12.0"]}),
        ("rtx 5090 d vs gb10", {"rtx 5090 d": ["12.0"], "gb10": ["12.1"]}),
        ("NVIDIA H100 80GB HBM3 L4", {"NVIDIA H100 80GB HBM3": ["9.0"], "L4": ["8.9"]}),
        ("RTX 6000 Ada; A100 and T4", {"RTX 6000 Ada": ["8.9"], "A100": ["8.0"], "T4": ["7.5"]}),
        ("50 90", {"50": ["5.0"], "90": ["9.0"]}),
        ("A100 90a", {"A100": ["8.0"], "90a": ["9.0"]}),
        ("H100@535 sm_120a", {"H100@535": ["9.0"], "sm_120a": ["12.0"]}),
        ("g5.xlarge\u00a0(9, 0)", {"g5.xlarge": ["8.6"], "(9.0)": ["9.0"]}),
        ("RTX 5099 H100 tmem", {"RTX 5099": [], "H100": ["9.0"], "tmem": []}),
        ("Pascal", {"Pascal": ["6.0", "6.1", "6.2"]}),
        (" , ", {}),
    ],
)
def test_gpus_are_found_in_a_line(client, text, terms):
    found = client.get("/page/gpus", params={"text": text}).json()
    assert [(term["text"], term["gpus"]) for term in found] == list(terms.items())


@pytest.mark.parametrize("text", ["x " * 49, "x" * 501])
def test_a_line_that_is_too_long_is_refused_with_the_limit(client, text):
    response = client.get("/page/gpus", params={"text": text})
    assert response.status_code == 422
    assert "48 words or 500 characters" in response.json()["detail"]


def test_the_vocabulary_has_every_gpu_and_files_every_feature(client):
    words = client.get("/page/vocabulary").json()
    assert [gpu["capability"] for gpu in words["gpus"]] == shipped.GPUS
    filed = [name for names in words["groups"].values() for name in names]
    assert sorted(filed) == sorted(shipped.FACTS["features"])


@pytest.mark.parametrize("path", ["/", "/docs", "/page/main.js", "/page/swagger-ui.css"])
def test_a_file_has_the_strict_policy_and_is_sent_once(client, path):
    response = client.get(path)
    policy = "default-src 'self'; img-src data:; frame-ancestors 'none'"
    assert response.headers["content-security-policy"] == policy
    assert client.get(path, headers={"If-None-Match": response.headers["etag"]}).status_code == 304


def test_only_the_pages_files_are_served_and_none_is_in_the_schema(client):
    assert client.get("/page/vocabulary.py").json()["code"] == "not_found"
    paths = client.get("/openapi.json").json()["paths"]
    assert [path for path in paths if path.startswith(("/page", "/docs"))] == []
