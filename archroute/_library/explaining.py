"""What a pasted error means."""

from __future__ import annotations

from .._explain.results import Explanation
from .._questions.explain import ask_explain
from .._questions.session import GpuName, VersionName, current_session


def explain(
    text: str,
    gpu: GpuName | None = None,
    *,
    toolkit: VersionName | None = None,
    driver: VersionName | None = None,
) -> Explanation:
    """Find the cause of an error from a CUDA compiler, driver, loader or framework.

    The GPU, toolkit and driver are read from the text, which may include the output of nvidia-smi,
    collect_env or `nvcc --version`. An argument overrides the text.

    Args:
        text: One line or a whole log, of up to 16,777,216 characters. Colours, prefixes and
            timestamps are ignored.
        gpu: A compute capability, a product or a local device. With None, only the text is used,
            and not this machine.
        toolkit: The CUDA release of the compiler that ran.
        driver: The driver, as "580.95.05" or as its CUDA version, "13.0". For a local device the
            default is the local driver.

    Raises:
        InvalidInput: The text is too long, or an argument is malformed.
        NoDevice: There is no such local GPU.
    """
    return ask_explain(current_session(), text=text, gpu=gpu, toolkit=toolkit, driver=driver)
