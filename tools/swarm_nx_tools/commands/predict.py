"""`swarm-nx predict`."""

import re
from math import isnan, nan
from typing import TYPE_CHECKING, Annotated

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx.errors import InputError, option
from swarm_nx_tools.reading import CompoundInput
from swarm_nx_tools.replies import SummaryReply, shortened
from swarm_nx_tools.request import InputFile, Outcome, OutputRequest, Role, explained

if TYPE_CHECKING:
    import pandas as pd

    from swarm_nx_adapters.results.predictions import Predictions

LISTED_ROWS = 30
LABEL_BYTES = 24


class PredictRequest(CompoundInput, OutputRequest):
    path: Annotated[InputFile, Role.OPTIONAL] = explained(
        None, "The new compounds: a table, an SD file, a .smi file, or example:new-compounds."
    )
    structures: list[str] = explained(
        [], "Instead of a file: the SMILES of a compound to predict.", "Repeat it for several."
    )
    model: InputFile = explained(
        ..., "The model: a .json file that select wrote, or its result_id."
    )
    smiles: str | None = explained(
        None,
        "The column of structures.",
        "Give it if its name is another than in the training table.",
    )
    n_jobs: int = explained(
        -1,
        "The number of processes that compute the descriptors of structures, or -1 for all cores.",
        "Lower it to leave cores for other work.",
    )


class Prediction(BaseModel):
    id: str
    predicted: float | str | None = Field(description="Null where a chosen descriptor has a gap.")
    probability: float | None = Field(description="Of the positive class.")
    low: float | None = Field(description="Of a 90% interval.")
    high: float | None
    in_training: bool
    outside_range: bool
    outside_domain: bool = Field(description="By range or by leverage.")


class PredictReply(SummaryReply):
    rows: int
    n_outside: int = Field(description="Rows outside the applicability domain; trust them less.")
    n_unpredicted: int
    n_measured: int
    q2: float | None = Field(description="External, where the target is known.")
    rmse: float | None
    positive: str | None
    auc: float | None
    balanced_accuracy: float | None
    mcc: float | None
    predictions: list[Prediction]


def _short(value: float) -> float | None:
    return None if isnan(value) else float(f"{value:.4g}")


def _listed(found: "Predictions", table: "pd.DataFrame") -> list[Prediction]:
    listed = []
    for row, value, far in zip(
        table.head(LISTED_ROWS).itertuples(), found.predicted, found.outside_domain, strict=False
    ):
        shown = (
            shortened(row.predicted, LABEL_BYTES)
            if isinstance(row.predicted, str)
            else row.predicted
        )
        listed.append(
            Prediction(
                id=shortened(row.id),
                predicted=None if isnan(value) else shown,
                probability=round(value, 6) if found.coding and not isnan(value) else None,
                low=_short(getattr(row, "low", nan)),
                high=_short(getattr(row, "high", nan)),
                in_training=getattr(row, "in_training", False),
                outside_range=row.outside_range,
                outside_domain=far,
            )
        )
    return listed


def _inline(request: PredictRequest, column: str | None) -> "pd.DataFrame":
    import pandas as pd

    if column is None or request.target or request.target_file:
        raise InputError(
            f"{option('structures', bare=True)} needs a model that was made from structures, and "
            "takes no measured values. Give a table instead."
        )
    return pd.DataFrame({column: request.structures}, request.structures)


def _read_smi(request: PredictRequest, column: str) -> "pd.DataFrame":
    """A structure a line, and then perhaps its name."""
    import pandas as pd

    from swarm_nx_adapters.formats.source import open_source
    from swarm_nx_adapters.selection.inputs.molecules import STRUCTURE

    if request.target or request.target_file:
        raise InputError("A .smi file holds no measured values. Give a table that has both.")
    text = open_source(str(request.path), request.encoding).text
    lines = re.findall(rf"(?m)^[ \t]*({STRUCTURE})[ \t]*(.*)", text)
    lines = lines[1:] if lines and lines[0][0].lower() == "smiles" else lines
    names = [name.strip() or smiles for smiles, name in lines]
    return pd.DataFrame({column: [smiles for smiles, _ in lines]}, names)


def predict(request: PredictRequest) -> Outcome[PredictReply]:
    """What does a model saved by select predict for new rows, and how well does it do on them?"""
    model = request.earlier(request.model).result
    if not isinstance(model, swarm_nx_adapters.Selection):
        raise InputError(
            f"{request.model} is not a model. Give select {option('output', 'FILE.json')}."
        )
    structures = None if model.smiles is None else request.smiles or str(model.smiles)
    if bool(request.structures) == (request.path is not None):
        raise InputError(
            f"Give either a file of compounds or {option('structures')}, and not both."
        )
    if request.structures:
        frame, target, notes = _inline(request, structures), None, list[str]()
    elif structures and str(request.path).lower().removesuffix(".gz").endswith(".smi"):
        frame, target, notes = _read_smi(request, structures), None, []
    else:
        frame, target, notes = request.read_compounds(structures, known_target=str(model.target))
    frame.attrs["notes"] = notes
    found = model.assess(
        frame,
        target,
        smiles=request.smiles,
        n_jobs=request.n_jobs,
        progress=request.caller.progress,
    )
    table = found.to_frame()
    return PredictReply.of(
        found,
        None,
        found.summary(),
        request,
        len(table) > LISTED_ROWS,
        rows=len(table),
        n_outside=found.outside_domain.sum(),
        n_unpredicted=table["predicted"].isna().sum(),
        n_measured=sum(not isnan(seen + made) for seen, made in zip(*found.scored(), strict=True)),
        positive=shortened(found.coding.positive) if found.coding else None,
        predictions=_listed(found, table),
    )
