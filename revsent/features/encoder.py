"""A pretrained sentence encoder's vector as columns. It needs the `encoder` extra."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import pairwise
from math import ceil
from typing import Any, ClassVar, Self

import numpy as np

from revsent.arrays import Floats
from revsent.errors import RevsentError, import_extra, option, quoted
from revsent.features.encoder_files import Files, locate, stated_pooling, stated_prefix
from revsent.text.tokens import Tokens

WINDOW = 128  # word pieces read at once; a longer review is the mean of its windows
BATCH_PIECES = 512
# From (n_windows, n_pieces, width) to (n_windows, width).
_POOL: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda states: states.mean(axis=1, dtype=float),
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.max(axis=1),
    "lasttoken": lambda states: states[:, -1],
}


class _Network:
    def __init__(self, files: Files) -> None:
        runtime = import_extra("onnxruntime", "encoder")
        tokenizers = import_extra("tokenizers", "encoder")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1  # batches already run side by side
        options.log_severity_level = 4
        try:
            self._session = runtime.InferenceSession(
                files.network, options, ["CPUExecutionProvider"]
            )
            whole = json.loads(files.tokenizer.read_bytes()) | {"truncation": None, "padding": None}
            tokenizer = tokenizers.Tokenizer.from_str(json.dumps(whole))
            # From version 1, a tokenizer is compiled before use.
            self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
            # Whatever it puts round one word are its special tokens: none, one, or more.
            probe, word = list(self._tokenizer.encode("a").ids), self._pieces("a")
            start = probe.index(word[0])
            self._opening, self._closing = probe[:start], probe[start + len(word) :]
            _, _, self.width = self._states([probe]).shape
        except Exception as error:
            raise RevsentError(
                f"{files.network}: not a usable sentence encoder ({error})."
            ) from None

    def _pieces(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _states(self, windows: list[list[int]]) -> Floats:
        """A vector for each piece, for windows of one length."""
        ids = np.array(windows, np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        inputs = {each.name: feed[each.name] for each in self._session.get_inputs()}
        states: Floats = self._session.run(None, inputs)[0]
        return states

    def _windows(self, text: str, prefix: list[int]) -> Iterator[list[int]]:
        """The text in equal parts, each with the prefix and the special tokens."""
        opening, body = self._opening + prefix, self._pieces(text)
        room = max(WINDOW - len(opening) - len(self._closing), WINDOW // 2)
        count = max(ceil(len(body) / room), 1)
        for start, end in pairwise(len(body) * part // count for part in range(count + 1)):
            if window := opening + body[start:end] + self._closing:
                yield window

    def encode(self, texts: list[str], pooling: str, prefix: str) -> Floats:
        """Unit vectors, or zeros for no pieces. Windows of one length run together, unpadded."""
        by_length: dict[int, list[tuple[int, list[int]]]] = {}
        prefix_pieces = self._pieces(prefix.rstrip())
        for row, text in enumerate(texts):
            for window in self._windows(text, prefix_pieces):
                by_length.setdefault(len(window), []).append((row, window))
        vectors = np.zeros((len(texts), self.width))
        for length, group in sorted(by_length.items()):
            size = max(BATCH_PIECES // length, 1)
            for start in range(0, len(group), size):
                rows, windows = zip(*group[start : start + size], strict=True)
                np.add.at(vectors, list(rows), length * _POOL[pooling](self._states(list(windows))))
        norms: Floats = np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors / np.maximum(norms, 1e-30)


_network = cache(_Network)  # one a process, and outside the model, which stays picklable


def _full_name(name: str) -> str:
    return os.path.abspath(name) if os.path.isdir(name) else name


@dataclass(frozen=True)
class Encoder:
    """Only `fetch` and `found_at`, which are given a name by the user, ever download."""

    name: str  # on the hub, or a folder
    checksum: str
    width: int
    revision: str | None = None  # the hub's commit
    pooling: str = "mean"
    prefix: str = ""

    kind: ClassVar = "encoder"

    @classmethod
    def fetch(cls, name: str) -> Self:
        name = _full_name(name)
        files = locate(name, None, True)
        pooling, prefix = stated_pooling(name, files.revision), stated_prefix(name, files.revision)
        return cls(name, files.checksum, _network(files).width, files.revision, pooling, prefix)

    def found_at(self, name: str) -> Self:
        """The same encoder, from this folder or hub name."""
        name = _full_name(name)
        files = locate(name, self.revision if name == self.name else None, True)
        self._check(name, files)
        return replace(self, name=name, revision=files.revision)

    @property
    def names(self) -> list[str]:
        return [f"encoder_{number}" for number in range(self.width)]

    def settings(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}

    def _check(self, name: str, files: Files) -> None:
        if files.checksum != self.checksum:
            raise RevsentError(
                f"The encoder {quoted(name, 200)} is not the one this model was trained with: "
                f"its checksum differs. Pass {option('encoder')} with the original, or train again."
            )

    def transform(self, tokens: Tokens) -> Floats:
        files = locate(self.name, self.revision, False)
        self._check(self.name, files)
        network = _network(files)
        if network.width != self.width:
            raise RevsentError(
                f"The model expects {self.width} numbers from its encoder, not {network.width}."
            )
        return network.encode(tokens.texts.strings(), self.pooling, self.prefix)
