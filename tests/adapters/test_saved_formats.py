"""Files as released versions wrote them. Never regenerate them: each release must open them."""

import json
from pathlib import Path

import pandas as pd
import pytest

import swarm_nx

SAVED = Path(__file__).parents[1] / "saved"


@pytest.mark.parametrize("path", sorted(SAVED.glob("format-1/*.json")), ids=lambda path: path.stem)
def test_format_1_opens_whole(path, tmp_path):
    result = swarm_nx.load(path)
    swarm_nx.save(result, tmp_path / "again.json")
    before, after = (json.loads(p.read_text("utf-8")) for p in (path, tmp_path / "again.json"))
    assert len(result.to_frame()) > 0
    assert after == before


def test_a_saved_model_predicts_as_it_did():
    model = swarm_nx.load(SAVED / "format-1/selection.json")
    new = pd.DataFrame(0.0, ["x"], model.features).assign(a=1.0, b=-0.5)
    assert model.predict(new)["x"] == pytest.approx(1.5000887100654439, abs=1e-12)
