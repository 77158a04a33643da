"""The manual: its examples are run, its links lead somewhere, and its references are whole."""

import ast
import doctest
import importlib
import inspect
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


def public_members(value):
    """What a user can give to a function, or read on an instance."""
    if inspect.isfunction(value):
        return list(inspect.signature(value).parameters)
    if not inspect.isclass(value) or issubclass(value, Exception):
        return []
    ours = [base for base in value.__mro__ if base.__module__.startswith("archroute.")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    return [name for name in names - {"to_dict"} if not name.startswith("_")]


@pytest.mark.parametrize("module", ["", ".kernel", ".integrations.triton"])
def test_the_library_reference_has_every_public_name(module):
    """test_database.py fails while the page is stale."""
    module = importlib.import_module(f"archroute{module}")
    page = (oracles.ROOT / "docs/library.md").read_text()
    part = page.split(f"\n## {module.__name__}\n")[1].split("\n## ")[0]
    sections = dict(re.findall(r"(?ms)^### (?:class )?(\w+)\n(.*?)(?=^###|\Z)", part))
    for name in module.__all__:
        assert name in sections or f"\n| `{name}` |" in part
        for member in public_members(getattr(module, name)):
            assert re.search(rf"[`( ]{member}[`(:=,)]", sections[name]), (name, member)
    assert not re.search(r"\|  \|", part), "something has no docstring"


def test_the_codes_page_has_each_key_that_a_notice_is_given():
    page = (oracles.ROOT / "docs/codes.md").read_text().split("\n## Problems")[0]
    documented = dict(re.findall(r"(?m)^\| `(\w+)` \|.*\|([^|]*)\|$", page))
    sources = (path.read_text() for path in oracles.ROOT.glob("archroute/**/*.py"))
    given = {
        (node.args[0].value, keyword.arg)
        for source in sources
        if "notice(" in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "notice"
        for keyword in node.keywords
        if keyword.arg and isinstance(node.args[0], ast.Constant)
    }
    assert ("limits_unknown", "limits") in given
    assert [(code, key) for code, key in given if f"`{key}`" not in documented[code]] == []
