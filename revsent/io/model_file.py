"""The model file: plain JSON, checked in full on loading. docs/model-file.md describes it."""

import binascii
import codecs
import json
import math
import os
import re
import struct
from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
import orjson

from revsent.arrays import Floats
from revsent.bloom import BloomFilter
from revsent.errors import RevsentError
from revsent.features import DenseSet, Features
from revsent.features.counts import Counts
from revsent.features.ngrams import Ngrams
from revsent.io.migrations import migrate
from revsent.io.read.streams import first_bytes
from revsent.io.write.saving import check_output, save_atomically
from revsent.linear.logistic import Linear
from revsent.model import Model
from revsent.options import FEATURE_SETS, MAX_CLASSES, MAX_MODEL_BYTES
from revsent.text.grammar import grammar_of
from revsent.text.rules import Rules

FORMAT = 2
LARGEST_WEIGHT = 1e100  # so that no sum of them overflows
_NUMBER = (int, float)
# What `training` may hold: a type, a list of one shape, or an object's shapes by key.
_SHARES = ("accuracy", "balanced_accuracy", "baseline_accuracy")
_TRAINING: dict[str, Any] = {
    **dict.fromkeys(["rows", "total_rows", "corrected", "epochs"], (int,)),
    **dict.fromkeys(["from", "why", "solver", "penalty", "about"], (str,)),
    **dict.fromkeys(["strength", "learning_rate", "seed"], _NUMBER),
    "balance": (bool,),
    "own_languages": [(str,)],
    "class_rows": [(int,)],
    "loss_curve": [[_NUMBER]],
    "held_out": {"rows": (int,), **dict.fromkeys(_SHARES, _NUMBER)},
}


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, list):
        if type(value) is list and isinstance(shape[0], tuple):  # the long lists, quickly
            return set(map(type, value)) <= set(shape[0])
        return type(value) is list and all(_fits(each, shape[0]) for each in value)
    if isinstance(shape, dict):
        return type(value) is dict and all(
            _fits(value.get(key), inner) for key, inner in shape.items()
        )
    return type(value) in shape


def _get(holder: dict[str, Any], key: str, shape: Any, default: Any = None) -> Any:
    value = holder.get(key, default)
    if not _fits(value, shape):
        raise ValueError(f'"{key}" {"has the wrong type" if key in holder else "is missing"}')
    return value


def _numbers(document: dict[str, Any], key: str, shape: tuple[int, ...]) -> Floats:
    values = _get(document, key, (list,) if shape else _NUMBER)
    try:
        found = (len(values),) if shape else ()
        widths = tuple(set(map(len, values))) if len(shape) == 2 else ()
        if found + widths != shape:
            raise ValueError(f'"{key}" must hold {" × ".join(map(str, shape))} numbers')
        flat = chain.from_iterable(values) if widths else values if shape else [values]
        packed = struct.pack(f"{math.prod(shape)}d", *flat)  # it refuses all but numbers
    except (TypeError, struct.error):
        raise ValueError(f'"{key}" has the wrong type') from None
    array = np.frombuffer(bytearray(packed)).reshape(shape)
    if not np.abs(array).max() < LARGEST_WEIGHT:
        raise ValueError(f'"{key}" holds a number that is not finite')
    return array


def _encoder(entry: dict[str, Any]) -> DenseSet:
    from revsent.features.encoder import Encoder
    from revsent.features.encoder_files import POOLINGS

    encoder = Encoder(
        name=_get(entry, "name", (str,)),
        checksum=_get(entry, "checksum", (str,)),
        width=_get(entry, "width", (int,)),
        revision=_get(entry, "revision", (str,), "") or None,
        pooling=_get(entry, "pooling", (str,), "mean"),
        prefix=_get(entry, "prefix", (str,), ""),
    )
    if not 0 < encoder.width <= 1 << 16:
        raise ValueError('"width" is out of range')
    if encoder.pooling not in POOLINGS:
        raise ValueError(f'"pooling" must be one of {", ".join(POOLINGS)}')
    return encoder


def _features(entries: list[dict[str, Any]], rules: Rules) -> Features:
    kinds = [_get(entry, "kind", (str,)) for entry in entries]
    if not kinds or kinds != [kind for kind in FEATURE_SETS if kind in kinds]:
        raise ValueError(f'"features" must be some of {", ".join(FEATURE_SETS)}, in that order')
    ngrams, dense = None, list[DenseSet]()
    for kind, entry in zip(kinds, entries, strict=True):
        if kind == Ngrams.kind:
            ngrams = Ngrams(_get(entry, "vocabulary", (list,)), rules)
            ngrams.check()
        elif kind == Counts.kind:
            positive, negative = (_get(entry, key, [(str,)]) for key in ("positive", "negative"))
            shortest = _get(entry, "min_word_length", (int,), 1)
            longest_match = _get(entry, "longest_match", (bool,), False)
            dense.append(Counts(positive, negative, shortest, longest_match))
        else:
            dense.append(_encoder(entry))
    return Features(rules, ngrams, tuple(dense))


def _model(document: dict[str, Any]) -> Model:
    classes = tuple(_get(document, "classes", [(str,)]))
    if not 2 <= len(set(classes)) == len(classes) <= MAX_CLASSES:
        raise ValueError(f'"classes" must be 2 to {MAX_CLASSES} different names')
    "".join(classes).encode()  # refuses half a surrogate pair, which JSON can spell
    rules = Rules.parse(_get(document, "rules", (dict,)))
    grammar_of(rules)  # which checks their words
    features = _features(_get(document, "features", [(dict,)]), rules)
    by_class = (len(classes),) if len(classes) > 2 else ()
    weights = _numbers(document, "weights", (features.width, *by_class))
    bias = _numbers(document, "bias", by_class)
    linear = Linear(np.asfortranarray(weights.reshape(features.width, -1)), bias.reshape(-1))

    training = _get(document, "training", (dict,), {})
    for key, shape in _TRAINING.items():
        if training.get(key) is not None:
            _get(training, key, shape)
    if any(len(point) != 2 for point in training.get("loss_curve") or ()):
        raise ValueError('"loss_curve" must hold pairs')
    bits = binascii.a2b_base64(_get(document, "seen", (str,), ""))
    return Model(classes, features, linear, training, BloomFilter(bits) if bits else None)


def _within_limit(data: bytes, path: str) -> bytes:
    if len(data) > MAX_MODEL_BYTES:
        raise RevsentError(f"{path}: the model is over the limit of {MAX_MODEL_BYTES >> 20} MB.")
    return data


def read_model(path: str) -> Model:
    """Loading runs no code and fetches nothing."""
    data = _within_limit(first_bytes(path, MAX_MODEL_BYTES + 1), path)
    try:
        # The standard json would add a fifth to the time that a command takes to start.
        document = orjson.loads(data.removeprefix(codecs.BOM_UTF8))
        if type(document) is not dict:
            raise ValueError("it is not a JSON object")
        version = _get(document, "format", (int,))
        if version < 1:
            raise ValueError(f"there is no format {version}")
        if version <= FORMAT:
            return _model(migrate(document))
    except (ValueError, OverflowError, RecursionError) as error:
        is_json = not isinstance(error, orjson.JSONDecodeError)
        reason = error if is_json else "it is not JSON, or is cut short"
        raise RevsentError(
            f"{path}: not a usable model: {reason}. Train it again, or choose another."
        ) from None
    raise RevsentError(
        f"{path}: it has format {version}, from a newer revsent; this one reads up to {FORMAT}. "
        "Upgrade revsent."
    )


def _encode(value: Any) -> str:
    if isinstance(value, np.ndarray):
        numbers = np.ascontiguousarray(value + 0.0)  # adding zero turns -0.0 into 0.0
        return (
            orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)
            .decode()
            .replace(",0.0,", ",0,")
        )
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def as_json(model: Model) -> bytes:
    """One key a line, with the short ones first."""
    document = {
        "format": FORMAT,
        "classes": model.classes,
        "training": model.training,
        "bias": np.asarray(model.bias).tolist(),
        "rules": model.features.rules.settings(),
        "features": [{"kind": each.kind, **each.settings()} for each in model.features.sets],
        "weights": model.weights,
    }
    if model.seen:
        document["seen"] = binascii.b2a_base64(model.seen.bits, newline=False).decode()
    lines = ",\n".join(f'  "{key}": {_encode(value)}' for key, value in document.items())
    return f"{{\n{lines}\n}}\n".encode(errors="backslashreplace")


def check_replaceable(path: str, inputs: Iterable[str] = ()) -> None:
    """Only a model, whole or cut short, is ever replaced."""
    check_output(path, inputs, "-o")
    if not os.path.exists(path):
        return
    head = first_bytes(path, 4096)
    if head and not re.match(rb'\{\n  "format": \d+,\n  "classes": .*\n  "training"', head):
        try:
            read_model(path)
        except RevsentError:
            raise RevsentError(
                f"{path}: it exists and is not a model that revsent can read, so it was left "
                "alone. Choose another path with -o, or remove it."
            ) from None


def write_model(model: Model, path: str) -> None:
    check_replaceable(path)
    save_atomically(path, _within_limit(as_json(model), path))
