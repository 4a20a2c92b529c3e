"""`swarm-nx select`."""

from collections.abc import Hashable
from typing import Literal

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx.errors import InputError
from swarm_nx_tools.compound_options import CompoundInput
from swarm_nx_tools.options import OutputOptions, SearchOptions, VariantOptions
from swarm_nx_tools.replies import SearchReply, first_names, search_fields, shortened

LISTED_FEATURES, LISTED_NAMES = 30, 5


class SelectRequest(CompoundInput, OutputOptions, VariantOptions, SearchOptions):
    max_features: int | None = Field(None, ge=1, description="A hard cap on the descriptors.")
    exclude: list[str] = Field([], description="Columns that are not descriptors.")
    keep: list[str] = Field([], description="True descriptors that look like leaks.")
    folds: str = Field("5", description="How many, or the column that assigns them.")
    groups: str | None = Field(None, description="A column whose equal rows share a fold.")
    search: Literal["ensemble", "front"] = Field(
        "ensemble", description="front is one long search, for the best size-score front."
    )
    nested: bool | None = Field(None, description="Validate by full reruns. Default: if needed.")
    shuffles: int = Field(0, ge=0, description="Reruns with the target shuffled.")


class Term(BaseModel):
    name: str
    coefficient: float
    frequency: float


class LeftOut(BaseModel):
    reason: str
    count: int
    first: list[str]

    def line(self, verb: str, noun: str) -> str:
        names = first_names(self.first, self.count)
        return f"{verb} {self.count:,} {noun}{'s' * (self.count != 1)} ({self.reason}): {names}"


class SelectReply(SearchReply):
    rows: int
    descriptors: int
    n_features: int
    q2: float | None = Field(description="Out of sample: the accuracy to expect.")
    rmsecv: float | None
    validation: str
    folds_done: int
    search_score: float = Field(description="What the search optimised. Not an accuracy.")
    shuffles_done: int
    shuffled_q2: float | None = Field(description="The mean over the shuffles.")
    p_value: float | None
    intercept: float
    features: list[Term] = Field(description="Most influential first, in original units.")
    set_aside: list[LeftOut]
    dropped_rows: list[LeftOut]

    def summary(self) -> list[str]:
        lines = [f"{self.n_features:,} of {self.descriptors:,} descriptors, {self.rows:,} rows."]
        if self.q2 is None:
            lines.append("No fold was validated, so the model's accuracy is unknown.")
        else:
            how = f"{self.validation} validation, {self.folds_done} folds"
            lines.append(f"Out of sample: Q2 {self.q2:.3f}, RMSECV {self.rmsecv:.4g} ({how}).")
            lines += ["The model predicts no better than the mean."] * (self.q2 <= 0)
        lines.append(f"Search score {self.search_score:.3f}: optimistic, and not an accuracy.")
        if self.p_value is not None:
            mean = f"mean Q2 {self.shuffled_q2:.3f}, p = {self.p_value:.3g}"
            lines.append(f"With the target shuffled {self.shuffles_done:,} times: {mean}.")
        return [
            *lines,
            f"  {'coefficient':>12}  chosen  descriptor",
            *(f"  {t.coefficient:>12.5g}  {t.frequency:>6.0%}  {t.name}" for t in self.features),
            f"  {self.intercept:>12.5g}          (intercept)",
            *(rows.line("Dropped", "row") for rows in self.dropped_rows),
            *(columns.line("Set aside", "column") for columns in self.set_aside),
            *self.closing_lines(),
        ]


def _left_out(by_reason: dict[str, list[Hashable]]) -> list[LeftOut]:
    return [
        LeftOut(reason=reason, count=len(names), first=[*map(shortened, names[:LISTED_NAMES])])
        for reason, names in by_reason.items()
    ]


def select(request: SelectRequest) -> SelectReply:
    """Which few columns predict a numeric target, and how well? (QSAR descriptor selection.)

    A .json output is a model for predict.
    """
    request.check_output()
    if request.target is None and request.target_file is None:
        raise InputError("Name the column to predict with --target, or give --target-file.")
    variant = request.variant_keywords(swarm_nx_adapters.ButterflySettings)
    frame, target, notes = request.read_compounds(request.groups)
    id_name = frame.index.name
    found = swarm_nx_adapters.butterfly_features(
        frame,
        target,
        exclude=[name for name in request.exclude if name != id_name],
        folds=int(request.folds) if request.folds.isdecimal() else request.folds,
        groups=frame.index if id_name and request.groups == id_name else request.groups,
        **request.model_dump(include={"max_features", "keep", "search", "nested", "shuffles"}),
        **variant,
        **request.search_keywords(),
    )
    request.save(found)
    terms = [
        Term(
            name=shortened(name),
            coefficient=value,
            frequency=round(found.frequency.get(name, 0), 3),
        )
        for name, value in list(found.coefficients.items())[:LISTED_FEATURES]
    ]
    figures = "q2", "rmsecv", "validation", "folds_done", "search_score", "p_value", "intercept"
    shuffled = found.shuffled_q2
    return SelectReply(
        rows=len(found.rows),
        descriptors=found.n_descriptors,
        n_features=len(found.features),
        **{name: getattr(found, name) for name in figures},
        shuffles_done=len(shuffled),
        shuffled_q2=sum(shuffled) / len(shuffled) if shuffled else None,
        features=terms,
        set_aside=_left_out(found.set_aside),
        dropped_rows=_left_out(found.dropped_rows),
        **search_fields(found.run, request.output, notes, len(terms) < len(found.features)),
    )
