"""What a wheel must hold and do, and how any build lives beside other packages' OpenMPs."""

import importlib.metadata
import importlib.util
import itertools
import os
import platform
import re
import sys

import pytest
from numpy._core._multiarray_umath import __cpu_features__ as numpy_features

from fastcore import runtime
from tests.support import run_python

pytestmark = pytest.mark.native
needs_wheel = pytest.mark.skipif(
    "FASTCORE_TESTING_WHEEL" not in os.environ, reason="needs a repaired wheel"
)


@pytest.fixture(scope="module")
def files():
    return [file.as_posix() for file in importlib.metadata.files("fastcore-kernels")]


@needs_wheel
def test_it_leaves_the_shared_folder_alone_and_holds_no_sources(files):
    assert [name for name in files if re.fullmatch("fastcore/[^/]*", name)] == [
        "fastcore/__main__.py"
    ]
    assert not [name for name in files if name.endswith((".c", ".pyx")) or "pyref" in name]


@needs_wheel
def test_it_carries_one_openmp(files):
    library = {"darwin": r"libomp\.dylib", "win32": r"libomp-\w+\.dll", "linux": r"libgomp-.*"}
    assert sum(bool(re.fullmatch(f".*/{library[sys.platform]}", name)) for name in files) == 1
    assert ("fastcore/runtime/LICENSE-libomp.txt" in files) == (sys.platform != "linux")


@needs_wheel
def test_other_threads_share_the_work():
    assert runtime.info().openmp
    run_python(
        """
        from time import process_time, thread_time
        import numpy as np
        from fastcore import vecmath

        values = np.ones(1 << 22, np.float32)
        before = process_time() - thread_time()
        while process_time() - thread_time() < before + 0.05:
            vecmath.rsqrt(values, out=values, threads=2)
            assert thread_time() < 10, "only this thread has worked"
        """
    )


@needs_wheel
def test_it_uses_the_vectors_that_numpy_finds():
    if platform.machine().lower() in ("aarch64", "arm64"):
        assert runtime.info().isa == "neon"
    else:
        has_avx2 = numpy_features["AVX2"] and numpy_features["FMA3"]
        assert runtime.info().isa == ("avx2" if has_avx2 else "baseline")


@needs_wheel
def test_its_description_has_no_relative_links():
    description = importlib.metadata.metadata("fastcore-kernels").json["description"]
    assert description.startswith("# fastcore")
    assert not re.findall(r"\]\((?!https://|#).*", description)


# Each of these imports a package, and gives its OpenMP a job.
JOBS = {
    "fastcore": """
        from fastcore import vecmath
        assert np.allclose(vecmath.normalize(points, threads=2)[[0, -1]], [[0.6, 0.8], [-0.8, 0.6]])
        """,
    "sklearn": """
        from sklearn.cluster import KMeans
        centres = KMeans(2, random_state=0).fit(points).cluster_centers_
        assert np.allclose(sorted(centres.tolist()), [[-8, 6], [3, 4]])
        """,
    "torch": """
        import torch
        torch.set_num_threads(2)
        assert torch.from_numpy(points).abs().sum() == 21 * 200_000
        """,
}
ORDERS = [
    order for size in (2, 3) for order in itertools.permutations(JOBS, size) if "fastcore" in order
]


@pytest.mark.parametrize("order", ORDERS, ids="-".join)
def test_runs_beside_other_openmps(order):
    if not all(map(importlib.util.find_spec, order)):
        pytest.skip(f"needs {' and '.join(order)}")
    run_python(
        """
        import os
        os.environ.pop("KMP_DUPLICATE_LIB_OK", None)  # The process that runs the tests has set it.
        import numpy as np
        points = np.repeat([[3.0, 4.0], [-8.0, 6.0]], 200_000, axis=0)
        """,
        *(JOBS[name] for name in order * 2),
    )


@pytest.mark.parametrize(
    ("system", "before", "after"),
    [("darwin", None, "TRUE"), ("win32", None, "TRUE"), ("win32", "0", "0"), ("linux", None, None)],
)
def test_a_second_openmp_is_allowed_unless_the_user_says(system, before, after):
    shown = run_python(
        f"""
        import importlib, os, sys
        from fastcore.runtime._system import spin

        os.environ.pop("KMP_DUPLICATE_LIB_OK", None)
        if {before!r}:
            os.environ["KMP_DUPLICATE_LIB_OK"] = {before!r}
        sys.platform = {system!r}
        importlib.reload(spin)
        print(os.environ.get("KMP_DUPLICATE_LIB_OK"))
        """
    )
    assert shown.strip() == str(after)
