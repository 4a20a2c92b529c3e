"""Runs every example in the README and the docs, and checks the output that follows it.

A page's `python` and `sh` blocks run in order, in one empty folder. An `output` block holds what
the block above it prints. `bash` blocks, which install or start long-lived programs, are run by
`.ci/run` or by the test that names them. With SWARM_NX_WRITE_DOCS set, the outputs and pictures
of the pages are written anew.
"""

import os
import re
import shlex
import warnings
from pathlib import Path

import pytest
from matplotlib import pyplot
from PIL import Image

from swarm_nx import InputWarning
from tests.support import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?ms)^```(python|sh)\n(.*?)^```\n(?:\n```output\n(.*?)^```\n)?")
PICTURE = re.compile(r"!\[.*?\]\((.+?)\)")
REWRITE = "SWARM_NX_WRITE_DOCS" in os.environ


def run_commands(code):
    printed = ""
    for line in code.replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        done = cli(*arguments)
        assert (program, done.exit_code) == ("swarm-nx", 0), f"{line}\n{done.output}"
        printed += done.stdout
    return printed


def words_but_seconds(text):
    return re.sub(r"[\d.]+ s\b", "", text).split()


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch, capsys):
    if page.stem == "scanpy":
        # It would hold pandas back for the whole suite, so .ci/run installs it for this test alone.
        pytest.importorskip("scanpy")
    warnings.filterwarnings("ignore", "Standardised the columns", InputWarning)  # as the pages say
    monkeypatch.chdir(tmp_path)
    names = {}

    def run(block):
        language, code, shown = block.groups()
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        printed = capsys.readouterr().out if language == "python" else run_commands(code)
        if shown is None:
            return block[0]
        assert REWRITE or words_but_seconds(printed) == words_but_seconds(shown), printed
        lines = "".join(f"{line.rstrip()}\n" for line in printed.splitlines())
        return f"```{language}\n{code}```\n\n```output\n{lines}```\n"

    text = BLOCK.sub(run, page.read_text("utf-8"))
    pyplot.close("all")
    for target in PICTURE.findall(text):
        with Image.open(Path(target).name) as drawn:  # by an example of this page
            if REWRITE:
                drawn.convert("RGB").quantize(128).save(page.parent / target, optimize=True)
    if REWRITE:
        page.write_text(text, "utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
