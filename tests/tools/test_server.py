import json
import socket
import subprocess
import threading
import time
from pathlib import Path

import anyio
import jsonschema
import pytest
from mcp import Client, StdioServerParameters

from swarm_nx_tools import server
from swarm_nx_tools.root import choose_root
from tests.support import COMMAND, INCIDENTAL, call_tool, cli, cli_json


def error_of(root, **arguments):
    reply = call_tool(root, "communities", **arguments)
    assert reply.is_error
    return reply.content[0].text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_real_client_over_stdio(write, mode):
    root = write('graph [ node [ label "é'.encode("latin-1"), "broken.gml").parent
    expected = cli_json("communities", "example:karate", "--seed", 1)
    progress = []

    async def note(done, total, message):
        progress.append(done)

    async def session():
        start = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp"], cwd=root)
        async with Client(start, mode=mode) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert "modularity" in tools["communities"].output_schema["properties"]
            assert (await client.call_tool("communities", {"path": "broken.gml"})).is_error
            arguments = {"path": "example:karate", "seed": 1}
            return await client.call_tool("communities", arguments, progress_callback=note)

    assert anyio.run(session).structured_content | INCIDENTAL == expected | INCIDENTAL
    assert progress


def test_a_real_client_over_loopback_http(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    async def session():
        async with Client(f"http://127.0.0.1:{port}/mcp") as client:
            return await client.call_tool("communities", {"edges": [[1, 2], [3, "x", 0.5]]})

    with subprocess.Popen([*COMMAND, "mcp", "--root", tmp_path, "--http", str(port)]) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            groups = anyio.run(session).structured_content["communities"]
        finally:
            process.terminate()
    assert [group["members"] for group in groups] == [["1", "2"], ["3", "x"]]


def test_cancellation_ends_the_search_and_the_server_goes_on(long_job):
    async def session():
        async with Client(server.build_server(long_job.parent)) as client:
            with anyio.CancelScope() as scope:

                async def cancel(*_):
                    scope.cancel()

                job = {"path": long_job.name, "effort": "thorough", "output": "late.tsv"}
                await client.call_tool("communities", job, progress_callback=cancel)
            while any(thread.name.startswith("swarm-nx") for thread in threading.enumerate()):
                await anyio.sleep(0.05)
            return await client.call_tool("communities", {"path": "example:karate"})

    assert anyio.run(session).structured_content["n_communities"] == 4
    assert not long_job.with_name("late.tsv").exists()


def test_a_call_gets_a_time_limit_and_a_bounded_reply(long_job, monkeypatch):
    monkeypatch.setattr(server, "SEARCH_SECONDS", 0)
    reply = call_tool(long_job.parent, "communities", path=long_job.name, effort="thorough")
    assert reply.structured_content["stop_reason"] == "time_limit"
    assert len(reply.content[0].text) < 8000
    assert "result tool" in reply.structured_content["notes"][-1]


def test_errors_are_the_clis_words(write):
    path = write("a,b,1\n,b,1\n")
    said = cli("communities", path).stderr.removeprefix("Error: ").strip()
    assert said in error_of(path.parent, path=path.name)


def test_misspelt_and_missing_arguments_are_refused(tmp_path):
    assert "sede" in error_of(tmp_path, path="example:karate", sede=4)
    assert "either path" in error_of(tmp_path)


def test_an_undefined_score_is_null(tmp_path):
    reply = call_tool(tmp_path, "communities", edges=[["a", "b", 0]])
    assert reply.structured_content["modularity"] is None


def test_files_stay_under_the_root(write):
    secret = write("a,b\n", "secret.csv")
    root = secret.with_name("root")
    root.mkdir()
    (root / "link.csv").symlink_to(secret)
    (root / "up").symlink_to(secret.parent)
    (root / "dangling.csv").symlink_to(secret.with_name("new.csv"))
    for path in "../secret.csv", str(secret), "link.csv", "up/secret.csv", "dangling.csv":
        assert "outside the root" in error_of(root, path=path)
        assert "outside the root" in error_of(
            root, path="example:karate", output=path, overwrite=True
        )
    assert sorted(file.name for file in secret.parent.iterdir()) == ["root", "secret.csv"]
    assert secret.read_text() == "a,b\n"


def test_a_file_is_replaced_only_on_request(write):
    old = write("precious", "a.tsv")
    assert "overwrite" in error_of(old.parent, path="example:karate", output="a.tsv")
    assert old.read_text() == "precious"
    call_tool(old.parent, "communities", path="example:karate", output="a.tsv", overwrite=True)
    assert old.read_text().startswith("node\tcommunity\n")


def test_started_in_the_home_folder_it_opens_no_files(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    for folder in tmp_path, tmp_path.anchor:
        monkeypatch.chdir(folder)
        assert choose_root(None) is None
    assert choose_root(tmp_path) == tmp_path
    assert "--root" in error_of(None, path="a.csv")
    assert not call_tool(None, "communities", path="example:karate").is_error


def test_a_call_that_is_cancelled_while_drawing_writes_nothing(tmp_path, monkeypatch):
    drawing, cancelled, ended = threading.Event(), threading.Event(), threading.Event()
    execute = server.execute

    def slow_render(*_, **__):
        drawing.set()
        assert cancelled.wait(60)
        while not is_cancelled():
            time.sleep(0.01)
        return b"picture"

    def is_cancelled():
        try:
            anyio.from_thread.check_cancelled()
        except BaseException:
            return True
        return False

    def watched(*arguments):
        try:
            return execute(*arguments)
        finally:
            ended.set()

    monkeypatch.setattr("swarm_nx_adapters.plots.render", slow_render)
    monkeypatch.setattr(server, "execute", watched)

    async def session():
        async with Client(server.build_server(tmp_path)) as client:
            job = {"path": "example:karate", "output": "a.tsv", "plot": "a.png"}
            async with anyio.create_task_group() as calls:
                calls.start_soon(client.call_tool, "communities", job)
                assert await anyio.to_thread.run_sync(drawing.wait, 60)
                cancelled.set()
                calls.cancel_scope.cancel()
            assert await anyio.to_thread.run_sync(ended.wait, 60)

    anyio.run(session)
    assert list(tmp_path.iterdir()) == []


def test_schemas_suit_strict_clients_and_admit_the_documented_edges():
    tools = {tool.name: tool for tool in anyio.run(server.build_server(None).list_tools)}
    everything = json.dumps([[tool.input_schema, tool.output_schema] for tool in tools.values()])
    assert '"exclusiveMinimum"' not in everything and '"const"' not in everything
    arguments = {"edges": [["a", "b"], ["b", "c", 2.5], [1, 2]], "resolution": "auto"}
    jsonschema.validate(arguments, tools["communities"].input_schema)
    assert "above 0" in error_of(None, path="example:karate", time_limit=0)
