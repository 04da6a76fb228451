"""A pretrained sentence encoder's vector as columns. It needs the `encoder` extra."""

import hashlib
import json
import os
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from revsent.arrays import Floats
from revsent.errors import RevsentError, import_extra, quoted
from revsent.text.tokens import Tokens

WINDOW = 128  # word pieces read at once; a longer review is the mean of its windows
BATCH_PIECES = 512
_NETWORK_PATHS = ("onnx/model.onnx", "model.onnx")


def _find(name: str, paths: tuple[str, ...], fetch: bool) -> Path:
    """The first of these files in a folder, in the hub's local cache or, if asked, on the hub."""
    if os.path.isdir(name):
        for path in paths:
            if (file := Path(name, path)).is_file():
                return file
        raise RevsentError(f"{name}: an encoder's folder must hold {paths[-1]}.")
    hub = import_extra("huggingface_hub", "encoder")
    for offline in (True, False) if fetch else (True,):
        for path in paths:
            try:
                return Path(hub.hf_hub_download(name, path, local_files_only=offline))
            except Exception:  # the hub's client has many, and all mean "not there"
                continue
    if fetch:
        raise RevsentError(
            f"--encoder {quoted(name, 200)}: it is not a folder, and {paths[0]} could not be "
            "fetched from the hub. Check the name and the network."
        )
    raise RevsentError(
        f"This model needs the encoder {quoted(name, 200)}, which is not on this machine. "
        "Pass --encoder with its hub name to fetch it, or with its folder."
    )


class _Network:
    def __init__(self, network: Path, pieces: Path) -> None:
        runtime = import_extra("onnxruntime", "encoder")
        tokenizers = import_extra("tokenizers", "encoder")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1  # batches already run side by side
        options.log_severity_level = 4
        try:
            self.session = runtime.InferenceSession(network, options, ["CPUExecutionProvider"])
            whole = json.loads(pieces.read_bytes()) | {"truncation": None, "padding": None}
            tokenizer = tokenizers.Tokenizer.from_str(json.dumps(whole))
            self.tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
            self.width = self._run([self.tokenizer.encode("").ids]).shape[1]
        except Exception as error:
            raise RevsentError(f"{network}: not a usable sentence encoder ({error}).") from None

    def _run(self, windows: list[list[int]]) -> Floats:
        """The sum of the pieces' vectors, for windows of one length."""
        ids = np.array(windows, np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        inputs = {each.name: feed[each.name] for each in self.session.get_inputs()}
        states = self.session.run(None, inputs)[0]
        return states.sum(axis=1, dtype=float)  # type: ignore[no-any-return]

    def encode(self, texts: list[str]) -> Floats:
        """Unit vectors. Only windows of equal length run together, so none is padded."""
        by_length: dict[int, list[tuple[int, list[int]]]] = {}
        for row, text in enumerate(texts):
            first, *body, last = self.tokenizer.encode(text).ids
            count = max(-(-len(body) // (WINDOW - 2)), 1)
            for start, end in pairwise(len(body) * part // count for part in range(count + 1)):
                window = [first, *body[start:end], last]
                by_length.setdefault(len(window), []).append((row, window))
        vectors = np.zeros((len(texts), self.width))
        for length, group in sorted(by_length.items()):
            size = BATCH_PIECES // length
            for start in range(0, len(group), size):
                rows, windows = zip(*group[start : start + size], strict=True)
                np.add.at(vectors, list(rows), self._run(list(windows)))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)  # type: ignore[no-any-return]


@cache
def _locate(name: str, fetch: bool) -> tuple[Path, Path, str]:
    """The network, its tokenizer and their checksum."""
    network, pieces = _find(name, _NETWORK_PATHS, fetch), _find(name, ("tokenizer.json",), fetch)
    digest = hashlib.sha256()
    for path in (network, pieces):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return network, pieces, f"sha256:{digest.hexdigest()}"


_network = cache(_Network)  # one a process, and outside the model, which stays picklable


@dataclass(frozen=True)
class Encoder:
    name: str  # on the hub, or a folder
    checksum: str
    width: int

    kind: ClassVar = "encoder"

    @classmethod
    def fetch(cls, name: str) -> "Encoder":
        """The encoder that the user named. Nothing else ever downloads."""
        name = os.path.abspath(name) if os.path.isdir(name) else name
        network, pieces, checksum = _locate(name, True)
        return cls(name, checksum, _network(network, pieces).width)

    @property
    def names(self) -> list[str]:
        return [f"encoder_{number}" for number in range(self.width)]

    def settings(self) -> dict[str, Any]:
        return {"name": self.name, "checksum": self.checksum, "width": self.width}

    def check(self, name: str, checksum: str) -> None:
        if checksum != self.checksum:
            raise RevsentError(
                f"The encoder {quoted(name, 200)} is not the one this model was trained with: "
                "its checksum differs. Pass --encoder with the original, or train again."
            )

    def transform(self, tokens: Tokens) -> Floats:
        path, pieces, checksum = _locate(self.name, False)
        self.check(self.name, checksum)
        if (network := _network(path, pieces)).width != self.width:
            raise RevsentError(
                f"The model expects {self.width} numbers from its encoder, not {network.width}."
            )
        return network.encode(tokens.texts.strings())
