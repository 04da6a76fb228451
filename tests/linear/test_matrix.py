import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from revsent.arrays import offsets_of
from revsent.linear import matrix
from revsent.linear.matrix import Matrix

seeds, dtypes = st.integers(0, 10_000), st.sampled_from([np.uint8, np.int64, np.float64])


def make(seed, dtype=np.uint8, rows=12, width=5):
    """A matrix with empty rows, repeated columns and zeros, and SciPy's reading of it."""
    random = np.random.default_rng(seed)
    indptr = offsets_of(random.integers(0, 7, rows))
    indices = random.integers(0, width, indptr[-1])
    data, scale = random.integers(0, 3, indptr[-1]).astype(dtype), random.uniform(0.2, 1, rows)
    plain = csr_array((data, indices, indptr), (rows, width)).toarray() * scale[:, None]
    return Matrix(data, indices, indptr, width, scale), plain


@given(seeds, dtypes, st.sampled_from([2, 1000]), st.sampled_from([(), (3,)]))
def test_products_agree_with_scipy(seed, dtype, chunk, k):
    (x, plain), random = make(seed, dtype), np.random.default_rng(seed)
    weights, errors = random.normal(size=(5, *k)), random.normal(size=(12, *k))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matrix, "CHUNK_ENTRIES", chunk)
        assert x @ weights == pytest.approx(plain @ weights)
        assert x.transpose() @ errors == pytest.approx(plain.T @ errors)
        assert x.canonical().toarray() == pytest.approx(plain)
        assert x.T @ errors == pytest.approx(plain.T @ errors)


@given(seeds, st.sampled_from([slice(2, 7), slice(3, 3), slice(None, None, 2), [7, 0, 7]]))
def test_rows_score_to_the_bit_as_they_do_in_the_whole(seed, rows):
    (x, plain), weights = make(seed), np.random.default_rng(seed).normal(size=5)
    assert x[rows].toarray() == pytest.approx(plain[rows])
    assert (x[rows] @ weights).tolist() == (x @ weights)[rows].tolist()


@given(seeds)
def test_stacking_agrees_with_numpy(seed):
    (a, plain_a), (b, plain_b) = make(seed), make(seed + 1)
    wide = Matrix.hstack([a, Matrix.from_dense(plain_b), b])
    assert wide.toarray() == pytest.approx(np.hstack([plain_a, plain_b, plain_b]))
    assert Matrix.vstack([a, b[:0], b]).toarray() == pytest.approx(np.vstack([plain_a, plain_b]))


@given(seeds, dtypes)
def test_the_canonical_form_is_scipys(seed, dtype):
    x, plain = make(seed, dtype)
    ours, theirs = x.canonical(), csr_array(plain)
    assert ours.indptr.tolist() == theirs.indptr.tolist()
    assert ours.indices.tolist() == theirs.indices.tolist()
    assert ours.data == pytest.approx(theirs.data)
