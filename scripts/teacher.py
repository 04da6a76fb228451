"""Soft labels for the sentences and words of the training files, from a stronger model.

The teacher is logistic regression on e5-small-v2's sentence vectors, fitted to short reviews that
people labelled. Encoding takes about 40 minutes on two cores, and is kept in .cache/.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

import numpy as np
from public_data import CACHE, draw, read, sentences

from revsent.arrays import Floats
from revsent.features.encoder import Encoder
from revsent.linear.logistic import Problem
from revsent.linear.matrix import Matrix
from revsent.linear.solvers import converge
from revsent.parallel import ordered_map
from revsent.text.tokens import Tokenized
from revsent.texts import Texts

ENCODER = "intfloat/e5-small-v2"
LESSONS = "apps dynasent film_critics games pros_cons restaurants sst5 tweets".split()
SENTENCES = {
    "amazon": 170_000,
    "apps": 25_000,
    "games": 70_000,
    "hotels": 130_000,
    "imdb": 40_000,
    "instruments": 30_000,
    "metacritic": 20_000,
    "tweets": 50_000,
}
CHUNK = 5000


def exported() -> Path:
    """The encoder as 8-bit ONNX, which runs twice as fast here as PyTorch does."""
    folder = CACHE / "teacher"
    if not (folder / "model.onnx").exists():
        import torch
        from onnxruntime.quantization import quantize_dynamic
        from transformers import AutoModel, AutoTokenizer

        class States(torch.nn.Module):
            def __init__(self) -> None:
                super().__init__()
                self.network = AutoModel.from_pretrained(ENCODER, attn_implementation="eager")

            def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
                return self.network(input_ids=input_ids)[0]

        AutoTokenizer.from_pretrained(ENCODER).save_pretrained(folder)
        torch.onnx.export(
            States().eval(),
            (torch.ones(2, 9, dtype=torch.long),),
            folder / "full.onnx",
            input_names=["input_ids"],
            dynamic_axes={"input_ids": {0: "batch", 1: "pieces"}},
            dynamo=False,
        )
        quantize_dynamic(
            folder / "full.onnx", folder / "model.onnx", per_channel=True, reduce_range=True
        )
    return folder


def cache_file(texts: list[str]) -> Path:
    return CACHE / "vectors" / f"{hashlib.sha256(Texts.of(texts).data).hexdigest()[:24]}.npy"


def _vectors(texts: list[str]) -> Floats:
    if not (path := cache_file(texts)).exists():
        queries = Tokenized(Texts.of([f"query: {text}" for text in texts]))
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, Encoder.fetch(str(exported())).transform(queries).astype(np.float16))
    return np.load(path).astype(float)


def chunks(texts: list[str]) -> list[list[str]]:
    return [texts[start : start + CHUNK] for start in range(0, len(texts), CHUNK)]


def lesson(data: Path, source: str) -> list[str]:
    return draw((text for text, _ in read(data, source) if len(text) <= 200), CHUNK)


def source_sentences(data: Path, source: str) -> list[str]:
    return draw(
        (part for text, _ in read(data, source) for part in sentences(text)), SENTENCES[source]
    )


def common_words(data: Path) -> list[str]:
    sources = [*SENTENCES, "pros_cons", "film_critics", "sst5"]
    texts = (text.lower() for source in sources for text, _ in read(data, source))
    reviews = Counter(word for text in texts for word in set(re.findall("[a-z]{3,}", text)))
    return sorted(word for word, count in reviews.items() if count >= 5)


class Teacher:
    def __init__(self, data: Path, left_out: Collection[str] = ()) -> None:
        exported()
        vectors, chances = [], []
        for source in (source for source in LESSONS if source not in left_out):
            texts, chance_of = lesson(data, source), dict(read(data, source))
            vectors.append(_vectors(texts))
            chances += [chance_of[text] for text in texts]
        x, y = np.vstack(vectors), np.array(chances)[:, None]
        self._mean, self._spread = x.mean(axis=0), x.std(axis=0)
        problem = Problem(self._standard(x), y, np.ones(len(y)), np.zeros_like(y))
        self._linear = converge(problem, l2=5e-3, tolerance=1e-7)

    def _standard(self, vectors: Floats) -> Matrix:
        return Matrix.from_dense((vectors - self._mean) / self._spread)

    def scores(self, texts: list[str]) -> dict[str, float]:
        """The teacher's z for each text."""
        parts = ordered_map(
            lambda part: self._linear(self._standard(_vectors(part))), chunks(texts)
        )
        return dict(zip(texts, np.vstack(list(parts))[:, 0].tolist(), strict=True))
