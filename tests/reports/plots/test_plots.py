import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from treesim.metrics.summary import summarise
from treesim.reports.plots.drawing import draw_plots, write_plots
from treesim.reports.plots.published import DOMAINS, PUBLISHED, TRACKS, published_beside
from treesim.reports.plots.style import label

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # missing glyphs, collapsed layouts


def run_of(folder, names, data="file", split="test", constant=False):
    random = np.random.default_rng(0)
    subsets = np.repeat(names, 12).tolist()
    gold = random.uniform(0, 5, len(subsets))
    predicted = np.full(len(gold), 2.5) if constant else gold + random.normal(size=len(gold))
    table = pd.DataFrame({"subset": subsets, "gold": gold, "predicted": predicted})
    table[: None if split == "test" else 0].to_csv(folder / "predictions.tsv", sep="\t")
    metrics = {"model": "mine", "data": data, "aggregation": "mean", "val": None, "test": None}
    return metrics | {split: summarise(predicted, gold, subsets, "mean")}


def points(axes):
    return [np.asarray(line.get_xdata()).tolist() for line in axes.lines]


def test_published_subsets_add_up_to_their_overall_figures():
    for key in "baseline", "boosted", "xgboost", "saarsheff":
        row = PUBLISHED["sts2016"][key]
        mean = np.average(list(row.subsets.values()), weights=[254, 249, 230, 244, 209])
        assert mean == pytest.approx(row.overall, abs=2e-5)
    for key in "winner", "overlap":
        row = PUBLISHED["sts2017"][key]
        assert np.mean(list(row.subsets.values())) == pytest.approx(row.overall, abs=1e-4)


def test_domains_stand_beside_published_figures_and_their_sources(tmp_path):
    metrics = run_of(tmp_path, DOMAINS[::-1], "sts2016") | {"model": "boosted"}
    figure = dict(draw_plots(tmp_path, metrics))["domains"]
    ours, _best, _median, boosted, _saarsheff = points(figure.axes[0])
    test = metrics["test"]
    assert ours == [row["pearson"] for row in (*test["subsets"].values(), test)]
    assert boosted == [0.63509, 0.83758, 0.79655, 0.71439, 0.49415, 0.69453]
    assert figure.legends[0].get_texts()[3].get_text() == "WOLVESAAR Boosted (Bechara et al., 2016)"
    assert len(published_beside("sts2016", "stack")) == 3


@pytest.mark.parametrize(("count", "winner"), [(1, [0.7440]), (2, [0.7440, 0.7493])])
def test_some_tracks_are_not_compared_with_the_mean_of_all(tmp_path, count, winner):
    metrics = run_of(tmp_path, TRACKS[:count], "sts2017")
    assert points(dict(draw_plots(tmp_path, metrics))["domains"].axes[0])[1] == winner


def test_without_a_test_split_validation_stands_alone(tmp_path):
    figures = dict(draw_plots(tmp_path, run_of(tmp_path, DOMAINS, "sts2016", split="val")))
    assert list(figures) == ["domains"]
    assert len(figures["domains"].axes[0].lines) == 1
    assert "Validation" in figures["domains"].get_suptitle()


def test_the_best_epoch_is_marked_and_a_repeated_epoch_counts_once(tmp_path):
    (tmp_path / "curves/net").mkdir(parents=True)
    (tmp_path / "curves/net/metrics.csv").write_text(
        "epoch,step,net/train_loss,net/val_loss,net/val_pearson\n"
        "0,9,,0.5,0.6\n0,9,0.9,,\n1,19,,0.6,0.8\n1,19,0.7,,\n"
        "2,29,,0.1,0.99\n2,29,,0.4,0.7\n2,29,0.5,,\n"
    )
    figure = dict(draw_plots(tmp_path, {"val": None, "test": None}))["curves_treelstm"]
    curve, best = figure.axes[1].lines
    assert curve.get_xydata().tolist() == [[1, 0.6], [2, 0.8], [3, 0.7]]
    assert best.get_xydata().tolist() == [[2, 0.8]]


def test_odd_names_and_constant_predictions_give_small_files_in_place_of_the_old(tmp_path):
    odd = [r"$\frac{ and $", "新闻标题", "Ελληνικά", "عناوين", "x" * 300, "a\nb", "\U0010fffd"]
    metrics = run_of(tmp_path, [*odd, *map(str, range(23))], constant=True)
    (tmp_path / "plots").mkdir()
    (tmp_path / "plots/earlier.png").touch()
    write_plots(tmp_path, metrics | {"model": "$^$"})
    files = sorted((tmp_path / "plots").iterdir())
    assert [file.name for file in files] == ["domains.png", "predictions.png"]
    for file in files:
        assert file.stat().st_size < 60_000
        with Image.open(file) as image:
            assert image.convert("RGB").getpixel((0, 0)) == (255, 255, 255)


def test_a_label_keeps_both_ends_and_spells_out_what_cannot_be_drawn():
    assert label("a" * 50 + "z") == "a" * 18 + "…" + "a" * 16 + "z"
    assert label("a\nb\U0010fffd") == r"a\nb\U0010fffd"


def test_a_training_run_has_every_plot_and_the_numbers_behind_them(stack_run):
    assert {file.stem for file in (stack_run / "plots").iterdir()} >= {
        "curves_treelstm",
        "curves_xgboost",
        "domains",
        "importance",
        "predictions",
    }
    curve = pd.read_csv(stack_run / "curves/xgboost/metrics.csv")
    assert list(curve) == ["round", "train_rmse", "val_rmse"]
    assert curve["round"].tolist() == list(range(1, 251))
    importance = json.loads((stack_run / "importance.json").read_text())
    assert importance["split"] == "validation"
    assert {"treelstm", "alignment"} <= importance["importance"].keys()
