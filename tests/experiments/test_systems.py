import json

import numpy as np
import pandas as pd
import pytest

from treesim.data import corpora


def figures(folder):
    return json.loads((folder / "metrics.json").read_text())["test"]


def test_a_model_is_compared_with_other_systems_files(command, treelstm_run, tmp_path, capsys):
    own = pd.read_csv(treelstm_run / "predictions.tsv", sep="\t")
    own.sample(frac=1, random_state=0).to_csv(tmp_path / "shuffled.csv", index=False)
    np.savetxt(tmp_path / "cosines.txt", own.gold / 5)
    arguments = ["evaluate", f"checkpoint={treelstm_run}", "data=sample"]
    arguments.append(f"output_dir={tmp_path}/out")
    command(*arguments, f"predictions=[{tmp_path}/shuffled.csv,{tmp_path}/cosines.txt]")
    _, same, better = pd.read_csv(tmp_path / "out/report/results.csv").itertuples()
    assert figures(tmp_path / "out/1")["mae"] == pytest.approx(figures(treelstm_run)["mae"])
    assert same.difference == pytest.approx(0, abs=1e-6)
    assert (better.test, better.baseline_row) == (pytest.approx(1), 1)
    assert better.p_holm < 0.001
    assert "only the correlations" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="no part of this comparison"):
        command(*arguments, f"predictions={tmp_path}/cosines.txt", "overwrite=true")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["checkpoint=fast", "submission=true"], "data=sts2015"),
        (["checkpoint=fast", "submission=folder"], "true or false"),
        (["predictions=absent.txt"], "no file or folder"),
    ],
)
def test_faults_are_one_message(command, arguments, message):
    with pytest.raises(SystemExit, match=message):
        command("evaluate", "data=sample", *arguments)


@pytest.mark.real_data
def test_a_submission_reads_back_to_the_same_figures(command, treelstm_run, tmp_path, monkeypatch):
    monkeypatch.setitem(corpora._RELEASES, 2016, {"gold": ("headlines",)})  # one domain is enough
    common = "evaluate", "data=sts2016"
    command(*common, f"checkpoint={treelstm_run}", "submission=true", f"output_dir={tmp_path}/a")
    scores = np.loadtxt(tmp_path / "a/submission/STS2016.output.headlines.txt")
    assert len(scores) == 1498
    assert len(set(scores)) > 1400
    assert 0 <= scores.min() < scores.max() <= 5
    command(*common, f"predictions={tmp_path}/a/submission", f"output_dir={tmp_path}/b")
    assert figures(tmp_path / "b")["subsets"] == figures(tmp_path / "a")["subsets"]
