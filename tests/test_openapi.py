"""The OpenAPI document, as a client's generator reads it."""

import httpx
import jsonschema_rs
import pytest


@pytest.fixture(scope="module")
def document(service):
    return httpx.get(f"{service.url}/openapi.json", trust_env=False).json()


def operations(document):
    return [each for methods in document["paths"].values() for each in methods.values()]


def test_everything_is_described(document):
    schemas = document["components"]["schemas"]
    described = {
        f"{name}.{key}": each
        for name, schema in schemas.items()
        for key, each in {"": schema, **schema["properties"]}.items()
    }
    for operation in operations(document):
        for each in (operation, *operation.get("parameters", [])):
            described[f"{operation['operationId']}.{each.get('name')}"] = each
    assert {"Route.pipeline", "Limits.tmem_columns", "get_route.require"} <= set(described)
    assert [name for name, each in described.items() if not each.get("description")] == []


def test_closed_sets_are_enums_and_limits_and_flags_are_named(document):
    schemas = document["components"]["schemas"]
    route = schemas["Route"]["properties"]
    assert route["pipeline"]["enum"] == ["tmem", "wgmma", "mma_v2", "mma_v1", "fma"]
    assert route["limits"]["$ref"].endswith("/Limits")
    assert route["flags"]["$ref"].endswith("/Flags")
    assert {"ptxas", "nvcc", "nvrtc", "llvm"} <= set(schemas["Flags"]["properties"])
    assert "partial" in schemas["Report"]["properties"]["verdict"]["enum"]
    assert "degraded" in schemas["Notice"]["properties"]["code"]["enum"]
    assert "too_large" in schemas["ProblemDocument"]["properties"]["code"]["enum"]
    asked = schemas["RouteRequest"]["properties"]["portability"]
    assert asked["anyOf"][0]["enum"] == ["device", "family", "forward"]


def test_operation_ids_are_short_and_distinct(document):
    ids = [operation["operationId"] for operation in operations(document)]
    assert document["paths"]["/v1/route"]["get"]["operationId"] == "get_route"
    assert len(set(ids)) == len(ids)
    assert max(map(len, ids)) <= 20


@pytest.mark.parametrize(
    ("name", "path", "body"),
    [
        ("RouteRequest", "/v1/route", {"gpu": [9, 0], "portability": " Family", "output": "PTX"}),
        (
            "RouteRequest",
            "/v1/route",
            {"gpu": 121, "toolkit": 13.0, "output": "", "require": "tma"},
        ),
        ("PlanRequest", "/v1/plan", {"arch_list": "90a", "format": "CUDAARCHS"}),
    ],
)
def test_the_document_allows_the_spellings_that_the_service_takes(
    document, service, name, path, body
):
    assert httpx.post(service.url + path, json=body, trust_env=False).status_code == 200
    jsonschema_rs.validate(document["components"]["schemas"][name], body)
