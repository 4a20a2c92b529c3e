"""`swarm-nx result`."""

import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel, Field

from swarm_nx.errors import InputError, Mention, option, spelt
from swarm_nx_tools.reading import read_like
from swarm_nx_tools.replies import LISTING_BYTES, Notes, Reply, fitting_names, shortened, wrote
from swarm_nx_tools.request import InputFile, Outcome, OutputRequest, explained

if TYPE_CHECKING:
    import pandas as pd

GROUP_COLUMNS = "community", "module", "bicluster"
NAME_COLUMNS = "node", "name", "gene", "symbol"
# These keep a reply under 8 kB.
MOST_COLUMNS = 20
LONGEST_CELL = 200
MOST_NODES = 100
HOME_BYTES = 3500
PARTNERS = 5


class ResultRequest(OutputRequest):
    path: InputFile = explained(..., "A result_id, or a result that was saved as .json.")
    node: list[str] = explained(
        [],
        "Look up the groups and strongest ties of these nodes, genes or rows.",
        max_length=MOST_NODES,
    )
    group: int | None = explained(None, "List or draw only the group with this number.", ge=0)
    data: InputFile = explained(
        None,
        "The network or table that was searched.",
        "A saved result needs it for pictures and for questions about nodes.",
    )
    by: Literal["group", "node"] | None = explained(
        None, "Describe each group, or each node: which nodes bridge groups, and which are central."
    )
    offset: int = explained(0, "Skip this many rows, to get a later page.", ge=0)
    limit: int = explained(200, "Give at most this many rows.", ge=1)

    def holds(self) -> str:
        return "table" if self.by else "nodes"


class Home(BaseModel):
    node: str
    group: int
    name: str
    size: int
    partners: list[str] = Field(
        description="Its strongest ties in any group, or without a network the group's leaders."
    )
    ties: dict[str, float] = Field(description="The weights of those ties.")

    def line(self) -> str:
        about = f" ({self.name})" if self.name else ""
        home = f"{self.node} is in group {self.group}, which has {self.size:,} members{about}."
        if ties := ", ".join(f"{node} ({weight:g})" for node, weight in self.ties.items()):
            return f"{home} Its strongest ties are {ties}."
        return f"{home} They include {', '.join(self.partners)}." if self.partners else home


class ResultReply(Reply):
    verdicts: Notes = Field(description="What to know before trusting the result.")
    findings: list[str]
    homes: list[Home] = Field(description="The groups of the nodes that were asked for.")
    kind: str
    columns: list[str]
    total: int = Field(description="Rows that match.")
    rows: list[list[Any]]
    next_offset: int | None = Field(description="For the next page; null at the end.")

    def spelt(self, spell: Callable[[Mention], str]) -> Self:
        verdicts = [spelt(verdict, spell) for verdict in self.verdicts]
        return super().spelt(spell).model_copy(update={"verdicts": verdicts})

    def summary(self) -> list[str]:
        cells = [self.columns, *([str(cell) for cell in row] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        return [
            *self.verdicts,
            *self.findings,
            f"{self.total:,} rows of {self.kind}.",
            *table,
            *map(Home.line, self.homes),
            *self.notes,
        ]


def result(request: ResultRequest) -> Outcome[ResultReply]:
    """Page through an earlier result, ask which groups hold some nodes, or draw or save it."""
    found = (earlier := request.earlier(request.path)).result
    data = earlier.data if request.data is None else read_like(found, request.data)
    frame = whole = _table(found, data, request)
    notes: list[str] = []
    homes: list[Home] = []
    if request.group is not None:
        if not (columns := frame.columns.intersection(GROUP_COLUMNS).tolist()):
            raise InputError(
                f"A result of {found.kind} has no groups. Leave out {option('group')}."
            )
        ids = frame[columns[0]]
        frame = frame[ids == request.group]
        if frame.empty:
            span = f"Ids run from {ids.min()} to {ids.max()}." if len(ids) else "There are none."
            raise InputError(f"This result has no group {request.group}. {span}")
    if request.node:
        matches = {name: _rows_named(frame, name) for name in request.node}
        if absent := [
            _absence(found, name, request.group) for name, rows in matches.items() if not len(rows)
        ]:
            notes += fitting_names(absent, 1000)
        frame = frame.loc[list(dict.fromkeys(row for rows in matches.values() for row in rows))]
        homes = _homes(found, data, frame.iloc[request.offset :])
        if homes and data is None and found.of_a_network:
            notes.append(f"Give the network as {option('data')} to see each node's strongest ties.")
    if 0 < len(frame) <= request.offset:
        notes.append(f"{option('offset', request.offset)} is past the last of {len(frame):,} rows.")
    if frame.shape[1] > MOST_COLUMNS:
        notes.append(
            f"Listed {MOST_COLUMNS} of {frame.shape[1]} columns; {option('output')} has all."
        )
    page = frame.iloc[request.offset : request.offset + request.limit, :MOST_COLUMNS]
    first_look = not (request.offset or request.node) and request.group is None
    verdicts, findings = found.verdicts(), found.findings()[: None if first_look else 1]
    room = (
        LISTING_BYTES + 2300 - (HOME_BYTES if homes else 0) - len(json.dumps(verdicts + findings))
    )
    rows = _rows_that_fit(page, max(room, 1))
    end = request.offset + len(rows)
    if end < len(frame):
        notes.append(f"{option('offset', end)} goes on.")
    reply = ResultReply(
        verdicts=verdicts,
        findings=findings,
        homes=homes,
        kind=found.kind,
        columns=[str(name)[:80] for name in page],
        total=len(frame),
        rows=rows,
        next_offset=end if end < len(frame) else None,
        notes=notes + wrote(request.output),
    )
    return Outcome(reply, found, data, request.group, whole if request.by else None)


def _table(found: Any, data: Any, request: ResultRequest) -> "pd.DataFrame":
    from swarm_nx_adapters.output.saving import group_table, node_table

    if request.by == "node":
        if request.per_group:
            raise InputError(f"Give {option('by', 'node')} or {option('per_group')}, not both.")
        table = node_table(found, data)
        return table.sort_values("participation", ascending=False, kind="stable")
    if request.by and request.node:
        raise InputError(f"Give {option('by', 'group')} or {option('node')}, not both.")
    per_group = request.by or (request.per_group and not request.node)
    return group_table(found, data) if per_group else found.to_frame()


def _absence(found: Any, name: str, group: int | None) -> str:
    known = bool(found.member_columns()) and name in map(str, found.tested_sets()[0].drawn_from)
    place = "in no group" if known else "not in this result"
    return f"{name!r:.40} is {place if group is None else f'not in group {group}'}."


def _homes(found: Any, data: Any, rows: "pd.DataFrame") -> list[Home]:
    from swarm_nx_adapters.inputs.matrices import is_graph

    if (groups := found.summary(data, whole=True).groups) is None:
        return []
    rows = rows[rows["axis"] == "row"] if "axis" in rows else rows
    columns = [rows.columns.intersection(names)[0] for names in (NAME_COLUMNS, GROUP_COLUMNS)]
    pairs = list(rows[columns].dropna().drop_duplicates().itertuples(index=False))
    ties = {}
    if is_graph(data) and "axis" not in rows:
        ties = found.roles(data).strongest_ties([node for node, _ in pairs])
    homes, room, names = [], HOME_BYTES, groups.columns.get("name", [""] * len(groups))
    for node, group in pairs:
        members = groups.members(place := groups.place_of(group))
        own = {shortened(other): float(f"{x:.6g}") for other, x in ties.get(node, {}).items()}
        leaders = [shortened(other) for other in members[: PARTNERS + 1] if other != node]
        home = Home(
            node=shortened(node),
            group=group,
            name=shortened(names[place] or groups.in_words(place), 120),
            size=len(members),
            partners=list(own) or leaders[:PARTNERS],
            ties=own,
        )
        if (room := room - len(json.dumps(home.model_dump()))) < 0:
            break
        homes.append(home)
    return homes


def _rows_named(frame: "pd.DataFrame", name: str) -> "pd.Index":
    """By the name as typed, else in any case, else as either half of `SST (213921_at)`."""
    columns = frame.columns.intersection(NAME_COLUMNS).tolist() or [frame.columns[0]]
    escaped = re.escape(name)
    texts = frame[columns].astype(str)
    fits = (texts == name).any(axis=1)
    for pattern in f"(?i){escaped}", rf"(?i){escaped} \(.+\)|.+ \({escaped}\)":
        if not fits.any():
            fits = texts.map(re.compile(pattern).fullmatch).notna().any(axis=1)
    return frame.index[fits]


def _rows_that_fit(page: "pd.DataFrame", room: int) -> list[list[Any]]:
    def plain(cell: Any) -> Any:
        if cell is None or isinstance(cell, int | float):
            return float(f"{cell:.7g}") if isinstance(cell, float) else cell
        text = str(cell)
        return text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "..."

    rows: list[list[Any]] = []
    for cells in (
        page.head(room).astype(object).where(page.head(room).notna(), None).to_numpy().tolist()
    ):
        row = list(map(plain, cells))
        if (room := room - len(json.dumps(row))) < 0 and rows:
            break
        rows.append(row)
    return rows
