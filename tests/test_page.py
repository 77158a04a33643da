"""The page at `/` and the API docs at `/docs`, in a real Chromium."""

import json
import re

import oracles
import pytest
import shipped
from playwright.sync_api import expect, sync_playwright

import archroute

pytestmark = pytest.mark.oracle
expect.set_options(timeout=30_000)

TOO_OLD = "nvcc fatal : Unsupported gpu architecture 'compute_120'"
# What only a user of the command or the library could do. `env` is a fix for one's own machine.
NOT_FOR_VISITORS = re.compile(
    r"archroute (show|route|plan|doctor|check|verify|export|kernels|mma|detect|explain)\b"
    r"|--(keep|cmake|kernel|gpu|toolkit|format)\b(?!-)|ARCHROUTE_|cuda:0|route\(|`"
)


@pytest.fixture(scope="module")
def tab(service):
    """One for all the tests, since each new one starts a process."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=oracles.program("chromium"), args=["--disable-quic", "--disable-gpu"]
        )
        page = browser.new_page(
            base_url=service.url, permissions=["clipboard-read", "clipboard-write"]
        )
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(service.url) or faults.append(sent.url))
        yield page, faults


@pytest.fixture
def page(tab):
    """No script may fail, break the content policy, or ask anything of another server."""
    page, faults = tab
    faults.clear()
    page.set_viewport_size({"width": 800, "height": 600})
    page.context.new_cdp_session(page).send("Page.resetNavigationHistory")
    yield page
    page.unroute_all()
    assert faults == []


def field(page, label):
    return page.get_by_label(label, exact=True).filter(visible=True)


def answer(page):
    return page.locator(".answer:not([inert])").filter(visible=True)


def visit(page, address):
    """As Back or Forward does, which is cheaper than loading the page again."""
    script = "to => { history.pushState(null, '', to); dispatchEvent(new Event('popstate')) }"
    page.evaluate(script, address)


def copied(page, what):
    page.get_by_label(f"Copy {what}").press("Enter")
    expect(page.get_by_label(f"Copy {what}")).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def expect_row(page, name, *values):
    heading = page.get_by_role("rowheader", name=name, exact=True)
    expect(page.get_by_role("row").filter(has=heading).locator("td")).to_have_text(values)


def expect_columns(page, *targets):
    expect(page.locator("#matrix .target")).to_have_text(targets)


def test_a_route_by_keyboard_at_a_url_that_can_be_shared(page):
    page.goto("/")
    for key in [*["Tab"] * 7, *"GB10", "Tab", *"12.8", "Enter"]:
        page.keyboard.press(key)
    expect(answer(page)).to_contain_text("sm_120 degraded")
    shared = page.url
    page.get_by_role("link", name="See it with CUDA 12.9").press("Enter")
    expect(answer(page).locator(".headline")).to_contain_text("sm_121a")
    expect(answer(page)).to_contain_text("Shared memory per block, with opt-in99 KiB")
    assert copied(page, "the nvcc flags") == "-gencode arch=compute_121a,code=sm_121a"
    for go in (page.go_back, lambda: page.goto(shared)):
        go()
        expect(answer(page)).to_contain_text("CUDA 12.9 or newer")


def test_a_route_takes_features_and_portability_and_shows_every_loss(page):
    page.goto("/?gpu=B300&toolkit=12.8")
    page.get_by_text(re.compile(r"^\d+ features lost$")).click()
    lost = archroute.route("B300", toolkit="12.8").lost_features
    shown = page.locator("details[open] li > code").all_text_contents()
    assert len(shown) > 30 and sorted(shown) == sorted(lost)
    field(page, "Toolkit").fill("13.0")
    field(page, "Required features").fill("tmem TMA, Tensor-Memory")
    page.get_by_label("Portability").select_option("family")
    field(page, "Toolkit").press("Enter")
    expect(answer(page).locator(".headline")).to_contain_text("sm_100f")
    field(page, "Required features").fill("wgmma")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no target for it has wgmma")


def test_an_old_answer_is_marked_and_cannot_be_copied(page):
    page.goto("/?gpu=H100")
    copy, status = page.locator("#answer .copy").first, page.get_by_role("status")
    expect(copy).to_be_enabled()
    field(page, "GPU").fill("B200")
    expect(status).to_contain_text("out of date")
    expect(copy).to_be_disabled()

    held = []
    page.route("**/v1/route?*", lambda route: held.append(route))
    with page.expect_request("**/v1/route?*"):
        page.keyboard.press("Enter")
    expect(status).to_contain_text("Waiting")
    expect(copy).to_be_disabled()
    field(page, "GPU").fill("GB10")  # so the answer is old when it comes
    held[0].continue_()
    expect(page.locator("#answer")).to_contain_text("sm_100a")
    expect(status).to_contain_text("out of date")
    expect(copy).to_be_disabled()

    page.evaluate(
        "() => { const real = AbortSignal.timeout; "
        "AbortSignal.timeout = ms => real.call(AbortSignal, ms / 200) }"
    )
    page.keyboard.press("Enter")
    expect(answer(page)).to_contain_text("did not answer in 20 seconds")
    expect(copy).to_have_count(0)
    held[1].abort()


def test_a_failure_is_named_and_one_question_is_one_history_entry(page):
    page.route("**/v1/features", lambda route: route.abort())
    page.goto("/?view=features")
    field(page, "Filter features").fill("tmem")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    expect(page.locator("#features")).not_to_contain_text("Nothing matches")
    page.unroute("**/v1/features")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("rowheader", name="tensor_memory")).to_be_visible()

    page.get_by_role("link", name="Route").click()
    entries = page.evaluate("history.length")
    field(page, "GPU").fill("H100")
    for status, body in [(502, "<h1>Bad</h1>"), (504, '{"error": "upstream"}'), (200, "<p>Log in")]:
        reply = {"status": status, "body": body}
        page.route("**/v1/route?*", lambda route, _, reply=reply: route.fulfill(**reply), times=1)
        page.get_by_role("button", name="Route").click()
        expect(answer(page).get_by_role("alert")).to_contain_text(f"sent HTTP {status}")
    page.get_by_role("button", name="Route").dblclick()
    expect(answer(page)).to_contain_text("sm_90a")
    assert page.evaluate("history.length") == entries + 1


def test_two_gpus_in_any_field_lead_to_their_comparison(page):
    def expect_comparison():
        expect(page).to_have_url("/?view=compare&a=B200&b=RTX+5090")
        expect_row(page, "tensor memory", "tensor_memory", "no")
        expect_row(page, "Shared memory per block, with opt-in", "227 KiB", "99 KiB")

    page.goto("/")
    field(page, "GPU").fill("B200 RTX 5090")
    page.keyboard.press("Enter")
    expect_comparison()
    expect(page.get_by_role("heading", level=2)).to_be_focused()
    page.get_by_text(re.compile(r"^\d+ features lost$")).click()
    lost = archroute.compare("B200", "RTX 5090").lost
    assert sorted(page.locator("details[open] li > code").all_text_contents()) == sorted(lost)
    page.go_back()
    expect(field(page, "GPU")).to_have_value("")

    visit(page, "?view=compare&a=B200+vs+RTX+5090")
    expect_comparison()
    for name in ("targets", "filter"):
        visit(page, f"?{name}=B200+RTX+5090")
        expect_columns(page, "sm_100a", "sm_120a")
        page.get_by_role("link", name="Compare B200 with RTX 5090").click()
        expect_comparison()


def test_a_build_list_has_each_format_and_what_it_costs(page):
    page.goto("/?gpu=H100+B200+B300&toolkit=13.0")  # three GPUs lead here
    expect(answer(page)).to_contain_text("Build sm_90a and sm_100f.")
    assert copied(page, "the cmake list") == "90a-real;100f-real"
    assert copied(page, "the torch list") == "9.0a;10.0a;10.3a"
    expect(page.locator(".cost", has_text="B200")).to_contain_text("loses int8 on tcgen05")
    page.get_by_role("link", name="keeps every feature").click()
    expect(answer(page)).to_contain_text("Build sm_90a, sm_100a and sm_103a.")
    page.get_by_label("PTX for future GPUs").check()
    page.get_by_role("button", name="Make the list").click()
    page.reload()
    expect(answer(page)).to_contain_text("as PTX")
    expect(answer(page)).to_contain_text("No GPU loses a feature")
    visit(page, "?view=plan&gpus=B300&toolkit=12.8")
    expect(answer(page)).to_contain_text("features that CUDA 12.8 cannot give GPU 10.3")


def test_a_pasted_error_is_explained_and_its_link_keeps_it_from_the_server(page):
    page.goto("/?view=explain")
    field(page, "Error or log").fill(f"\nmake: building\n{TOO_OLD}")
    page.keyboard.press("Control+Enter")
    assert "compute_120" in page.url.partition("#")[2]
    assert "compute_120" not in page.url.partition("#")[0]
    shared = page.url
    for _ in range(2):
        expect(answer(page)).to_contain_text("Use CUDA 12.8 or newer")
        expect(answer(page)).to_contain_text("Line 3")
        page.goto("about:blank")
        page.goto(shared)
    page.locator("textarea").fill("make: building " * 1000 + f"\n{TOO_OLD}")
    page.get_by_role("button", name="Explain").click()
    page.reload()
    expect(answer(page)).to_contain_text("too long for a link")
    expect(answer(page)).to_contain_text("Line 2")


def test_no_message_asks_for_what_a_visitor_lacks(page):
    page.goto("/")
    for address, said in {
        "?gpu=RTX+5099": "Did you mean RTX 5090",
        "?gpu=0": "not a compute capability",
        "?gpu=H100&require=wgma": "Did you mean wgmma",
        f"?gpu={shipped.UNKNOWN_GPU}": "unknown to the database",
        f"?gpu={shipped.UNKNOWN_GPU}&require=tmem": "no route",
        f"?gpu=B200&toolkit={shipped.UNKNOWN_TOOLKIT}": "does not know CUDA",
        "?gpu=B200": "If yours is another, fill in Toolkit",
        "?view=compare&a=sm_103a&b=H100&toolkit=12.8": "does not know sm_103a",
        "?view=plan&gpus=B200,B300,sm_120a,GB10": "fill in CMake version",
        "?view=plan&gpus=A100,B200&require=tmem": "no target for it",
        "?view=explain#text=hello": "No known error",
    }.items():
        visit(page, address)
        expect(answer(page)).to_contain_text(said)
        assert not NOT_FOR_VISITORS.search(answer(page).text_content()), address

    rows = (oracles.ROOT / "tests/vectors/errors.jsonl").read_text().splitlines()
    remedies = [c.remedy for row in rows for c in archroute.explain(json.loads(row)["text"]).causes]
    script = """async texts => {
        const { advice } = await import("./page/advice.js");
        return texts.map(text => advice(text).map(part => part.textContent ?? part).join(""));
    }"""
    worded = page.evaluate(script, remedies)
    assert any(map(NOT_FOR_VISITORS.search, remedies))
    assert [text for text in worded if not text or NOT_FOR_VISITORS.search(text)] == []
    assert [t.count("pip install") for t in worded] == [t.count("pip install") for t in remedies]


def test_either_filter_takes_gpus_and_features_as_people_type_them(page):
    page.goto("/?targets=100a&filter=wgmma")
    names = page.locator("#matrix [scope=row]")
    for fields, wanted, unwanted in [
        ("filter=tmem&targets=100a", ["tensor_memory", "tcgen05_cp"], "tma"),
        ("filter=tensor-memory&targets=100a", ["tensor_memory"], "wgmma"),
        ("filter=tcgen05,+fp4&targets=100a", ["tcgen05_i8", "cvt_fp4"], "wgmma"),
        ("filter=tcgen05+fp4&targets=100a", ["tcgen05_nvfp4"], "cvt_fp4"),
        ("filter=64&targets=100a", ["mma_f64"], "wgmma"),
        ("targets=100a+TMEM", ["tensor_memory"], "wgmma"),
        ("filter=tma&targets=H100+B200&differ=1", ["tma_gather4"], "tma_reduce"),
    ]:
        visit(page, f"?{fields}")
        expect(page.get_by_role("status")).to_contain_text("features")
        shown = names.evaluate_all(
            "all => all.map(th => th.textContent.slice(0, -th.lastChild.textContent.length))"
        )
        assert set(wanted) <= set(shown) and unwanted not in shown, fields
    for fields, columns in [
        ("filter=B200+tmem", ["sm_100", "sm_100f", "sm_100a"]),
        ("filter=T4+tmem", ["sm_75"]),
        ("filter=L2&targets=89+999", ["sm_89"]),
        ("filter=tmem&targets=50+9.0", ["sm_50", "sm_90", "sm_90a"]),
        ("filter=tmem&targets=p5.48xlarge,+Jetson+Thor", ["sm_90a", "sm_110a"]),
        ("filter=tmem&targets=a100+90a", ["sm_80", "sm_90a"]),
    ]:
        visit(page, f"?{fields}")
        expect_columns(page, *columns)
    expect(page.locator("#matrix .gpu").last).to_contain_text("HopperH100")
    field(page, "Filter features").fill("qqq")
    expect(page.get_by_role("status")).to_contain_text("Nothing matches “qqq”")


def test_a_cell_shows_its_evidence_and_back_closes_it(page):
    page.goto("/?targets=100a+103a")
    field(page, "Filter features").press_sequentially("tcgen05 i8")
    expect(page.locator("#matrix td")).to_have_text(["8.6", "\u2013"])
    for key in [*["Tab"] * 6, "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    dialog = page.get_by_role("dialog")
    for text in ("tcgen05_i8 on sm_103a", "Not supported", "kind::i8", "assembled"):
        expect(dialog).to_contain_text(text)
    page.go_back()
    expect(dialog).to_be_hidden()
    expect(page.get_by_label("tcgen05_i8 on sm_103a: not supported")).to_be_focused()
    for key in ["ArrowUp", "Enter"]:
        page.keyboard.press(key)
    for text in ("GB300", "runs on this compute capability alone"):
        expect(dialog).to_contain_text(text)
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("cell="))

    visit(page, "?targets=B200&filter=tmem")
    page.get_by_label("tensor_memory on sm_100: not supported, but sm_100a has it").click()
    dialog.get_by_role("button", name="See it on sm_100a").click()
    page.reload()
    expect(dialog).to_contain_text("Assembles from PTX 8.6")


def test_a_released_address_shows_its_route_and_its_matrix(page):
    page.goto("/?gpu=B200&toolkit=12.8&driver=570&output=ptx&filter=dp4a&targets=3&retired=1")
    expect(answer(page)).to_contain_text("arch=compute_100a,code=compute_100a")
    expect(page.locator("#matrix .target").first).to_have_text("sm_35")
    field(page, "Filter targets or GPUs").fill("90")
    expect_columns(page, "sm_90", "sm_90a")
    assert "gpu=B200" in page.url


def test_what_a_user_typed_stays_text(page):
    page.goto("/")
    typed = "<img src=x><b>bold</b>"
    for address in ("?gpu=", "?gpu=H100&require=", "?view=compare&a=H100&b=", "?view=plan&gpus="):
        visit(page, address + typed)
        expect(page.get_by_role("alert")).to_contain_text("<img")
    visit(page, f"?view=explain#text={TOO_OLD} {typed}")
    expect(answer(page)).to_contain_text(typed)
    visit(page, f"?filter={typed}")
    expect(page.get_by_role("status")).to_contain_text("<img")
    expect(page.locator("img, b")).to_have_count(0)


@pytest.mark.parametrize("width, scheme", [(320, "dark"), (1280, "light")])
def test_no_view_needs_sideways_scrolling(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 740})
    page.emulate_media(color_scheme=scheme)
    page.goto("/")
    for address, said in {
        "?gpu=B300&toolkit=12.8": "sm_100",
        "?gpu=" + "x" * 150: "Unknown GPU",
        "?view=compare&a=B200&b=RTX+PRO+6000+Blackwell+Server+Edition": "99 KiB",
        "?view=plan&gpus=A100+H100+B200+B300+RTX+5090": "What it costs",
        f"?view=explain#text={TOO_OLD} {'x' * 150}": "12.8",
        "?filter=tmem": "tensor_memory",
    }.items():
        visit(page, address)
        expect(page.locator("section:not([hidden])")).to_contain_text(said)
        page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == width, address


def test_the_page_and_the_api_docs_work_behind_a_proxy_that_adds_a_prefix(page, service):
    prefix, outside = f"{service.url}/tools/gpu/", []

    def proxy(route):
        if not route.request.url.startswith(prefix):
            outside.append(route.request.url)
            return route.abort()
        route.continue_(url=f"{service.url}/{route.request.url.removeprefix(prefix)}")

    page.route("**/*", proxy)
    page.goto(f"{prefix}?gpu=H100+B200")
    page.get_by_role("link", name="A build list for both").click()
    expect(answer(page)).to_contain_text("Build sm_90a")
    page.get_by_role("link", name="API docs").click()
    expect(page.get_by_text("OAS 3.1")).to_be_visible()
    operation = page.locator(".opblock-post", has=page.locator("[data-path='/v1/route']"))
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text('"target": "sm_100a"')
    expect(operation.locator(".request-url")).to_contain_text(f"{prefix}v1/route")
    assert outside == []
