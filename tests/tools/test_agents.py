"""Whole jobs through MCP, with results passed on by id."""

import json
import threading

import anyio
import pytest
from mcp import Client
from sklearn.datasets import load_iris

import swarm_nx_adapters
from swarm_nx import InputError, bat_communities, load, read_graph
from swarm_nx_tools import store
from swarm_nx_tools.commands.result import ResultRequest
from swarm_nx_tools.request import Outcome
from swarm_nx_tools.server import build_server
from tests.support import INCIDENTAL, call_tool, cli, cli_json


def drive(root, job):
    async def session():
        async with Client(build_server(root)) as client:

            async def call(tool, **arguments):
                reply = await client.call_tool(tool, arguments)
                assert not reply.is_error, reply.content[0].text
                assert len(reply.content[0].text) < 8000
                return reply.structured_content | {"attached": reply.content[1:]}

            return await job(call, client)

    return anyio.run(session)


def test_page_look_up_score_draw_and_restart_without_a_rerun(tmp_path):
    async def job(call, _):
        found = await call("communities", path="example:planted", seed=0)
        path, rows, offset = found["result_id"], [], 0
        while offset is not None:
            page = await call("result", path=path, offset=offset, limit=900)
            rows, offset = rows + page["rows"], page["next_offset"]
        assert sorted(int(node) for node, _ in rows) == list(range(1000))
        [[_, home]] = (await call("result", path=path, node=7))["rows"]
        fellows = await call("result", path=path, group=home)
        assert sorted(int(node) for node, _ in fellows["rows"]) == list(range(50))
        scores = (await call("evaluate", path=path, reference=path))["metrics"]
        assert (scores["nmi"], scores["modularity"]) == (1, pytest.approx(found["modularity"]))
        drawn = await call("result", path=path, picture=True, output="a.gexf", plot="a.svg")
        assert [item.mime_type for item in drawn["attached"]] == ["image/png"]
        again = await call("communities", path="example:planted", initial=path, effort="fast")
        assert again["modularity"] == found["modularity"]

    drive(tmp_path, job)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.gexf", "a.svg"]


def test_biclusters_are_scored_by_id_and_from_a_file(tmp_path):
    async def job(call, _):
        found = await call("biclusters", path="example:blocks", n_biclusters=2, output="a.tsv")
        by_id = await call("evaluate", path=found["result_id"], reference="a.tsv")
        from_file = await call("evaluate", path="a.tsv", matrix="example:blocks")
        assert by_id["metrics"]["recovery"] == 1
        assert by_id["metrics"]["coverage"] == from_file["metrics"]["coverage"] == found["coverage"]

    drive(tmp_path, job)


def test_eight_calls_at_once_give_the_answer_of_one(tmp_path):
    async def job(call, _):
        replies = []

        async def search():
            replies.append(await call("sweep", path="example:planted", steps=3, seed=1))

        async with anyio.create_task_group() as calls:
            for _ in range(8):
                calls.start_soon(search)
        return replies

    alone = cli_json("sweep", "example:planted", "--steps", 3, "--seed", 1)["steps"]
    assert [reply["steps"] for reply in drive(tmp_path, job)] == [alone] * 8


def test_the_schemas_stay_small(tmp_path):
    async def job(_, client):
        return (await client.list_tools()).tools

    listed = [[tool.description, tool.input_schema] for tool in drive(tmp_path, job)]
    assert len(json.dumps(listed)) < 45_000


def test_a_fuzzy_result_too_wide_for_a_table_is_held(tmp_path):
    (tmp_path / "pairs.tsv").write_text("".join(f"a{i}\tb{i}\n" for i in range(11_000)))
    reply = call_tool(tmp_path, "fuzzy", path="pairs.tsv", seed=0)
    assert not reply.is_error, reply.content
    assert reply.structured_content["n_communities"] == 11_000
    assert reply.structured_content["result_id"].startswith("result:")


def test_the_store_forgets_the_least_recently_used():
    held, found = store.Store(), bat_communities(read_graph("example:karate"))
    names = [f"result:{number}" for number in range(store.MAX_RESULTS + 1)]
    for name in names:
        held.add(name, Outcome(None, found))
    assert held.named_by(ResultRequest(path=names[1]))[names[1]].result is found
    with pytest.raises(InputError, match="not held"):
        held.named_by(ResultRequest(path=names[0]))


def test_the_command_line_reads_saved_results_and_label_files(write):
    labels = write("node,side\n0,teacher\n33,officer\n", "labels.csv")
    saved = labels.with_name("a.json")
    options = "--fixed", labels, "--n-communities", 2, "--stability", 2, "--rewirings", 5
    reply = cli_json("communities", "example:karate", *options, "--output", saved)
    assert sorted(reply["fixed"].values()) == [0, 1]
    assert (reply["stability"]["runs"], reply["structure"]["rewirings"]) == (2, 5)
    assert cli_json("result", saved, "--node", 33)["rows"][0][:3] == [
        "33",
        reply["fixed"]["officer"],
        "officer",
    ]
    assert "not in this result" in cli("result", saved, "--node", "nobody").stdout
    assert "'O'" in cli("communities", "example:karate", "--fixed", write("O,a\n1,b\n2,a\n")).stderr


def test_slips_are_understood_or_answered_with_the_remedy(tmp_path):
    async def job(call, client):
        edges = [["SST (1_at)", "b"], ["c", "d"]]
        path = (await call("communities", edges=edges))["result_id"]
        for node in "sst", "1_at":
            [[name, _]] = (await call("result", path=path.removeprefix("result:"), node=node))[
                "rows"
            ]
            assert name == "SST (1_at)"
        assert "past the last of 4" in (await call("result", path=path, offset=4))["notes"][0]
        for arguments, words in [
            ({"result_id": path}, "Give path. A result_id goes in place of a file's name"),
            ({"path": path, "gene": "b"}, "result has no gene. It takes path, node"),
            ({"path": path, "limit": 0}, "limit is 0. Input should be greater"),
            ({"path": path, "group": 9}, "Ids run from 0 to 1"),
            ({"path": "karate"}, "inspect lists the files and examples"),
        ]:
            reply = await client.call_tool("result", arguments)
            assert reply.is_error
            assert words in reply.content[0].text

    drive(tmp_path, job)


def test_null_and_empty_arguments_mean_not_given(tmp_path):
    async def job(call, client):
        [tool] = [tool for tool in (await client.list_tools()).tools if tool.name == "communities"]
        given = {"path": "example:karate", "seed": 1}
        replies = [
            await call("communities", **dict.fromkeys(tool.input_schema["properties"], x) | given)
            for x in (None, "", [])
        ]
        return [reply | INCIDENTAL for reply in (*replies, await call("communities", **given))]

    *filled, plain = drive(tmp_path, job)
    assert filled == [plain] * 3


def test_no_schema_has_a_union_among_a_lists_items(tmp_path):
    def items(schema):
        for key, value in schema.items():
            if key == "items":
                yield value
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, dict):
                    yield from items(part)

    async def job(_, client):
        return (await client.list_tools()).tools

    tools = drive(tmp_path, job)
    found = [
        x for t in tools for schema in (t.input_schema, t.output_schema) for x in items(schema)
    ]
    assert len(found) > len(tools)
    assert [
        x for x in found if isinstance(x.get("type"), list) or {"anyOf", "oneOf"} & set(x)
    ] == []


def test_of_two_overlapping_calls_only_one_creates_the_file(tmp_path, monkeypatch):
    both_checked, search = threading.Barrier(2, timeout=60), swarm_nx_adapters.bat_communities

    def waiting(*arguments, **keywords):
        both_checked.wait()
        return search(*arguments, **keywords)

    monkeypatch.setattr(swarm_nx_adapters, "bat_communities", waiting)

    async def job(_, client):
        replies = {}

        async def write(name):
            arguments = {"path": f"example:{name}", "output": "a.json"}
            replies[name] = await client.call_tool("communities", arguments)

        async with anyio.create_task_group() as calls:
            calls.start_soon(write, "karate")
            calls.start_soon(write, "lesmis")
        return replies

    written, refused = sorted(drive(tmp_path, job).values(), key=lambda reply: reply.is_error)
    assert (written.is_error, refused.is_error) == (False, True)
    assert "overwrite=true" in refused.content[0].text
    assert len(load(tmp_path / "a.json").nodes) == written.structured_content["nodes"]


def test_two_calls_lead_from_a_file_to_described_groups(tmp_path):
    iris = load_iris(as_frame=True)
    iris.data.assign(species=iris.target_names[iris.target]).to_csv(
        tmp_path / "iris.csv", index=False
    )

    async def job(call, _):
        network = await call("communities", path="example:lesmis", seed=0)
        assert "Valjean" in [group["members"][0] for group in network["communities"]]
        assert "conductance" in network["communities"][0]["about"]
        table = await call("clusters", path="iris.csv", n_clusters=3, seed=0)
        assert "species=setosa (50 of 50); petal length (cm) 1.462" in table["clusters"][1]["about"]
        blocks = await call("biclusters", path="example:blocks", mode="significant", seed=0)
        named = await call("enrich", path=blocks["result_id"], genes=["a1", "a2", "a3"])
        [term] = named["terms"]
        assert blocks["biclusters"][term["group"]]["rows"][0].startswith("a")
        drawn = await call("result", path=blocks["result_id"], group=1, picture=True)
        assert len(drawn["attached"]) == 1
        homes = (await call("result", path=network["result_id"], node=["Cosette", "myriel"]))[
            "homes"
        ]
        assert [home["node"] for home in homes] == ["Cosette", "Myriel"]
        assert homes[0]["partners"][0] == "Valjean"

    drive(tmp_path, job)


def test_the_command_line_looks_up_several_nodes_and_draws_a_group(tmp_path):
    saved, picture = tmp_path / "a.json", tmp_path / "a.svg"
    cli_json("communities", "example:lesmis", "--seed", 0, "--output", saved)
    assert len(cli_json("result", saved, "--node", "Javert", "--node", "Marius")["homes"]) == 2
    assert "--data" in cli("result", saved, "--group", 1, "--plot", picture).stderr
    reply = cli_json(
        "result", saved, "--group", 1, "--per-group", "--data", "example:lesmis", "--plot", picture
    )
    assert "conductance" in reply["columns"] and "Group 1" in picture.read_text()
