from omegaconf import OmegaConf

from treesim.experiments.job import CONFIG_FOLDER
from treesim.experiments.run import upgrades


def test_a_run_from_before_rewriting_keeps_its_recipe_but_for_what_is_given(tmp_path, monkeypatch):
    config = OmegaConf.load(CONFIG_FOLDER / "model" / "fast.yaml")
    config.model.features.update(conflicts={}, student={"epochs": 16})
    config.update(overwrite=False, learner={"members": {"svr": {"gamma": 0.006}}})
    OmegaConf.set_struct(config, True)
    earlier = {"name": "fast", "features": {"student": {"epochs": 10}}}
    learner = {"members": {"svr": {"gamma": 0.004}}}
    OmegaConf.save({"model": earlier, "learner": learner}, tmp_path / "config.yaml")
    monkeypatch.setattr(upgrades, "was_given", lambda key: key == "model.by_sentence")
    upgrades.keep_earlier_defaults(config, tmp_path)
    assert {"rewrite", "cap", "by_sentence"} & set(config.model) == {"by_sentence"}
    assert "conflicts" not in config.model.features
    assert (config.model.features.student.epochs, config.learner) == (10, learner)
