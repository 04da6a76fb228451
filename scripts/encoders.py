"""Vectors from pretrained encoders, for the teachers. Each text is encoded once, into .cache/."""

import hashlib
import json
from pathlib import Path

import numpy as np
from public_data import CACHE

from revsent.arrays import Floats
from revsent.features.encoder import Encoder
from revsent.parallel import ordered_map
from revsent.text.rules import Rules
from revsent.text.tokens import Tokens
from revsent.texts import Texts

CHUNK = 5000


def _export(name: str, folder: Path) -> None:
    """The encoder as 8-bit ONNX, which runs twice as fast on a CPU as PyTorch does."""
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel, AutoTokenizer

    class States(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.network = AutoModel.from_pretrained(name, attn_implementation="eager")

        def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
            return self.network(input_ids=input_ids)[0]

    AutoTokenizer.from_pretrained(name).save_pretrained(folder)
    torch.onnx.export(
        States().eval(),
        (torch.ones(2, 9, dtype=torch.long),),
        folder / "full.onnx",
        input_names=["input_ids"],
        dynamic_axes={"input_ids": {0: "batch", 1: "pieces"}},
        dynamo=False,
    )
    network = folder / "model.onnx"
    quantize_dynamic(folder / "full.onnx", network, per_channel=True, reduce_range=True)


class CachedEncoder:
    def __init__(self, name: str, prefix: str = "") -> None:
        self.name, self.prefix = name, prefix
        self.folder = CACHE / name.partition("/")[2]
        self._vectors: dict[str, Floats] = {}

    def __call__(self, texts: list[str]) -> Floats:
        """(n_texts, width)."""
        if not self._vectors:
            for path in sorted(self.folder.glob("vectors/*.npz")):
                self._load(path)
        missing = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        if missing and not (self.folder / "model.onnx").exists():
            _export(self.name, self.folder)
        chunks = [missing[start : start + CHUNK] for start in range(0, len(missing), CHUNK)]
        for path in ordered_map(self._encode, chunks):
            self._load(path)
        return np.array([self._vectors[text] for text in texts], np.float32)

    def _load(self, path: Path) -> None:
        with np.load(path) as saved:
            texts = json.loads(str(saved["texts"]))
            self._vectors.update(zip(texts, saved["vectors"], strict=True))

    def _encode(self, texts: list[str]) -> Path:
        tokens = Tokens(Texts.of([self.prefix + text for text in texts]), Rules())
        vectors = Encoder.fetch(str(self.folder)).transform(tokens)
        name = hashlib.sha256(tokens.texts.data).hexdigest()[:24]
        path = self.folder / "vectors" / f"{name}.npz"
        path.parent.mkdir(exist_ok=True)
        np.savez(path, texts=json.dumps(texts), vectors=vectors.astype(np.float16))
        return path


SENTENCES = CachedEncoder("intfloat/e5-small-v2", "query: ")
WORDS = CachedEncoder("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
