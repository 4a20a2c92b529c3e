"""What replies share: the summary of a result, the facts of its run, and a bounded listing."""

import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BaseModel, Field, PrivateAttr, SkipValidation

from swarm_nx.errors import Mention, option, spelt
from swarm_nx.record import Effort, StopReason
from swarm_nx_tools.request import Outcome, OutputRequest, SearchRequest

if TYPE_CHECKING:
    from swarm_nx_adapters.results.base import Result
    from swarm_nx_adapters.results.profiles import Profiles
    from swarm_nx_adapters.results.summary import Summary

# A listing's share of a reply, which stays under about 8 kB.
LISTING_BYTES = 4200
LISTED_GROUPS = 25
LONGEST_NAME = 80
NAME_BYTES = 70
ABOUT_BYTES = 260
LONGEST_NOTE = 400
LISTED_CONNECTORS = 5


# pydantic would make plain text of a Message, which then could not be spelt.
Notes = Annotated[list[str], SkipValidation]


class Reply(BaseModel):
    notes: Notes = Field([], description="How the input was read, and what is left out here.")

    def spelt(self, spell: Callable[[Mention], str]) -> Self:
        """With the options that its notes name as one interface spells them."""
        notes = [spelt(note, spell)[:LONGEST_NOTE] for note in self.notes]
        return self.model_copy(update={"notes": notes})

    def summary(self) -> list[str]:
        """The lines that the command prints for people."""
        raise NotImplementedError


class SummaryReply(Reply):
    """That of a new result. People get its summary; programs get typed figures besides."""

    verdicts: Notes = Field(description="What to know before trusting the result.")
    findings: Notes = Field(description="What was found, and how far to trust it.")
    output: str | None
    _summary: "Summary" = PrivateAttr()

    @classmethod
    def of(
        cls,
        found: "Result",
        data: Any,
        summary: "Summary",
        request: OutputRequest,
        abridged: bool,
        **own: Any,
    ) -> Outcome[Self]:
        """Fields that are not among its `own` take the result's attribute of that name.

        `abridged` says that the reply lists only part of the result.
        """
        notes = [*summary.notes, *([_the_rest(request)] if abridged else [])]
        own |= {"verdicts": list(summary.verdicts), "findings": list(summary.findings)}
        own |= {"notes": notes, "output": request.output}
        if issubclass(cls, SearchReply):
            run = found.run
            own |= {"seed": run.seed, "effort": run.effort, "seconds": round(run.seconds, 3)}
            own |= {"stop_reason": run.stop_reason, "result_id": request.caller.result_id}
        if issubclass(cls, GraphFacts):
            own |= {"nodes": len(data.names), "edges": len(data.sources)}
            own |= {"directed": data.directed, "weighted": data.weights is not None}
        reply = cls(**own, **{x: getattr(found, x) for x in cls.model_fields.keys() - own.keys()})
        reply._summary = summary
        return Outcome(reply, found, data)

    def spelt(self, spell: Callable[[Mention], str]) -> Self:
        summary = self._summary.spelt(spell)
        texts = {"verdicts": summary.verdicts, "findings": summary.findings}
        reply = super().spelt(spell).model_copy(update=texts)
        reply._summary = summary
        return reply

    def summary(self) -> list[str]:
        told = {note[:LONGEST_NOTE] for note in self._summary.notes}
        own = [note for note in self.notes if note not in told]
        return [*self._summary.lines(), *own, *wrote(self.output)]


class SearchReply(SummaryReply):
    seed: int
    effort: Effort
    seconds: float
    stop_reason: StopReason
    result_id: str | None = Field(None, description="A path for the result and evaluate tools.")


def _the_rest(request: OutputRequest) -> str:
    rest = f"{option('output', 'FILE')} writes all of it"
    if request.output:
        rest = "the output file has all of it"
        if not request.output.lower().endswith((".json", ".html")):
            rest = "the output file has every row, and a .html one would have every table"
    elif request.caller.result_id and isinstance(request, SearchRequest):
        rest = "give result_id to the result tool for the rest"
    return f"Only the top of the result is listed; {rest}."


def wrote(output: str | None) -> list[str]:
    return [] if output is None else [f"Wrote {output}."]


class GraphFacts(BaseModel):
    nodes: int
    edges: int
    directed: bool
    weighted: bool


class Group(BaseModel):
    id: int
    size: int
    about: str = Field(description="What sets it apart.")
    members: list[str] = Field(
        description="Hubs or typical rows first; only some, if size is larger."
    )


class Connector(BaseModel):
    """A bridge between groups."""

    node: str
    group: int
    participation: float = Field(description="0 if its edges stay in one group; towards 1 if not.")
    shares: dict[str, float] = Field(description="Of its weight, by group.")


def list_connectors(groups: "Profiles") -> list[Connector]:
    """The nodes with the most weight to other groups."""
    return [
        Connector(
            node=shortened(each.node),
            group=each.group,
            participation=round(each.participation, 3),
            shares={str(group): share for group, share in each.shares},
        )
        for each in groups.connectors()[:LISTED_CONNECTORS]
    ]


def list_groups(
    profile: "Profiles",
    budget: int = LISTING_BYTES,
    most_members: int = LISTING_BYTES,
    most_groups: int = LISTED_GROUPS,
) -> tuple[list[Group], bool]:
    """The first groups with as many members as fit, and whether anything was left out."""
    room = 2 * budget // 3
    abouts: list[str] = []
    for number in range(min(len(profile), most_groups)):
        about = shortened(profile.in_words(number), ABOUT_BYTES)
        if (room := room - len(json.dumps(about)) - 40) < 0 and abouts:
            break
        abouts.append(about)
    listed, budget = [], budget - len(json.dumps(abouts))
    for number, about in enumerate(abouts):
        names = profile.members(number)
        members = fitting_names(names[:most_members], budget // (len(abouts) - number))
        budget -= len(json.dumps(members))
        listed.append(Group(id=profile.ids[number], size=len(names), about=about, members=members))
    return listed, len(listed) < len(profile) or any(len(g.members) < g.size for g in listed)


def fitting_names(names: Iterable[Any], room: int) -> list[str]:
    """The first names that fit so many bytes."""
    kept = []
    for name in map(str, names):
        short = name if len(name) <= LONGEST_NAME else name[:LONGEST_NAME] + "..."
        if (room := room - len(json.dumps(short)) - 2) < 0:
            break
        kept.append(short)
    return kept


def shortened(text: object, room: int = NAME_BYTES) -> str:
    """Text of which a reply can hold a few dozen, whatever its script."""
    cut = str(text)[:room]
    while len(json.dumps(cut)) > room:
        cut = cut[:-1]
    return cut if cut == str(text) else f"{cut}..."


def figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.6g}"
