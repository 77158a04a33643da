"""Add an invented GPU, and the toolkit that brings it, to a copy of `data/targets.yaml`."""

import shipped


def add_gpu(path, gpu, release):
    """The toolkit has no wheel: `verify` would rightly find that a real one lacks the GPU."""
    major, minor = shipped.numbers(shipped.NEWEST_PTX)
    ptx = f"{major}.{minor + 1}"
    targets = "".join(
        f"      {shipped.target(gpu, suffix)}: {{ptx: {ptx}, since: {release}}}\n"
        for suffix in ("", "f", "a")
    )
    additions = {
        "releases": f'  "{release}": {{ptx: {ptx}, ptxas: {release}.1, evidence: [reports]}}\n',
        "architectures": (
            f'  "{gpu}":\n    name: Invented\n    targets:\n{targets}'
            "    limits: {smem_per_block_optin: 101376, tmem_columns: 0}\n"
            "    products: [Imaginary 9000]\n"
            "    evidence: {targets: [reports], limits: [reports], products: [reports]}\n"
        ),
    }
    text = path.read_text()
    for heading, addition in additions.items():
        text = text.replace(f"\n{heading}:\n", f"\n{heading}:\n{addition}")
    path.write_text(text)
