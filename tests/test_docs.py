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


def test_links_resolve_and_ci_runs_the_readmes_test_command():
    for page in PAGES:
        for link in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), link
    (command,) = (line for line in PAGES[0].read_text().splitlines() if "/pytest" in line)
    assert command in (oracles.ROOT / ".ci/run").read_text()
