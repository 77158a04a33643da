"""The service's baseline: the parameters of GET /v1/route, and a constant answer."""

from typing import Annotated

from fastapi import FastAPI, Query

app = FastAPI()


@app.get("/v1/route")
async def route(
    gpu: str,
    toolkit: str | None = None,
    driver: str | None = None,
    require: Annotated[list[str] | None, Query()] = None,
    portability: str = "device",
    output: str = "cubin",
    max_ptx: str | None = None,
) -> dict[str, str]:
    return {"target": "sm_121a"}
