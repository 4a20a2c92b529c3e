"""`swarm-nx predict`."""

from math import isnan
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx.errors import InputError, option
from swarm_nx_tools.reading import CompoundInput
from swarm_nx_tools.replies import SummaryReply, shortened
from swarm_nx_tools.request import InputFile, Outcome, OutputRequest

if TYPE_CHECKING:
    import pandas as pd

    from swarm_nx_adapters.results.predictions import Predictions

LISTED_ROWS = 40
LABEL_BYTES = 24


class PredictRequest(CompoundInput, OutputRequest):
    path: InputFile = Field(description="A table of new compounds, or example:new-compounds.")
    model: InputFile = Field(description="The .json file that select wrote.")
    smiles: str | None = Field(None, description="Its structures' column, if renamed.")


class Prediction(BaseModel):
    id: str
    predicted: float | str | None = Field(description="Null where a chosen descriptor has a gap.")
    probability: float | None = Field(description="Of the positive class.")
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
                outside_range=row.outside_range,
                outside_domain=far,
            )
        )
    return listed


def _read_smi(request: PredictRequest, column: str) -> "pd.DataFrame":
    """A structure a line, and then perhaps its name."""
    import pandas as pd

    from swarm_nx_adapters.formats.source import open_source

    if request.target or request.target_file:
        raise InputError("A .smi file holds no measured values. Give a table that has both.")
    text = open_source(str(request.path), request.encoding).text
    lines = [line.strip().split(maxsplit=1) for line in text.splitlines() if line.strip()]
    lines = lines[1:] if lines and lines[0][0].lower() == "smiles" else lines
    return pd.DataFrame({column: [line[0] for line in lines]}, [line[-1] for line in lines])


def predict(request: PredictRequest) -> Outcome[PredictReply]:
    """What does a model saved by select predict for new rows, and how well does it do on them?"""
    model = request.earlier(request.model).result
    if not isinstance(model, swarm_nx_adapters.Selection):
        raise InputError(
            f"{request.model} is not a model. Give select {option('output', 'FILE.json')}."
        )
    structures = None if model.smiles is None else request.smiles or str(model.smiles)
    if structures and str(request.path).lower().removesuffix(".gz").endswith(".smi"):
        frame, target, notes = _read_smi(request, structures), None, list[str]()
    else:
        frame, target, notes = request.read_compounds(structures)
    frame.attrs["notes"] = notes
    found = model.assess(frame, target, smiles=request.smiles)
    table = found.to_frame()
    measured = table[["predicted", "observed"]].dropna() if "observed" in table else ()
    return PredictReply.of(
        found,
        None,
        found.summary(),
        request,
        len(table) > LISTED_ROWS,
        rows=len(table),
        n_outside=found.outside_domain.sum(),
        n_unpredicted=table["predicted"].isna().sum(),
        n_measured=len(measured),
        positive=shortened(found.coding.positive) if found.coding else None,
        predictions=_listed(found, table),
    )
