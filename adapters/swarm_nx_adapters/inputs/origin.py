"""Where an input came from, and what was decided about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from swarm_nx.errors import Change, InputError, Message, Question

SHOWN_ROWS, SHOWN_COLUMNS = 3, 6


@dataclass(frozen=True)
class Origin:
    name: str
    notes: list[str] = field(default_factory=list, kw_only=True)
    unit: str = field(default="line", kw_only=True)
    """What its places are counted in."""

    def note(self, decision: str) -> None:
        """Say how it was read: once, though it may be looked at twice."""
        note = decision if isinstance(decision, Message) else Message(decision)
        if note not in self.notes:
            self.notes.append(note)

    def change(self, what: str) -> None:
        """Say that data was dropped, merged or changed."""
        self.note(Change(what))

    def place(self, line: Any = None) -> str:
        return self.name if line is None else f"{self.name}, {self.unit} {line}"

    def error(self, problem: str, line: Any = None) -> InputError:
        return InputError(f"{self.place(line)}: {problem}")

    def question(
        self, problem: str, keyword: str, choices: Iterable[Any], rows: Sequence[Sequence[str]] = ()
    ) -> Question:
        """Stop for the option `keyword`, and show the first `rows` as they were read."""
        shown = ", ".join(map(_shown, rows[:SHOWN_ROWS]))
        start = f" Its first rows were read as {shown}." if shown else ""
        return Question(f"{self.name}: {problem}{start}", keyword, choices)


def _shown(row: Sequence[str]) -> str:
    cells = [repr(cell[:24]) for cell in row[:SHOWN_COLUMNS]]
    return f"[{', '.join([*cells, '...'] if row[SHOWN_COLUMNS:] else cells)}]"
