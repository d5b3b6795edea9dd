import numpy as np
import pytest

from fastcore import vecmath
from tests.support import digest

POINTS = np.random.default_rng(0).integers(0, 9, (12, 3))
FIELD = {"strengths": POINTS[:, 0], "targets": POINTS, "softening": 1, "tolerance": 0}
GOOD = {
    vecmath.inverse_square: FIELD,
    vecmath.potential: FIELD,
    vecmath.pairs_within: {"radius": 3, "others": POINTS, "box": np.array([7, 8, 9])},
    vecmath.neighbours: {"radius": 3, "values": POINTS, "box": np.array([7, 8, 9])},
}


def call(function, **changes):
    result = function(**{"points": POINTS} | GOOD[function] | changes)
    return digest(*(vars(result).values() if function is vecmath.neighbours else result))


def functions_with(name):
    return [function for function in GOOD if name in ("points", "threads", *GOOD[function])]


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize("function", GOOD)
@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        unaligned,
        lambda array: array.astype(">f8"),
        lambda array: array.repeat(2, axis=0)[::2],
    ],
)
def test_any_form_of_array(function, form):
    given = {"points": POINTS} | GOOD[function]
    arrays = {name: form(1.0 * array) for name, array in given.items() if np.ndim(array)}
    before = digest(*arrays.values())
    assert call(function, **arrays) == call(function)
    assert digest(*arrays.values()) == before


@pytest.mark.parametrize("name", ["points", "others", "targets", "strengths", "values"])
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_a_number_that_is_not_finite_is_named(name, bad):
    for function in functions_with(name):
        array = np.float32(GOOD[function].get(name, POINTS))
        array.reshape(12, -1)[7:, -1] = bad
        with pytest.raises(ValueError, match=rf"{name}\[7\] must be finite"):
            call(function, **{name: array})


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("row", [0, 1500, 2998])
def test_any_thread_finds_a_number_that_is_not_finite(threads, dtype, row):
    good = np.random.default_rng(0).random((2999, 3)).astype(dtype)
    bad = good.copy()
    bad[row, 2] = np.nan
    with pytest.raises(ValueError, match=rf"points\[{row}\] must be finite"):
        vecmath.pairs_within(bad, 0.01, box=(1, 1, 1), threads=threads)
    with pytest.raises(ValueError, match=rf"values\[{row}\] must be finite"):
        vecmath.neighbours(good, 0.01, values=bad, threads=threads)


def test_a_number_that_is_not_finite_is_refused_beside_an_empty_set():
    with pytest.raises(ValueError, match=r"others\[0\] must be finite"):
        vecmath.pairs_within([], 1, others=[[0, np.nan]])
    with pytest.raises(ValueError, match=r"targets\[0\] must be finite"):
        vecmath.inverse_square([], [], targets=[[0, np.nan]])


@pytest.mark.parametrize(
    ("name", "value", "error", "message"),
    [
        ("points", POINTS.T, ValueError, r"shape \(N, 2\) or \(N, 3\), not \(3, 12\)"),
        ("points", [1, 2], ValueError, "shape"),
        ("points", POINTS * 1j, TypeError, "not complex128"),
        ("points", np.ma.array(POINTS), TypeError, "masked"),
        ("points", np.broadcast_to(0.0, (2**28 + 1, 3)), ValueError, "at most 268,435,456"),
        ("others", POINTS[:, :2], ValueError, r"shape \(N, 3\)"),
        ("targets", POINTS[:, :2], ValueError, r"shape \(N, 3\)"),
        ("strengths", POINTS, ValueError, r"shape \(12,\) to match"),
        ("strengths", 1, ValueError, r"shape \(12,\) to match"),
        ("values", POINTS[1:], ValueError, r"shape \(12,\) or \(12, K\)"),
        ("radius", -1, ValueError, "at least 0"),
        ("radius", np.nan, ValueError, "finite"),
        ("radius", 10**400, ValueError, "finite"),
        ("radius", "1", TypeError, "a number"),
        ("softening", np.inf, ValueError, "finite"),
        ("box", (1, 1), ValueError, "3 sides"),
        ("box", (1, 0, 1), ValueError, "positive"),
        ("box", (1, np.nan, 1), ValueError, "positive"),
        ("box", (1, -np.inf, 1), ValueError, "positive"),
        ("tolerance", 0.2, ValueError, "0.1"),
        ("tolerance", -1e-3, ValueError, "0"),
        ("tolerance", None, TypeError, "a number"),
        ("threads", 0, ValueError, "at least 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arguments(name, value, error, message):
    for function in functions_with(name):
        with pytest.raises(error, match=f"{name} .*{message}"):
            call(function, **{name: value})
