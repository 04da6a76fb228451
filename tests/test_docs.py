"""The docs' examples run, and print what the docs show. A line of ... stands for any lines."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_shell_examples(page):
    os.symlink(ROOT / "data", "data")
    env = os.environ | {"PYTHONIOENCODING": "utf-8"}
    for example in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
        typed, *shown = example.splitlines()
        script = f'revsent() {{ "{sys.executable}" -m revsent "$@"; }}; {typed}'
        printed = subprocess.check_output(["sh", "-c", script], env=env, encoding="utf-8")
        lines = [r"(?:.*\n)*" if line == "..." else re.escape(line) + r"\n" for line in shown]
        assert re.fullmatch(r"\n?" + "".join(lines), printed), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_python_examples():
    for example in blocks(ROOT / "docs" / "python.md", "python")[:-1]:
        exec(example, {})
    assert Path("model.json").exists()


def test_the_cluster_example_equals_one_process_and_sends_the_model_once(builtin, reviews):
    pytest.importorskip("distributed")
    pandas, dask = pytest.importorskip("pandas"), pytest.importorskip("dask.dataframe")
    texts = [*reviews[0], None] * 4
    dask.from_pandas(pandas.DataFrame({"text": texts}), npartitions=12).to_parquet("reviews/")
    # Each copy of the model that a worker meets is marked, and the mark is written beside the rows.
    marked = blocks(ROOT / "docs" / "python.md", "python")[-1].replace(
        "    return part",
        "    import os, uuid\n"
        "    mark = vars(model).setdefault('mark', uuid.uuid4())\n"
        "    open(f'copy-{os.getpid()}-{mark}', 'w').close()\n"
        "    return part",
    )
    Path("example.py").write_text(marked)
    subprocess.run([sys.executable, "example.py"], check=True)
    scored, said = pandas.read_parquet("scored/").sort_index(), builtin.predict(texts)
    assert scored["predicted"].tolist() == said.labels.tolist()
    assert scored["probability"].tolist() == said.probability.tolist()
    workers = [path.name.split("-")[1] for path in Path().glob("copy-*")]
    assert len(workers) == len(set(workers)) == 2
