"""A compiler front end that asks the service how to build for a fleet. It needs no archroute.

archroute serve &
python examples/front_end.py H100 B200 GB10 --toolkit 13.0
"""

from __future__ import annotations

import argparse
import json
import urllib.request
from typing import Any


def ask(service: str, questions: list[dict[str, str]]) -> Any:
    request = urllib.request.Request(
        f"{service}/v1/routes", json.dumps(questions).encode(), {"Content-Type": "application/json"}
    )
    try:
        with urllib.request.urlopen(request, timeout=10) as response:
            return json.load(response)
    except OSError as error:
        raise SystemExit(
            f"{service} gave no answer: {error}. Is `archroute serve` running?"
        ) from None


def main() -> int:
    parser = argparse.ArgumentParser(description="Print the nvcc command for each GPU.")
    parser.add_argument("gpus", nargs="+", metavar="GPU")
    parser.add_argument("--toolkit", default="latest")
    parser.add_argument("--service", default="http://127.0.0.1:8000")
    arguments = parser.parse_args()
    questions = [{"gpu": gpu, "toolkit": arguments.toolkit} for gpu in arguments.gpus]
    answers = ask(arguments.service, questions)
    for gpu, answer in zip(arguments.gpus, answers, strict=True):
        if "code" in answer:
            print(f"# {gpu}: {answer['detail']} {answer['remedy']}")
            continue
        print(f"# {gpu}", *answer["warnings"], sep=": ")
        options = " ".join([*answer["flags"]["nvcc"], f"-DPIPELINE_{answer['pipeline'].upper()}"])
        print(f"nvcc -cubin {options} kernel.cu -o {answer['cache_key']}.cubin")
    return any("code" in answer for answer in answers)


if __name__ == "__main__":
    raise SystemExit(main())
