import sys
from itertools import product

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem
from rdkit.Chem import Crippen, Descriptors
from sklearn.metrics import r2_score

import swarm_nx
from swarm_nx import InputError, InputWarning
from swarm_nx_adapters.selection.inputs import structures
from tests.support import call_tool, cli, cli_json

RINGS = "c1ccccc1", "c1ccncc1", "C1CCCCC1", "c1cccs1", "C1CCOC1", "c1ccc2ccccc2c1"
SIDES = "C", "CCCC", "OC", "NCC", "OC(=O)", "ClC", "N#C"
SMILES = [side + ring for side, ring in product(SIDES, RINGS)]


def select(data, **options):
    options = {"smiles": "smiles", "seed": 0, "effort": "fast"} | options
    return swarm_nx.butterfly_features(data, "y", **options)


@pytest.fixture(scope="module")
def table():
    logp = np.array([Crippen.MolLogP(Chem.MolFromSmiles(text)) for text in SMILES])
    noise = np.random.default_rng(0).normal(0, 0.1, len(logp))
    names = [f"compound {number}" for number in range(len(logp))]
    return pd.DataFrame({"name": names, "smiles": SMILES, "y": 3 - logp + noise})


@pytest.fixture(scope="module")
def model(table):
    return select(table)


def test_predictions_follow_from_rdkits_own_descriptors(table, model, tmp_path):
    swarm_nx.save(model, tmp_path / "model.json")
    loaded = swarm_nx.load(tmp_path / "model.json")
    computed = pd.DataFrame(Descriptors.CalcMolDescriptors(Chem.MolFromSmiles(s)) for s in SMILES)
    expected = computed[model.features] @ pd.Series(model.coefficients) + model.intercept
    assert model.features[0] == "MolLogP" and model.q2 > 0.9
    renamed = table.rename(columns={"smiles": "SMILES"})
    for data in table, renamed, SMILES, table.smiles, table.set_index("smiles"), computed:
        assert loaded.predict(data).tolist() == pytest.approx(expected.tolist())
    other = table.rename(columns={"smiles": "structure"})
    assert loaded.predict(other, smiles="structure").equals(loaded.predict(table))
    with pytest.raises(InputError, match="no column 'smiles' for smiles="):
        loaded.predict(other)


def test_faulty_structures_are_named_and_left_out(table, model):
    faulty = ["C1CC(", "", None, "CC\N{EN DASH}O", "C" * 600]
    extra = pd.DataFrame({"smiles": faulty, "y": 1.0}, list("abcde"))
    with pytest.warns(InputWarning) as warned:
        found = select(pd.concat([extra, table]))
    assert found.coefficients == model.coefficients and "parse): a, d" in str(warned[0].message)
    assert list(found.dropped_rows.values()) == [["a", "d"], ["b", "c"], ["e"]]
    with pytest.warns(InputWarning, match=r"parse\): C1CC\("):
        assert model.predict(["C1CC(", "CCO"]).isna().tolist() == [True, False]
    with pytest.warns(InputWarning, match=r"parse\): 0 compound 0"):
        model.predict(table[:2].assign(smiles=["C1CC(", "CCO"]))


def test_a_salt_is_its_parent(model):
    with pytest.warns(InputWarning, match="most heavy atoms.* 3 rows"):
        salts = model.predict(["[Na+].[O-]C(=O)c1ccccc1", "[Na]OC(=O)c1ccccc1", "Cl.NCc1ccccc1"])
    parents = model.predict(["OC(=O)c1ccccc1", "c1ccccc1C(=O)O", "NCc1ccccc1"])
    assert salts.tolist() == parents.tolist()


def test_scaffolds_and_repeats_stay_in_one_fold(table):
    found = select(table, groups="scaffold")
    assert found.row_groups.tolist() == list(range(len(RINGS))) * len(SIDES)
    assert "6 groups (scaffold)" in " ".join(found.findings())
    again = table[:2].assign(smiles=["c1ccccc1C", "n1ccc(C)cc1"])
    repeated = select(pd.concat([table, again], ignore_index=True))
    assert repeated.row_groups[-2:].tolist() == [0, 1] and repeated.grouping == "structure"


def test_other_columns_are_used_only_if_kept(table, model):
    heat = np.random.default_rng(1).normal(size=len(table))
    with pytest.warns(InputWarning, match="not from the structure.*heat.*keep="):
        assert select(table.assign(heat=heat)).features == model.features
    heated = table.assign(heat=heat, y=table.y + heat)
    found = select(heated, keep="heat", exclude="MolLogP")
    assert "heat" in found.features and "MolLogP" not in found.frequency
    assert r2_score(heated.y, found.predict(heated)) > 0.8


def test_errors_name_the_remedy(table, monkeypatch):
    with pytest.raises(InputError, match="Most of 'name' is not SMILES"):
        select(table.assign(name=table.name.str.upper()), smiles="name")
    with pytest.raises(InputError, match="Give smiles='smiles'"):
        select(table, smiles=None)
    with pytest.raises(InputError, match="Scaffolds need structures"):
        select(table, smiles=None, groups="scaffold")
    monkeypatch.setitem(sys.modules, "rdkit", None)
    with pytest.raises(InputError, match=r"swarm-nx\[rdkit\]"):
        select(table)


@pytest.mark.parametrize("columns", [["name", "smiles", "y"], ["smiles", "y"]], ids=str)
def test_the_commands(table, model, columns, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table[columns].to_csv("all.csv", index=False)
    options = "--smiles", "smiles", "--target", "y", "--effort", "fast", "--seed", 0
    reply = cli_json("select", "all.csv", *options, "--output", "model.json")
    assert reply["q2"] == pytest.approx(model.q2)
    (tmp_path / "new.csv").write_text("SMILES\nN#CC\nC1CC(\n")
    (tmp_path / "new.smi").write_text("N#CC methyl cyanide\nC1CC(\n")
    for name in "new.csv", "new.smi":
        rows = cli_json("predict", name, "--model", "model.json")["predictions"]
        assert [row["predicted"] for row in rows] == [
            pytest.approx(model.predict("N#CC").item()),
            None,
        ]
    assert "methyl cyanide" in cli("predict", "new.smi", "--model", "model.json").stdout


def test_a_salt_keeps_its_heavier_part_and_a_space_cuts_no_structure(model):
    acid, meglumine = "OC(=O)c1ccc(cc1Cl)-c1ccc(Cl)cc1", "CNCC(O)C(O)C(O)C(O)CO"
    with pytest.warns(InputWarning) as caught:
        free, salt, spaced = model.predict([acid, f"{meglumine}.{acid}", "c1ccccc1 CCBr"])
    assert salt == free and np.isnan(spaced) and "a space inside" in str(caught[0].message)


def test_an_sd_file_gives_the_model_of_its_table(table, model, tmp_path):
    with Chem.SDWriter(str(path := tmp_path / "series.sdf")) as writer:
        for name, smiles, y in table.itertuples(index=False):
            molecule = Chem.MolFromSmiles(smiles)
            molecule.SetProp("_Name", name)
            molecule.SetProp("y", repr(y))
            writer.write(molecule)
    saved = tmp_path / "model.json"
    quick = "--seed", 0, "--effort", "fast", "--output", saved
    assert cli_json("select", path, "--target", "y", *quick)["q2"] == pytest.approx(model.q2)
    first = cli_json("predict", path, "--model", saved)["predictions"][0]
    assert (first["id"], first["in_training"]) == ("compound 0", True)
    with pytest.warns(InputWarning, match="title"):
        assert select(swarm_nx.read_matrix(path)).q2 == pytest.approx(model.q2)


def test_structures_are_noticed_and_never_ignored_in_silence(table, model, tmp_path):
    table = table.rename(columns={"smiles": "mol"}).assign(weight=np.arange(len(table)) % 7)
    table.to_csv(tmp_path / "series.csv", index=False)
    advice = cli_json("inspect", tmp_path / "series.csv")["suggestions"][0]["command"]
    assert "select" in advice and "--smiles mol" in advice
    with pytest.warns(InputWarning, match="text"):
        assert "'mol' were not used" in " ".join(select(table, smiles=None).verdicts())
    assert "groups='scaffold'" in " ".join(model.findings())


def test_predict_takes_structures_inline_and_named_cxsmiles(model, tmp_path):
    swarm_nx.save(model, tmp_path / "model.json")
    asked = ["CCCCCCO", SMILES[0]]
    reply = call_tool(tmp_path, "predict", model="model.json", structures=asked).structured_content
    assert [x["predicted"] for x in reply["predictions"]] == model.predict(asked).tolist()
    assert [x["in_training"] for x in reply["predictions"]] == [False, True]
    (tmp_path / "new.smi").write_text("C[C@H](N)C(=O)O |&1:1| alanine\nCCO\n")
    reply = call_tool(tmp_path, "predict", model="model.json", path="new.smi").structured_content
    assert [x["id"] for x in reply["predictions"]] == ["alanine", "CCO"]
    assert None not in [x["predicted"] for x in reply["predictions"]]


def test_worker_processes_give_the_same_model(table, model, monkeypatch):
    monkeypatch.setattr(structures, "STRUCTURES_A_PROCESS", 10)
    assert select(table, n_jobs=2).to_frame().equals(model.to_frame())
    assert model.assess(table, n_jobs=2).to_frame().equals(model.assess(table).to_frame())


def test_predicting_from_structures_can_be_cancelled(table, model, monkeypatch):
    def cancel(step):
        raise KeyboardInterrupt

    monkeypatch.setattr("swarm_nx.run.POLL_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        model.assess(table, progress=cancel)
