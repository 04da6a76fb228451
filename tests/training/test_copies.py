import random

import numpy as np
import pytest

import revsent
from revsent.text.corpus import Corpus
from revsent.text.rules import rules_for
from revsent.texts import Texts
from revsent.training.copies import MAX_COPIES, copy_keys

CHANGES = [
    lambda text: text[: 3 * len(text) // 5],
    lambda text: text[:40] + "… Read more",
    lambda text: text + " Read more",
    lambda text: "Verified purchase: " + text,
]


def keys_of(texts):
    return copy_keys(Corpus.of(Texts.of(texts), rules_for("en")))


@pytest.mark.parametrize("change", CHANGES)
def test_near_copies_share_a_key_whatever_the_order(reviews, change):
    texts = [*reviews[0], *map(change, reviews[0])]
    keys = keys_of(texts)
    originals, copies = np.split(keys, 2)
    assert (originals == copies).mean() > 0.9
    assert len(set(originals)) > 0.95 * len(originals)
    assert keys_of(texts[::-1]).tolist() == keys[::-1].tolist()


@pytest.mark.parametrize("change", CHANGES)
def test_near_copies_do_not_flatter_the_held_out_score(reviews, change):
    texts, labels = reviews[0], random.Random(0).choices(["ham", "spam"], k=len(reviews[0]))
    model = revsent.train([*texts, *map(change, texts)], labels * 2)
    assert model.training["held_out"]["accuracy"] < 0.6


@pytest.mark.parametrize("template", ["{} {}", "I was sent this free to review. The {} was {}."])
def test_short_and_templated_reviews_stay_apart(template):
    words = [f"{a}{b}q" for a in "bcdfg" for b in "aeiouy"]
    keys = keys_of([template.format(a, b) for a in words for b in words] + ["", "!"])
    assert np.unique(keys, return_counts=True)[1].max() <= MAX_COPIES
    assert len(set(keys)) >= len(words)
