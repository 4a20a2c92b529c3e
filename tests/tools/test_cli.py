import json
import os
import signal
import subprocess
import sys

import pytest

import swarm_nx
from tests.support import COMMAND, cli, cli_json, python


def test_the_reply_and_the_file_equal_the_function(tmp_path):
    options = "--seed", 4, "--resolution", 1.5, "--output", tmp_path / "a.json"
    reply = cli_json("communities", "example:lesmis", *options)
    expected = swarm_nx.bat_communities(
        swarm_nx.read_graph("example:lesmis"), seed=4, resolution=1.5
    )
    assert swarm_nx.load(tmp_path / "a.json") == expected
    assert [set(group["members"]) for group in reply["communities"]] == expected
    assert (reply["nodes"], reply["edges"], reply["seed"]) == (77, 254, 4)
    assert (reply["n_communities"], reply["modularity"]) == (len(expected), expected.modularity)


def test_the_summary_leads_with_the_answer_and_cannot_steer_the_terminal(write):
    printed = cli("communities", write("from,to\na\x1b[2J,b\nc,d\n")).stdout
    assert printed.startswith("2 communities, modularity 0.5.")
    assert "a\\x1b[2J" in printed


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.csv"], "Cannot read missing.csv"),
        (["example:nope"], "example:karate"),
        (["example:karate", "--resolution", "-1"], "--resolution is -1"),
        (["example:karate", "--resolution", "nan"], "--resolution is 'nan'"),
        (["example:karate", "--output", "a.doc"], ".tsv"),
        (["example:karate", "--output", "no/such/a.tsv"], "folder"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(arguments, words):
    done = cli("communities", *arguments)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


def test_an_input_is_never_overwritten(write):
    path = write("a,b\n", "a.csv")
    os.link(path, path.with_name("b.csv"))
    assert cli("communities", path, "--output", path.with_name("b.csv")).exit_code == 2
    assert path.read_text() == "a,b\n"


def test_help_loads_nothing_heavy():
    code = """import sys
from swarm_nx_tools.cli import app
app(["communities", "--help"], standalone_mode=False)
print(sorted({"numpy", "numba", "pandas", "mcp"} & set(sys.modules)))"""
    assert python(code).endswith("[]")


def test_small_commands_load_no_library_that_would_double_their_time():
    code = """import sys
from swarm_nx_tools.cli import app
for words in "clusters example:iris", "modules example:complexes --annotations example:complexes":
    app(words.split(), standalone_mode=False)
print(sorted({"sklearn", "scipy.stats", "matplotlib"} & set(sys.modules)))"""
    assert python(code).endswith("[]")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_ends_the_search(long_job):
    import termios

    terminal, side = os.openpty()
    termios.tcsetwinsize(side, (24, 80))
    with subprocess.Popen(
        [*COMMAND, "communities", long_job, "--effort", "thorough"],
        stdout=subprocess.PIPE,
        stderr=side,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(side)
        shown = b""
        while b"best" not in shown:
            shown += os.read(terminal, 1000)
        assert b"Searching" in shown
        process.send_signal(signal.SIGINT)
        assert process.stdout.read() == b""
    os.close(terminal)
    assert process.returncode == 130


def test_json_is_valid_on_a_pipe_of_any_encoding(write):
    path = write("source,target\nZoë,東京\n東京,🙂\n🙂,Zoë\n", "names.csv")
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([*COMMAND, "communities", path, "--json"], env=windows)
    [group] = json.loads(printed.decode("utf-8"))["communities"]
    assert set(group["members"]) == {"Zoë", "東京", "🙂"}


def test_no_librarys_warning_reaches_the_user():
    code = """import logging, sys, warnings
from swarm_nx_tools import cli

def noisy(**_):
    warnings.simplefilter("always")
    warnings.warn("going away", FutureWarning)
    logging.getLogger("library").warning("font not found")

cli.app = noisy
cli.main()"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("words", ["communities example:karate", "--help"])
def test_a_full_disk_under_the_output_gets_one_message(words):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, *words.split()], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert b"Free some space" in done.stderr
