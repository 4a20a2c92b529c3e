"""`swarm-nx inspect`."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field

from swarm_nx.errors import Mention, spelt
from swarm_nx_adapters.examples import PREFIX as EXAMPLE_PREFIX
from swarm_nx_tools.reading import TextOptions
from swarm_nx_tools.replies import Notes, Reply, figure
from swarm_nx_tools.request import Caller, InputFile, Outcome, Role, explained
from swarm_nx_tools.root import data_files
from swarm_nx_tools.suggestions import Advice, Suggestion, advise

# Each list's share of a reply, in bytes.
FILE_BYTES, COLUMN_BYTES, SAMPLE_BYTES, NOTE_BYTES = 5000, 600, 1200, 1200


class InspectRequest(TextOptions):
    path: Annotated[InputFile, Role.OPTIONAL, Role.OR_FOLDER] = explained(
        None, "A data file, an example, a result or a folder. Without it, those at hand are listed."
    )
    kind: Literal["network", "table", "groups", "annotations", "aliases", "symbols"] | None = (
        explained(
            None,
            "Read the file as this kind of data.",
            "By default the kind is worked out from its content.",
        )
    )


class InspectReply(Reply):
    kind: str | None = None
    facts: dict[str, bool | int | float | str] = Field(default={})
    first_names: list[str] = Field(default=[])
    columns: list[str] = Field(
        default=[], description="The first columns of numbers, or node attributes."
    )
    text_columns: list[str] = Field(default=[])
    sample_annotations: dict[str, dict[str, int]] = Field(default={})
    problems: Notes = Field(default=[])
    suggestions: list[Suggestion] = Field(default=[], description="Fill in the words in capitals.")
    examples: dict[str, str] = Field(default={})
    files: dict[str, int] = Field(default={}, description="Sizes in bytes.")

    def spelt(self, spell: Callable[[Mention], str]) -> Self:
        def shown(texts: list[str]) -> list[str]:
            return _fitting([spelt(text, spell) for text in texts], NOTE_BYTES, 400)

        update = {"notes": shown(self.notes), "problems": shown(self.problems)}
        return self.model_copy(update=update)

    def summary(self) -> list[str]:
        facts = {name.replace("_", " "): _shown(value) for name, value in self.facts.items()}
        lists = {
            "first names": self.first_names,
            "column names": self.columns,
            "text columns": self.text_columns,
        }
        facts |= {title: ", ".join(names) for title, names in lists.items() if names}
        sections = {
            f"Read as {self.kind}; --kind overrides that.": facts,
            "Sample annotations:": {
                name: ", ".join(f"{level} ({size})" for level, size in levels.items())
                for name, levels in self.sample_annotations.items()
            },
            "Problems:": dict.fromkeys(self.problems, ""),
            "Examples:": self.examples,
            "Files:": {name: f"{size:,} bytes" for name, size in self.files.items()},
            "Try:": {f"swarm-nx {each.command}": f"# {each.purpose}" for each in self.suggestions},
        }
        lines = []
        for title, rows in sections.items():
            width = max(map(len, rows), default=0)
            body = [f"  {left:<{width}}  {right}".rstrip() for left, right in rows.items()]
            lines += [title, *body] if body else []
        return lines + self.notes


def _shown(value: bool | int | float | str) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return figure(value)
    return f"{value:,}" if isinstance(value, int) else value


def inspect(request: InspectRequest) -> Outcome[InspectReply]:
    """Start here: what does a file hold, what is wrong with it, and which commands fit it?

    Without a path, lists the examples and the data files at hand.
    """
    from swarm_nx_adapters.formats.survey import survey

    root = request.caller.folder if request.caller.confined else None
    if request.path is None:
        return Outcome(_listing(request.caller.folder, root, request.caller))
    # Only a path that the server has confined may be listed, and it passes over examples.
    if any(os.path.isdir(path) for _, path in request.files(Role.INPUT_FILE)):
        return Outcome(_listing(Path(request.path), root, request.caller))
    found = survey(request.source(request.path), request.kind, request.file_options())
    shown = str(request.path)
    if root and Path(shown).is_relative_to(root):
        shown = Path(shown).relative_to(root).as_posix()
    samples, room = {}, SAMPLE_BYTES
    for name, levels in found.samples.items():
        if (cost := len(ascii([name, levels]))) <= room:
            samples[name], room = levels, room - cost
    reply = InspectReply(
        kind=found.kind,
        facts=found.facts,
        first_names=_fitting(found.names, COLUMN_BYTES // 2, 60),
        columns=_fitting(found.columns, COLUMN_BYTES, 60),
        text_columns=_fitting(found.text_columns, COLUMN_BYTES // 2, 60),
        sample_annotations=samples,
        problems=found.problems,
        suggestions=[advice.spelt(request.caller) for advice in advise(found, shown)],
        notes=found.notes,
    )
    return Outcome(reply)


def _listing(folder: Path | None, root: Path | None, caller: Caller) -> InspectReply:
    from swarm_nx_adapters.formats.kinds import EXAMPLES

    files, whole = ({}, True) if folder is None else data_files(folder, root)
    listed = [name for name in _fitting(list(files), FILE_BYTES, 1000, extra=12) if name in files]
    notes = [] if whole and len(listed) == len(files) else ["Only some files are listed."]
    if folder is None:
        notes.append("No root is set, so files are off. Start the server with --root FOLDER.")
    elif not files:
        notes.append("There are no data files here.")
    return InspectReply(
        examples={EXAMPLE_PREFIX + name: kind for name, kind in EXAMPLES.items()},
        files={name: files[name] for name in listed},
        suggestions=[Advice("inspect", {"path": "PATH"}, "describe any of them").spelt(caller)],
        notes=notes,
    )


def _fitting(texts: list[str], room: int, longest: int, extra: int = 3) -> list[str]:
    """The first texts, each cut short, and `...` if there are more."""
    kept: list[str] = []
    for text in texts:
        short = text if len(text) <= longest else text[:longest] + "..."
        if (room := room - len(short.encode(errors="replace")) - extra) < 0:
            return [*kept, "..."]
        kept.append(short)
    return kept
