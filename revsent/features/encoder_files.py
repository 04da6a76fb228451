"""An encoder's files: finding or fetching them, their checksum, and what they say of its use."""

import hashlib
import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path, PurePosixPath
from typing import Any

from revsent.errors import RevsentError, import_extra, option, quoted

POOLINGS = ("mean", "cls", "max", "lasttoken")
_NETWORK_PATHS = ("onnx/model.onnx", "model.onnx")
# ONNX names a file of weights in a protobuf entry with the key "location": a length, then the name.
_EXTERNAL_DATA = re.compile(rb"\n\x08location\x12([\x01-\x7f])")
_E5 = re.compile(r"(?i)(?<![a-z0-9])e5-(small|base|large)")


@dataclass(frozen=True)
class _Source:
    name: str  # a folder, or on the hub
    revision: str | None
    fetch: bool

    def find(self, *paths: str) -> Path | None:
        """The first of these files in the folder, in the hub's cache or, if allowed, on the hub."""
        if os.path.isdir(self.name):
            return next(filter(Path.is_file, (Path(self.name, path) for path in paths)), None)
        hub = import_extra("huggingface_hub", "encoder")
        for offline, path in product((True, False) if self.fetch else (True,), paths):
            with suppress(Exception):  # the hub's client has many, and all mean "not there"
                options = {"revision": self.revision, "local_files_only": offline}
                return Path(hub.hf_hub_download(self.name, path, **options))
        return None

    def require(self, *paths: str) -> Path:
        if found := self.find(*paths):
            return found
        if os.path.isdir(self.name):
            raise RevsentError(f"{self.name}: an encoder's folder must hold {paths[-1]}.")
        if self.fetch:
            raise RevsentError(
                f"The encoder {quoted(self.name, 200)} is not a folder, and {paths[0]} could not "
                "be fetched from the hub. Check the name and the network."
            )
        raise RevsentError(
            f"This model needs the encoder {quoted(self.name, 200)}, which is not on this machine. "
            f"Pass {option('encoder')} with its hub name to fetch it, or with its folder."
        )

    def settings(self, path: str) -> dict[str, Any]:
        """A JSON object that the encoder need not have."""
        file = self.find(path)
        if not file:
            return {}
        with suppress(ValueError):
            settings = json.loads(file.read_bytes())
            if isinstance(settings, dict):
                return settings
        raise RevsentError(f"{file}: it is not a JSON object. Mend it, or choose another encoder.")


@dataclass(frozen=True)
class Files:
    network: Path
    tokenizer: Path
    checksum: str  # of those two, and of the files of weights that the network names
    revision: str | None  # the hub's commit


def _weight_files(network: Path) -> list[str]:
    data = network.read_bytes()
    spans = ((match.end(), match[1][0]) for match in _EXTERNAL_DATA.finditer(data))
    names = sorted({data[start : start + size].decode(errors="replace") for start, size in spans})
    if any(PurePosixPath(name).is_absolute() or ".." in Path(name).parts for name in names):
        raise RevsentError(f"{network}: it names weights outside its own folder.")
    return names


@cache
def locate(name: str, revision: str | None, fetch: bool) -> Files:
    network = _Source(name, revision, fetch).require(*_NETWORK_PATHS)
    is_local = os.path.isdir(name)
    # The hub's cache keeps each commit's files in snapshots/COMMIT.
    root = (
        Path(name) if is_local else next(p for p in network.parents if p.parent.name == "snapshots")
    )
    source = _Source(name, None if is_local else root.name, fetch)
    tokenizer, folder = source.require("tokenizer.json"), network.parent.relative_to(root)
    weights = [source.require((folder / each).as_posix()) for each in _weight_files(network)]
    digest = hashlib.sha256()
    for path in (network, tokenizer, *weights):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return Files(network, tokenizer, f"sha256:{digest.hexdigest()}", source.revision)


def stated_pooling(name: str, revision: str | None) -> str:
    """From sentence-transformers' settings, in their old form or their new. By default, mean."""
    settings = _Source(name, revision, True).settings("1_Pooling/config.json")
    stated = [
        key.removeprefix("pooling_mode_").removesuffix("_tokens").removesuffix("_token")
        for key, is_on in settings.items()
        if key.startswith("pooling_mode_") and is_on
    ]
    pooling = str(settings.get("pooling_mode") or " and ".join(stated) or "mean")
    if not settings.get("include_prompt", True):
        pooling += " without the prompt"
    if pooling not in POOLINGS:
        raise RevsentError(
            f"The encoder {quoted(name, 200)} pools by {quoted(pooling)}. Choose one that pools by "
            f"one of {', '.join(POOLINGS)}."
        )
    return pooling


def stated_prefix(name: str, revision: str | None) -> str:
    """Its prompt for classification, or its default one. E5 models state theirs only in prose."""
    settings = _Source(name, revision, True).settings("config_sentence_transformers.json")
    prompts = settings.get("prompts")
    for purpose in ("classification", "Classification", str(settings.get("default_prompt_name"))):
        if isinstance(prompts, dict) and prompts.get(purpose):
            return str(prompts[purpose])
    return "query: " if _E5.search(os.path.basename(name)) else ""
