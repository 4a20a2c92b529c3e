"""`swarm-nx select`."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field, model_validator

import swarm_nx_adapters
from swarm_nx.errors import InputError, option
from swarm_nx_adapters.selection.options import SelectionOptions
from swarm_nx_tools.reading import CompoundInput
from swarm_nx_tools.replies import SearchReply, shortened
from swarm_nx_tools.request import Outcome, PaperRequest, explained, with_method_options

if TYPE_CHECKING:
    from swarm_nx_adapters.results.selection import Selection

LISTED_FEATURES = 30
LISTED_NAMES = 5
REPORT_SHUFFLES = 19  # the fewest that can give a p of 0.05


@with_method_options(SelectionOptions)
class SelectRequest(CompoundInput, PaperRequest):
    folds: str = explained(
        "5", "The number of folds for validation, or the column that assigns each row to one."
    )
    groups: str | None = explained(
        None,
        "A column whose equal rows must share a fold, or the word scaffold.",
        "Give it to learn how well the model predicts new series or batches, and not just close "
        "analogues.",
    )

    @model_validator(mode="before")
    @classmethod
    def _shuffle_for_a_report(cls, given: dict[str, Any]) -> dict[str, Any]:
        """In the request itself, so that the command which the report quotes repeats it."""
        slow = given.get("search") == "front" or given.get("variant") == "published"
        if slow or not str(given.get("output")).lower().endswith(".html"):
            return given
        return given | {"shuffles": REPORT_SHUFFLES} if given.get("shuffles") is None else given


class Term(BaseModel):
    name: str
    coefficient: float
    frequency: float
    standardised: float


class LeftOut(BaseModel):
    reason: str
    count: int
    first: list[str]


class SelectReply(SearchReply):
    rows: int
    descriptors: int
    n_features: int
    q2: float | None = Field(description="Out of sample: the accuracy to expect.")
    q2_interval: tuple[float, float] | None
    rmsecv: float | None
    log_target: bool = Field(description="Whether figures and coefficients are of its log10.")
    n_bounds: int = Field(description="Rows with only a bound, which were not fitted.")
    bounds_met: float | None = Field(description="The share predicted on their right side.")
    classes: list[str] | None = Field(description="Coefficients are log-odds of the second.")
    auc: float | None = Field(description="Out of sample, as are the next three.")
    auc_interval: tuple[float, float] | None
    balanced_accuracy: float | None
    mcc: float | None
    grouping: str | None
    validation: str
    folds_done: int
    search_score: float = Field(description="What the search optimised. Not an accuracy.")
    shuffles_done: int
    shuffled_q2: float | None = Field(description="The mean over the shuffles.")
    shuffled_auc: float | None
    p_value: float | None
    intercept: float
    features: list[Term] = Field(description="Most influential first, in original units.")
    set_aside: list[LeftOut]
    dropped_rows: list[LeftOut]


def _left_out(by_reason: dict[str, list[Hashable]]) -> list[LeftOut]:
    return [
        LeftOut(reason=reason, count=len(names), first=[*map(shortened, names[:LISTED_NAMES])])
        for reason, names in by_reason.items()
    ]


def _terms(found: "Selection") -> list[Term]:
    table = found.to_frame()[:-1].head(LISTED_FEATURES).round({"frequency": 3, "standardised": 3})
    return [Term(name=shortened(row["feature"]), **row) for row in table.to_dict("records")]


def _mean(figures: Sequence[float]) -> float | None:
    return sum(figures) / len(figures) if figures else None


def select(request: SelectRequest) -> Outcome[SelectReply]:
    """Which few columns predict a number or two classes, and how well? (QSAR descriptor selection.)

    A .json output is a model for predict.
    """
    if request.target is None and request.target_file is None:
        raise InputError(
            f"Name the column to predict with {option('target')}, or give {option('target_file')}."
        )
    frame, target, notes = request.read_compounds(request.groups, request.keywords()["smiles"])
    frame.attrs["notes"], id_name, keywords = notes, frame.index.name, request.search_keywords()
    if request.is_sdf():
        keywords["smiles"] = keywords["smiles"] or "smiles"
    keywords["exclude"] = [name for name in keywords["exclude"] or () if name != id_name]
    found = swarm_nx_adapters.butterfly_features(
        frame,
        target,
        folds=int(request.folds) if request.folds.isdecimal() else request.folds,
        groups=frame.index if id_name and request.groups == id_name else request.groups,
        settings=request.settings(swarm_nx_adapters.ButterflySettings),
        **keywords,
    )
    terms, coding = _terms(found), found.coding
    return SelectReply.of(
        found,
        None,
        found.summary(),
        request,
        len(terms) < len(found.features),
        rows=len(found.rows),
        descriptors=found.n_descriptors,
        n_features=len(found.features),
        classes=coding and [shortened(coding.negative), shortened(coding.positive)],
        grouping=found.grouping and shortened(found.grouping),
        shuffles_done=len(found.shuffled),
        shuffled_q2=_mean(found.shuffled_q2),
        shuffled_auc=_mean(found.shuffled_auc),
        features=terms,
        set_aside=_left_out(found.set_aside),
        dropped_rows=_left_out(found.dropped_rows),
    )
