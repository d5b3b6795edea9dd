import numpy as np
from numpy.typing import NDArray

from fastcore.words._filler.model.allowance import Allowance

def usable_words(
    code_points: NDArray[np.uint32],
    scores: NDArray[np.int64],
    letter_of: NDArray[np.uint16],
    unknown: int,
    min_score: int,
    allowance: Allowance,
) -> tuple[NDArray[np.uint16], NDArray[np.int64]]: ...
def best_first(scores: NDArray[np.int64], allowance: Allowance) -> NDArray[np.uint32]: ...
def graded_rows(
    letters: NDArray[np.uint16],
    scores: NDArray[np.int64],
    order: NDArray[np.uint32],
    allowance: Allowance,
) -> tuple[NDArray[np.uint16], NDArray[np.int64]]: ...
def alphabetical_rows(
    rows: NDArray[np.uint16], order: NDArray[np.uint32], allowance: Allowance
) -> NDArray[np.uint16]: ...
def find_words(
    rows: NDArray[np.uint16], wanted: NDArray[np.uint16], allowance: Allowance
) -> NDArray[np.int64]: ...
def group_by_letter(
    rows: NDArray[np.uint16],
    postings: NDArray[np.uint32],
    starts: NDArray[np.uint32],
    allowance: Allowance,
) -> None: ...
