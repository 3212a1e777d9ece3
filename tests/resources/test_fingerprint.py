import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import treesim
from treesim.data.pairs import Pair
from treesim.resources.fingerprint import _read, _read_ours, fingerprint


def test_digest_ignores_the_order_of_keys_and_nothing_else():
    assert fingerprint({"a": 1, "b": [2, 3]}) == fingerprint({"b": [2, 3], "a": 1})
    values = [[2, 3], [3, 2], ["2", 3], ["ab", "c"], ["a", "bc"], None, "None"]
    assert len({fingerprint(value) for value in values}) == len(values)


@given(st.lists(st.floats(-9, 9), min_size=2, max_size=8), st.integers(0, 1))
def test_an_array_counts_by_its_values_shape_and_type(values, place):
    array, changed = np.array(values), np.array(values)
    changed[place] += 1
    others = changed, array[None], array.astype(np.float32)
    assert fingerprint(np.repeat(array, 2)[::2]) == fingerprint(array)
    assert len({fingerprint(each) for each in (array, *others)}) == 4


def test_a_file_counts_by_its_contents_and_a_dataclass_by_its_fields(tmp_path):
    for name, text in zip("abc", "xxy", strict=True):
        (tmp_path / name).write_text(text)
    assert fingerprint(tmp_path / "a") == fingerprint(tmp_path / "b") != fingerprint(tmp_path / "c")
    assert fingerprint(Pair("a", "b")) == fingerprint(
        ["a", "b", None, "all", "", ["en", "en"], "", ""]
    )


def write_package(root, files):
    for name, source in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(source)


def fingerprint_in(root, module, name):
    code = f"import {module}; from treesim.resources.fingerprint import fingerprint; "
    code += f"print(fingerprint({module}.{name}))"
    environment = os.environ | {"PYTHONPATH": str(root), "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.check_output([sys.executable, "-c", code], env=environment)


def test_an_installed_treesim_counts_by_its_own_code_alone(tmp_path):
    site = tmp_path / "site-packages"
    unused = shutil.ignore_patterns("models", "pipelines", "__pycache__")
    shutil.copytree(Path(treesim.__file__).parent, site / "treesim", ignore=unused)
    # A library that the module imports only when it needs it.
    write_package(site, {"spellchecker/__init__.py": "WORDS = 1"})
    wanted = site, "treesim.text.values.reader", "read_values"
    before = fingerprint_in(*wanted)
    write_package(site, {"spellchecker/__init__.py": "WORDS = 2"})
    assert fingerprint_in(*wanted) == before
    with (site / "treesim/text/lexicons/dictionary.py").open("a") as file:
        file.write("CHANGED = True\n")
    assert fingerprint_in(*wanted) != before


def test_a_users_class_counts_by_their_files_and_no_library_beside_them(tmp_path):
    files = {"mine.py": "import helper, library\nclass Mine: pass", "helper.py": "A = 1"}
    files |= {"library/__init__.py": "B = 1", "library-1.dist-info/RECORD": "library/__init__.py,,"}
    found = []
    for change in files, {"library/__init__.py": "B = 2"}, {"helper.py": "A = 2"}:
        write_package(tmp_path, change)
        found.append(fingerprint_in(tmp_path, "mine", "Mine"))
    assert found[0] == found[1] != found[2]


def test_every_import_of_ours_is_followed():
    for path in Path(treesim.__file__).parent.rglob("*.py"):
        parsed = {name for name in _read(path.read_bytes(), "x")[1] if name.startswith("treesim.")}
        assert parsed <= set(_read_ours(path)[1]), path
        assert not re.search(r"(?m)^\s*from \.", path.read_text("utf-8")), path
