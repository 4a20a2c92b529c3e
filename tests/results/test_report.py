"""The report, as a reader meets it in a browser."""

import base64
import io
import re
import shutil
import warnings

import networkx as nx
import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

import swarm_nx
from swarm_nx_adapters.plots import FURTHER_FONTS
from tests.support import cli_json

BROWSERS = "chromium", "chromium-browser", "google-chrome"
AWKWARD = ["</script><script>document.title='x'</script>", "Pontmercy, Marius", "北京"]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("no Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))

    def open_file(path):
        page.goto(path.as_uri())
        return page

    yield open_file
    page.close()
    assert errors == []


@pytest.fixture(scope="module")
def cliques(tmp_path_factory):
    """600 groups, more than the page shows at once. Many names contain 425, and one is it."""
    graph = nx.disjoint_union_all([nx.complete_graph(4)] * 600)
    graph = nx.relabel_nodes(graph, lambda node: AWKWARD[node] if node < 3 else str(2499 - node))
    path = tmp_path_factory.mktemp("report") / "cliques.html"
    found = swarm_nx.bat_communities(graph, effort="fast", seed=0)
    swarm_nx.save(found, path)
    return found, path


def rows_of(page):
    return page.locator("section").first.locator("tbody tr")


def test_an_exact_member_comes_first_and_is_marked(cliques, opened):
    found, path = cliques
    page = opened(path)
    page.fill("#search", "425")
    [home] = [number for number, group in enumerate(found) if "425" in group]
    ids = rows_of(page).locator("td:first-child").all_inner_texts()
    assert int(ids[0]) == home > min(map(int, ids))
    assert page.locator("mark").all_inner_texts() == ["425"]


def test_printing_shows_every_row_and_cuts_no_column(cliques, opened):
    page = opened(cliques[1])
    assert rows_of(page).count() == 500
    count = "rows = document.querySelector('tbody').rows.length"
    page.evaluate(f"addEventListener('beforeprint', () => {count})")
    pages = len(re.findall(rb"/Type /Page\b", page.pdf(format="A4")))
    assert page.evaluate("rows") == 600 and pages > 600 / 80
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    assert page.locator(".scroll").first.evaluate(
        "box => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth"
    )


def test_a_wide_table_wraps_on_a_phone_and_on_paper(opened, tmp_path):
    search = "candidates example:expression --group-by group --control control --effort fast"
    cli_json(*search.split(), "--output", tmp_path / "a.html")
    page = opened(tmp_path / "a.html")
    for media, width in ("screen", 360), ("print", 700):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 700})
        assert page.locator("table").evaluate("t => t.getBoundingClientRect().right") <= width


def test_members_stay_text_and_can_be_told_apart_and_copied(cliques, opened):
    page = opened(cliques[1])
    page.fill("#search", "pontmercy, marius")
    rows_of(page).first.click()
    members = {*AWKWARD, "2496"}
    assert set(page.locator("tr.lists .name").all_inner_texts()) == members
    page.evaluate("addEventListener('copy', (event) => { copied = event.target.value })")
    page.click("tr.lists button")
    assert set(page.evaluate("copied").split("\n")) == members and page.title() == "Communities"


def pictures(path):
    encoded = re.findall(r'svg\+xml;base64,([^"]*)', path.read_text("utf-8"))
    return [base64.b64decode(picture).decode() for picture in encoded]


def test_rows_carry_their_pictures_colours_and_the_browser_draws_the_names(opened, tmp_path):
    graph = nx.relabel_nodes(nx.ring_of_cliques(3, 4), {0: "北京"})
    swarm_nx.save(swarm_nx.bat_communities(graph, seed=0), tmp_path / "a.html")
    network, sizes = pictures(tmp_path / "a.html")
    assert ">北京</text>" in network
    swatches = rows_of(opened(tmp_path / "a.html")).locator(".swatch")
    styles = swatches.evaluate_all("all => all.map((swatch) => swatch.style.background)")
    shown = ["".join(f"{int(x):02x}" for x in re.findall(r"\d+", style)) for style in styles]
    assert shown == re.findall("fill: #(?!ffffff)(.{6})", sizes)


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        ("layers example:drift", ["Events", "Moves", "merges into"]),
        ("hierarchy example:lesmis", ["Levels", "parent", "Bridges"]),
        ("fuzzy example:overlapping", ["Nodes in several", "% in "]),
        ("modules example:complexes --annotations example:complexes --no-guide", ["FDR"]),
    ],
)
def test_the_page_has_the_tables_that_the_result_has(search, expected, opened, tmp_path):
    cli_json(*search.split(), "--seed", 0, "--effort", "fast", "--output", tmp_path / "a.html")
    text = opened(tmp_path / "a.html").inner_text("#tables")
    assert [words for words in expected if words not in text] == []


def test_each_bicluster_is_drawn(tmp_path):
    reply = cli_json("biclusters", "example:blocks", "--seed", 0, "--output", tmp_path / "a.html")
    drawn = re.findall(r">Bicluster (\d+) \(boxed", "".join(pictures(tmp_path / "a.html")))
    assert len(drawn) > 1 and drawn == list(map(str, range(reply["n_biclusters"])))


def test_chinese_names_are_drawn_in_an_installed_font():
    if set(FURTHER_FONTS).isdisjoint(get_font_names()):
        pytest.skip("No font for Chinese is installed.")
    graph = nx.relabel_nodes(nx.complete_graph(3), dict(enumerate(["北京", "上海", "广州"])))
    ax = swarm_nx.plot(swarm_nx.bat_communities(graph), graph, ax=Figure().subplots())
    with warnings.catch_warnings(record=True, action="always") as caught:
        ax.figure.savefig(io.BytesIO())
    assert "北京" in [text.get_text() for text in ax.texts] and not caught
