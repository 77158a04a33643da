"""Every `pycon` and `console` block in the docs is run, and its output compared."""

import doctest
import re
import shlex
import shutil

import oracles
import pytest

PAGES = [oracles.ROOT / "README.md", *sorted((oracles.ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(language):
    found = {
        page.name: re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())
        for page in PAGES
    }
    return [pytest.param(texts, id=name) for name, texts in found.items() if texts]


@pytest.fixture(autouse=True)
def example_files(tmp_path, monkeypatch):
    fatbin = oracles.ROOT / "tests/vectors/released/files/sass80_sass90a_sass100a.fatbin"
    shutil.copy(fatbin, tmp_path / "kernels.fatbin")
    (tmp_path / "kernel.ptx").write_text(
        oracles.module("8.7", "sm_120", "setmaxnreg.dec.sync.aligned.u32 40;")
    )
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("texts", blocks("pycon"))
def test_python_examples(texts):
    test = doctest.DocTestParser().get_doctest("\n".join(texts), {}, "docs", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("texts", blocks("console"))
def test_command_examples(texts, cli):
    for example in re.split(r"(?m)^\$ archroute ", "".join(texts))[1:]:
        command, _, expected = example.partition("\n")
        done = cli(*shlex.split(command))
        assert doctest.OutputChecker().check_output(expected, done.out + done.err, FLAGS), (
            done.out + done.err
        )


@pytest.mark.parametrize("texts", blocks("yaml"))
def test_overlay_examples_load(texts, overlay, cli):
    for text in texts:
        overlay(text)
        assert cli("show").status == 0


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors(page):
    """The headings' anchors as GitHub makes them, where a repeated one gets a number."""
    headings = re.findall(r"(?m)^#+ (.+)$", prose(page))
    slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
    repeats = [slugs[:index].count(slug) for index, slug in enumerate(slugs)]
    return {f"{slug}-{n}" if n else slug for slug, n in zip(slugs, repeats, strict=True)}


def broken_links(page):
    def resolves(link):
        path, _, anchor = link.partition("#")
        linked = page.parent / path if path else page
        return linked.exists() and (not anchor or anchor in anchors(linked))

    return [link for link in re.findall(r"\]\(([^)]+)\)", prose(page)) if not resolves(link)]


def test_every_link_leads_to_a_file_and_a_heading():
    assert [(page.name, link) for page in PAGES for link in broken_links(page)] == []


def test_a_missing_file_or_heading_is_seen(tmp_path):
    (tmp_path / "other.md").write_text(
        "# A route's `flags`\n## Twice\n## Twice\n```sh\n# code\n```\n"
    )
    good = ["other.md", "other.md#a-routes-flags", "other.md#twice-1", "#here"]
    bad = ["gone.md", "other.md#here", "other.md#twice-2", "other.md#code", "#twice"]
    (tmp_path / "page.md").write_text("# Here\n" + " ".join(f"[x]({link})" for link in good + bad))
    assert broken_links(tmp_path / "page.md") == bad


def test_ci_runs_the_readmes_test_command():
    (command,) = (line for line in PAGES[0].read_text().splitlines() if "/pytest" in line)
    assert command in (oracles.ROOT / ".ci/run").read_text()
