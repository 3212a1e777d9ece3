import pytest
from omegaconf import OmegaConf

from treesim.errors import ConfigError
from treesim.experiments.settings import unused_families


def recipe(optional):
    return OmegaConf.create({"features": {"student": {}, "form": {}}, "optional": optional})


def test_an_optional_family_returns_when_one_of_its_keys_is_set():
    model = recipe(["student", "form"])
    assert unused_families(model, ["seed"]) == ["student", "form"]
    assert unused_families(model, ["model.features.student.epochs"]) == ["form"]


@pytest.mark.parametrize(("optional", "message"), [("form", "a list"), (["from"], "no family")])
def test_a_wrong_list_is_refused(optional, message):
    with pytest.raises(ConfigError, match=message):
        unused_families(recipe(optional), [])
