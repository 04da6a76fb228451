import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import revsent

TEXTS, LABELS = ["Great movie", None, "Awful"], ["positive", "unknown", "negative"]
COLUMNS = {
    "list": list,
    "iterator": iter,
    "array": lambda values: np.array([v or np.nan for v in values], object),
    "pandas": lambda values: pytest.importorskip("pandas").Series(values, index=[9, 4, 7]),
    "pandas string": lambda values: pytest.importorskip("pandas").Series(values, dtype="string"),
    "polars": lambda values: pytest.importorskip("polars").Series(values),
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_columns_with_missing_values(builtin, kind, capfd):
    column = COLUMNS[kind]
    assert builtin.predict(column(TEXTS)).labels.tolist() == LABELS
    model = revsent.train(column(TEXTS), column(["pos", "pos", "neg"]))
    assert revsent.evaluate(model, column(TEXTS), column(["pos", "neg", None])).skipped == 2
    assert capfd.readouterr() == ("", "")


def test_a_lone_string_is_one_review_and_nothing_is_none(builtin):
    assert builtin.predict("Great movie").labels.tolist() == ["positive"]
    assert builtin.predict([]).probabilities.shape == (0, 3)


def test_mistakes_raise(builtin):
    with pytest.raises(revsent.RevsentError, match="one column"):
        builtin.predict(np.array([["a", "b"]]))
    with pytest.raises(revsent.RevsentError, match="2 texts and 1 labels"):
        revsent.train(["a", "b"], [1])
    with pytest.raises(TypeError, match="stength"):
        revsent.train(["a", "b"], [1, 0], stength=1)


def test_options_may_be_numpy_numbers():
    options = {"seed": np.int64(3), "epochs": np.int8(2), "strength": np.float32(0.5), "balance": 1}
    revsent.save(revsent.train(TEXTS, [1, 1, 0], solver="gd", **options), "m.json")
    assert revsent.load("m.json").training.items() >= options.items()


def test_a_model_can_be_pickled_and_shared_by_threads(star_model, reviews):
    copy, texts = pickle.loads(pickle.dumps(star_model)), reviews[0]
    with ThreadPoolExecutor(8) as pool:
        one_by_one = [said.z[0] for said in pool.map(copy.predict, texts)]
    assert one_by_one * 80 == star_model.predict(texts * 80).z.tolist()


def test_the_library_loads_no_terminal_code():
    code = (
        "import revsent, sys; revsent.train(['a', 'b'], [0, 1]).predict('x'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"typer", "rich", "pandas", "polars", "sklearn"} & set(loaded)
