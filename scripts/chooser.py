"""Fit the language chooser and its screen, which revsent/languages.py describes.

They learn from the reviews, and from made-up sentences: words drawn by how common wordfreq says
they are. Those are all that there is of the languages with no model.
"""

import random
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np
import wordfreq
from examples import examples, listed
from public_data import ROOT, read, sentences, sources_of

from revsent import languages
from revsent.arrays import Floats, Ints
from revsent.languages import BUCKETS, HEAD_BYTES, LANGUAGES, OTHER, Chooser
from revsent.linear.logistic import Linear, Problem
from revsent.linear.matrix import Matrix
from revsent.linear.naive_bayes import TermStatistics, log_count_ratios
from revsent.linear.sgd import row_reach, sgd_epoch
from revsent.texts import Texts

# The classes after our own languages. Kindred languages share one, to make 32 in all.
OTHERS = "sv,da,nb,is fi hu cs,sk sh,sl lt,lv ro ca fil vi ms uk bg,mk fa,ur el,he,hi,bn,ta".split()
NEEDS_MORE = ("en", "uk", "bg,mk", "ca", "fa,ur")  # English, and the near kin of our own
INVENTED, OTHER_SCRIPTS = OTHER + len(OTHERS), OTHER + len(OTHERS) + 1
SCRIPTS = [(0x530, 0x590), (0x780, 0x7B0), (0xA00, 0x1380), (0xE00, 0xE40), (0x1780, 0x17D0)]
MADE_UP, REAL, REAL_ENGLISH = 13_000, 9000, 80_000  # texts of each class
LENGTHS = (1, 2, 2, 3, 3, 4, 5, 6, 8, 12, 16, 24)  # words
# What a text must show to be taken for a language. One telling word is worth about 30.
ENGLISH_LEAN = 12  # over any other
OTHER_DOUBT, MALAY_DOUBT = 5, 14  # Malay is nearly Indonesian
MISFILED = 50  # the lead of another language at which a review is not in its file's
SCREEN_LEAKS = 0.004  # the share of other languages' texts that the screen may let through
UNIT = 1 / 4  # of a saved weight

Labelled = list[tuple[str, int]]


def _plain(text: str) -> str:
    """As typed with no accents."""
    parts = unicodedata.normalize("NFD", text)
    return "".join(part for part in parts if not unicodedata.combining(part))


def _restyled(text: str, draw: random.Random) -> str:
    chance = draw.random()
    if chance < 0.12 and max(text, default="a") < "ɐ":
        return _plain(text)
    return text.upper() if chance > 0.97 else text[:1].upper() + text[1:]


def _made_up(code: str, count: int, draw: random.Random) -> Iterator[str]:
    """A few words in each are from elsewhere, as names and loan words are."""
    shares = wordfreq.get_frequency_dict(code)
    words = [word for word in wordfreq.top_n_list(code, 40_000) if not word.isdigit()]
    totals = list(accumulate(shares[word] ** 0.9 for word in words))
    loans = wordfreq.top_n_list("en", 20_000)[200:]
    if code == "en":
        loans = [
            word for other in LANGUAGES for word in examples(other)["people"] if word.isascii()
        ]
    gap = "" if code in ("zh", "ja") else " "
    for _ in range(count):
        drawn = draw.choices(words, cum_weights=totals, k=draw.choice(LENGTHS))
        if len(drawn) > 2 and draw.random() < 0.4:
            drawn[draw.randrange(len(drawn))] = draw.choice(loans)
        yield _restyled(gap.join(drawn), draw)


def _invented(draw: random.Random) -> Iterator[str]:
    """Stand-ins for the languages that wordfreq lacks: known ones with their letters exchanged,
    and a few words of some real ones."""
    for code in ["en", "id", "fi", "tr", "it", "nl", "fil", "hu", "ru", "uk"]:
        for text in _made_up(code, MADE_UP // 6, draw):
            swaps = {}
            for letters in ("aeiou", "bdfghjklmnprstvwyz", "аеиоуыәөү", "бгджзклмнрстшқң"):
                swaps |= str.maketrans(letters, "".join(draw.sample(letters, len(letters))))
            if text.count(" ") >= 3:
                yield text.lower().translate(swaps)
    for words in listed("other_languages.txt"):
        shares = [1 / (rank + 10) for rank in range(len(words))]
        for _ in range(MADE_UP // 20):
            yield " ".join(draw.choices(words, shares, k=draw.choice(LENGTHS) + 2))


def _in_another_script(draw: random.Random) -> str:
    start = draw.randrange(*draw.choice(SCRIPTS)) & ~0x3F
    letters = [chr(point) for point in range(start, start + 0x40) if chr(point).isalpha()]
    words = ("".join(draw.choices(letters or "ก", k=4)) for _ in range(draw.choice(LENGTHS)))
    return " ".join(words)


def made_up_texts(draw: random.Random) -> Labelled:
    rows = [(text, INVENTED) for text in _invented(draw)]
    rows += [(_in_another_script(draw), OTHER_SCRIPTS) for _ in range(MADE_UP)]
    emoji = [chr(point) for point in (*range(0x2600, 0x27C0), *range(0x1F300, 0x1FA00))]
    rows += [(symbol * draw.randint(1, 4), 0) for symbol in emoji * 2]
    for number, group in enumerate([*LANGUAGES, *OTHERS]):
        codes = group.split(",")
        count = int(MADE_UP / len(codes) ** 0.5) * (3 if group in NEEDS_MORE else 1)
        rows += [(text, number) for code in codes for text in _made_up(code, count, draw)]
    return rows


def real_texts(data: Path, left_out: Collection[str], draw: random.Random) -> Labelled:
    """Reviews, their sentences and the examples. Some reviews are in another language."""
    rows = []
    for number, code in enumerate(LANGUAGES):
        sources = [source for source in sources_of(data, code) if source not in left_out]
        share = (REAL_ENGLISH if code == "en" else REAL) // max(len(sources), 1)
        texts = [
            text for tone in ("positive", "negative", "neutral") for text in examples(code)[tone]
        ]
        texts *= 1 if code == "en" else 2
        for source in sources:
            for review in read(data, source)[:share]:
                texts.append(draw.choice([review.text, *sentences(review.text)[:2]])[:200])
        rows += [(_restyled(text, draw), number) for text in texts]
    return rows


def _matrix(features: Ints) -> Matrix:
    indptr = np.arange(features.shape[1] + 1) * len(features)
    indices = features.T.ravel().astype(np.int32)
    scale = np.ones(features.shape[1])
    return Matrix((indices > 0).view(np.uint8), indices, indptr, BUCKETS, scale).without_zeros()


def _fit(x: Matrix, y: Floats, start: float, rates: tuple[float, ...]) -> Linear:
    """Softmax regression by SGD, from naive Bayes, which knows the rare runs of bytes."""
    counts = replace(x, scale=np.ones(len(x))).T @ y
    ratios, steps = log_count_ratios(counts * 10), 1 / np.sqrt(counts.sum(axis=1) / 100 + 1)
    if y.shape[1] == 2:
        y, ratios = y[:, 1:], ratios[:, 1:] - ratios[:, :1]
    problem = Problem(x, y, np.ones(len(y)), np.zeros_like(y))
    statistics = TermStatistics(ratios, steps, np.eye(y.shape[1]))
    linear = Linear(start * ratios, np.zeros(y.shape[1]))
    for rate in rates:
        linear = sgd_epoch(problem, statistics, row_reach(x, steps), rate, linear)
    linear.weights[0] = 0
    return linear


def fit_chooser(rows: Labelled) -> Chooser:
    texts, labels = zip(*rows, strict=True)
    batches = map(languages.chooser_features, Texts.of(texts).heads(HEAD_BYTES).batches())
    x = Matrix.vstack(map(_matrix, batches))
    x = replace(x, scale=1 / np.sqrt(x.lengths + 1))  # which steadies SGD, and changes no winner
    linear = _fit(x, np.eye(OTHER_SCRIPTS + 1, dtype=np.float32)[list(labels)], 1.0, (3.0,))
    weights = linear.weights - np.median(linear.weights, axis=1, keepdims=True)
    bias = np.zeros(len(linear.bias))
    bias[0] = ENGLISH_LEAN
    bias[OTHER:] = -OTHER_DOUBT
    bias[OTHER + OTHERS.index("ms")] = -MALAY_DOUBT
    units = np.rint(weights / UNIT).clip(-127, 127).astype(np.int16, order="C")
    return Chooser(units, np.rint(bias / UNIT).astype(np.int16))


def _choices(chooser: Chooser, texts: Texts) -> Floats:
    return np.vstack([chooser.scores(batch) for batch in texts.heads(HEAD_BYTES).batches()])


def fit_screen(texts: Texts, is_english: Ints) -> Floats:
    """The weights and then the bias, from the chooser's own answers."""
    batches = map(languages.screen_features, texts.batches())
    x = Matrix.vstack(map(_matrix, batches))
    linear = _fit(x, np.eye(2)[is_english.astype(int)], 0.2, (0.1, 0.1))
    z = (x @ linear.weights)[:, 0]
    return np.append(linear.weights, -np.quantile(z[~is_english], 1 - SCREEN_LEAKS))


def build_chooser(data: Path, left_out: Collection[str] = (), folder: Path = ROOT / "data") -> None:
    draw = random.Random(0)
    made_up, real = made_up_texts(draw), real_texts(data, left_out, draw)
    draw.shuffle(made_up)

    # A first chooser, which has seen no review, weeds out those filed under the wrong language.
    texts, labels = zip(*real, strict=True)
    scores = _choices(fit_chooser(made_up), Texts.of(texts))
    margins = scores.max(axis=1) - scores[np.arange(len(real)), labels]
    rows = made_up + [
        row for row, margin in zip(real, margins, strict=True) if margin * UNIT < MISFILED
    ]
    draw.shuffle(rows)

    chooser = fit_chooser(rows)
    weights = chooser.weights.astype(np.int8)
    np.savez_compressed(folder / "chooser.npz", weights=weights, bias=chooser.bias)
    texts = Texts.of([text for text, _ in rows])
    screen = fit_screen(texts, _choices(chooser, texts).argmax(axis=1) == 0)
    np.save(folder / "screen.npy", np.rint(100 * screen).astype(np.int16))
