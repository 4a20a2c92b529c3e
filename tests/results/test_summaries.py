"""One summary, the same in the console, `repr`, a notebook, a reply and the report."""

import html
import json
import pickle
import re
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import swarm_nx
from swarm_nx.errors import spelt
from swarm_nx.methods.selection import search
from swarm_nx.run import Run
from swarm_nx_adapters.formats.saved import to_json
from swarm_nx_adapters.output import saving
from swarm_nx_adapters.results.base import KINDS
from swarm_nx_tools.cli import as_flag
from tests.support import call_tool, cli

SAVED = Path(__file__).parents[1] / "saved"
QUICK = {"seed": 0, "effort": "fast"}
NO_TIME = {"time_limit": 1e-9}
NOTHING = "Nothing shown beyond chance"
# For each kind of result: the command, its arguments, and words that its verdicts must hold.
CASES = {
    "communities": ("communities", {"path": "random.csv"}, [NOTHING]),
    "rewired": ("communities", {"path": "random.csv", "rewirings": 5}, [NOTHING, "rewired"]),
    "unfinished": (
        "communities",
        {"path": "random.csv", "rewirings": 5, "stability": 3} | NO_TIME,
        ["rewirings, so it gives no p-value", "stability runs, after 0 of 3", "will not repeat"],
    ),
    "hierarchy": ("hierarchy", {"path": "random.csv"}, [NOTHING]),
    "sweep": ("sweep", {"path": "random.csv", "steps": 3}, ["No communities"]),
    "fuzzy": ("fuzzy", {"path": "clique.csv"}, ["No division"]),
    "layers": ("layers", {"path": "kinds.csv"}, ["coupled only to the next"]),
    "modules": ("modules", {"path": "example:complexes"} | NO_TIME, ["time limit"]),
    "clusters": ("clusters", {"path": "noise.csv", "n_clusters": 3}, ["No gaps"]),
    "unlogged": ("clusters", {"path": "raw.csv", "n_clusters": 2}, ["unlogged"]),
    "biclusters": (
        "biclusters",
        {"path": "noise.csv", "mode": "residue", "n_biclusters": 1},
        ["Noise has such biclusters too"],
    ),
    "candidates": (
        "candidates",
        {"path": "noise.csv", "groups": "samples.csv", "control": "well"},
        ["No gene is significant"],
    ),
    "selection": ("select", {"path": "noise.csv", "target": "s0"}, ["The model predicts no"]),
    "predictions": ("predict", {"path": "noise.csv", "model": "model.json"}, ["model predicts no"]),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root, rng = tmp_path_factory.mktemp("noise"), np.random.default_rng(0)
    edges = nx.to_pandas_edgelist(nx.gnm_random_graph(200, 800, seed=1))
    edges.to_csv(root / "random.csv", index=False)
    edges.assign(layer=np.repeat(["work", "kin", "sport"], [300, 300, 200])).to_csv(
        root / "kinds.csv", index=False
    )
    nx.to_pandas_edgelist(nx.complete_graph(8)).to_csv(root / "clique.csv", index=False)
    samples = [f"s{j}" for j in range(8)]
    noise = pd.DataFrame(rng.normal(size=(120, 8)), [f"g{i}" for i in range(120)], samples)
    noise.rename_axis("gene").to_csv(root / "noise.csv")
    np.exp2(8 + noise + rng.normal(0, 3, (120, 1))).rename_axis("gene").to_csv(root / "raw.csv")
    sheet = pd.DataFrame({"sample": samples, "group": ["well", "ill"] * 4})
    sheet.to_csv(root / "samples.csv", index=False)
    swarm_nx.save(swarm_nx.butterfly_features(noise, "s0", **QUICK), root / "model.json")
    return root


def printed(command, **arguments):
    path = arguments.pop("path")
    done = cli(command, path, *(f"--{name.replace('_', '-')}={x}" for name, x in arguments.items()))
    assert done.exit_code == 0, done.output
    return done.stdout


def served(root, tool, **arguments):
    reply = call_tool(root, tool, **arguments)
    assert not reply.is_error, reply.content
    assert len(reply.content[0].text.encode()) < 8000
    return reply.structured_content


def words(text):
    """The same whichever way an interface spells an option."""
    return " ".join(re.findall("[a-z0-9]+", re.sub("--no-|--|=(?i:true|false)", "", text).lower()))


def visible(page):
    return html.unescape(re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", " ", page))


def without_seconds(text):
    return re.sub(r"[\d.]+ s\.", "", text)


def test_every_kind_of_result_has_a_case():
    for name in dir(swarm_nx):
        getattr(swarm_nx, name)
    assert KINDS.keys() <= CASES.keys()


@pytest.mark.parametrize("case", CASES)
def test_every_verdict_reaches_every_rendering(case, root, monkeypatch):
    monkeypatch.chdir(root)
    # Pictures hold no verdict, and would take most of this test's time.
    monkeypatch.setattr("swarm_nx_adapters.output.report.panels", lambda *_: [])
    command, arguments, expected = CASES[case]
    arguments = arguments if command == "predict" else arguments | QUICK
    kept = []
    monkeypatch.setattr(saving, "to_json", lambda found: kept.append(found) or to_json(found))
    console = printed(command, **arguments, output=f"{case}.json")
    reply = served(root, command, **arguments, output=f"{case}.html")
    [fresh], loaded = kept, swarm_nx.load(f"{case}.json")
    assert all(part in " ".join(fresh.verdicts()) for part in expected)
    renderings = [console, " ".join(reply["verdicts"]), printed("result", path=f"{case}.json")]
    renderings.append(visible(Path(f"{case}.html").read_text("utf-8")))
    renderings += [" ".join(served(root, "result", path=f"{case}.json")["verdicts"])]
    for found in fresh, loaded, pickle.loads(pickle.dumps(fresh)):
        swarm_nx.save(found, "again.html")
        page = Path("again.html").read_text("utf-8")
        renderings += [
            str(found.summary()),
            repr(found),
            visible(found._repr_html_()),
            visible(page),
        ]
    for verdict in fresh.verdicts():
        assert [text for text in renderings if words(verdict) not in words(text)] == []
    assert console.startswith(spelt(fresh.verdicts()[0], as_flag))
    assert words(console).startswith(words(str(loaded.summary())))


def test_python_prints_what_the_command_prints():
    found = swarm_nx.bat_communities(swarm_nx.read_graph("example:lesmis"), seed=0)
    console = printed("communities", path="example:lesmis", seed=0)
    assert words(without_seconds(console)) == words(without_seconds(str(found.summary())))
    assert "Valjean, Cosette" in console


def test_a_report_from_a_saved_result_keeps_its_test_and_its_command(tmp_path):
    (folder := tmp_path / "private").mkdir()
    nx.to_pandas_edgelist(nx.ring_of_cliques(6, 6)).to_csv(folder / "ties.csv", index=False)
    asked = {"path": "private/ties.csv", "rewirings": 5, "seed": 3}
    served(tmp_path, "communities", **asked, output="a.json")
    served(tmp_path, "result", path="a.json", output="a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "<h1>Communities of ties.csv</h1>" in page and "Significant: the score" in page
    assert "swarm-nx communities ties.csv --rewirings=5 --seed=3<" in page and "Bridges" in page
    assert "private" not in page + (tmp_path / "a.json").read_text("utf-8")


def test_a_python_call_is_kept_in_a_form_that_repeats_it(tmp_path):
    layers = [nx.karate_club_graph()] * 2
    found = swarm_nx.bat_layers(layers, coupling=float("inf"), weight=None, resolution=2)
    swarm_nx.save(found, tmp_path / "a.json")
    origin = swarm_nx.load(tmp_path / "a.json").origin
    assert (origin.weight, origin.options["resolution"]) == (None, 2)
    assert eval(origin.call, {"swarm_nx": swarm_nx, "layers": layers}) == found


def test_modularity_is_shown_with_the_resolution_that_it_is_taken_at():
    graph = nx.karate_club_graph()
    chosen = swarm_nx.bat_communities(graph, resolution=0.5, seed=0)
    expected = nx.community.modularity(graph, chosen, resolution=0.5)
    assert f"modularity {expected:.6g} at resolution 0.5." in repr(chosen)
    automatic = swarm_nx.bat_communities(graph, resolution="auto", seed=0)
    assert f"modularity {nx.community.modularity(graph, automatic):.6g}." in repr(automatic)


def test_a_significant_test_is_never_contradicted():
    found = swarm_nx.bat_communities(nx.ring_of_cliques(6, 6), rewirings=5, seed=0)
    found.evidence = -1000.0
    assert found.significance.significant and "chance" not in str(found.summary())


def test_shuffles_that_the_time_limit_cuts_short_give_no_p_value(monkeypatch):
    shuffle, done = search._shuffled_figure, []

    def until_the_fifth(job, index, run):
        done.append(index)
        return shuffle(job, index, run)

    def out_of_time(run):
        if len(done) >= 5:
            run.stop_reason = "time_limit"
        return len(done) >= 5

    monkeypatch.setattr(search, "_shuffled_figure", until_the_fifth)
    monkeypatch.setattr(Run, "out_of_time", out_of_time)
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 5)), columns=[*"abcde"])
    found = swarm_nx.butterfly_features(table, table.a + 0.1 * table.b**2, shuffles=19, **QUICK)
    assert 0 < len(found.shuffled) < 19 and found.p_value is None
    assert "of 19, so they give no p-value. Raise time_limit" in repr(found)
    assert "p =" not in str(found.summary())


def test_a_models_summary_has_its_equation_and_names_its_outliers():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(60, 4)), [f"c{i}" for i in range(60)], [*"abcd"])
    table["y"] = 2 * table.a - table.b + rng.normal(0, 0.1, 60)
    table.loc["c7", "y"] += 2
    found = swarm_nx.butterfly_features(table, "y", **QUICK)
    summary = found.summary()
    [equation] = [line for line in summary.findings if line.startswith("Equation: y = ")]
    computed = table.eval(equation.removeprefix("Equation: y = "))
    assert computed.tolist() == pytest.approx(found.fitted, abs=1e-3)
    [outliers] = [table for table in summary.tables if table.title == "Outliers"]
    assert pd.DataFrame(outliers.columns).query("large_residual").row.tolist() == ["c7"]


@pytest.mark.parametrize(
    "path",
    [path for path in sorted(SAVED.glob("format-*/*.*")) if path.with_suffix(".json").exists()],
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_a_result_of_an_earlier_release_summarises_with_what_it_has(path, tmp_path, monkeypatch):
    monkeypatch.setattr("swarm_nx_adapters.output.report.panels", lambda *_: [])
    found = swarm_nx.load(path) if path.suffix == ".json" else pickle.loads(path.read_bytes())
    summary = found.summary(whole=True)
    swarm_nx.save(found, tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    for text in str(summary), repr(found), visible(found._repr_html_()), visible(page):
        assert summary.findings[0] in text
    tables = json.loads(re.search('application/json">(.*)</script>', page)[1])["tables"]
    assert [len(table["rows"]) for table in tables] == list(map(len, summary.tables)) != []


@pytest.mark.parametrize("command", ["communities", "hierarchy", "fuzzy", "modules", "layers"])
@pytest.mark.parametrize("letter", ["n", "東"])
def test_long_names_leave_a_reply_under_8_kb(command, letter, tmp_path):
    graph = nx.relabel_nodes(nx.ring_of_cliques(40, 12), lambda node: f"{node}{letter * 150}")
    edges = nx.to_pandas_edgelist(graph)
    if command == "layers":
        edges = pd.concat([edges.assign(layer=1), edges[::2].assign(layer=2)])
    edges.to_csv(tmp_path / "long.csv", index=False)
    extra = {"stability": 2} if command == "communities" else {}
    assert served(tmp_path, command, path="long.csv", output="a.json", **QUICK, **extra)["findings"]
    for asked in {}, {"by": "node"}, {"by": "group"}, {"node": list(graph)[:40]}:
        assert served(tmp_path, "result", path="a.json", data="long.csv", **asked)["rows"]


def test_names_stay_text_in_a_notebook_and_a_terminal():
    graph = nx.relabel_nodes(nx.barbell_graph(4, 0), {3: "<img src=x>", 4: "a,\x1b[2J"})
    found = swarm_nx.bat_communities(graph, seed=0)
    assert "<img" not in found._repr_html_() and "&lt;img src=x&gt;" in found._repr_html_()
    assert '"a,\\x1b[2J"' in str(found.summary())


def test_a_pickle_does_not_carry_the_network():
    found = swarm_nx.bat_communities(nx.complete_graph(200), seed=0)
    assert len(pickle.dumps(found)) < 200 * 199 // 2


def test_a_sorted_list_is_summarised_as_it_was_found():
    found = swarm_nx.bat_modules(nx.karate_club_graph(), seed=0)
    before = str(found.summary()).splitlines()
    found.sort(key=len)
    [added] = [line for line in str(found.summary()).splitlines() if line not in before]
    assert "sorted or edited" in added
