"""Imports run one way."""

import ast

LAYERS = [
    "__main__",
    "cli",
    "report __init__",
    "estimator",
    "api",
    "fitting",
    "builtin",
    "io",
    "training analysis",
    "model",
    "topics",
    "predictions languages",
    "features bloom",
    "text linear",
    "classes reviews",
    "texts parallel",
    "options",
    "errors arrays wordfiles",
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer.split()}
ONLY_IN = {"typer": "cli", "rich": "report", "sklearn": "estimator", "scipy": None}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_run_one_way(root):
    paths = list((root / "revsent").rglob("*.py"))
    assert paths
    for path in paths:
        part = path.relative_to(root / "revsent").parts[0].removesuffix(".py")
        for package, *inner in imported(path):
            if inner[-1:] == ["notebook_frame"]:  # a notebook asks a result to draw itself
                continue
            assert ONLY_IN.get(package, part) == part, path
            if package == "revsent" and inner[0] not in (part, "__version__"):
                assert DEPTH[inner[0]] > DEPTH[part], (path, inner[0])
