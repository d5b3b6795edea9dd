import numpy as np
from numpy.typing import NDArray

def usable_words(
    code_points: NDArray[np.uint32],
    scores: NDArray[np.int64],
    letter_of: NDArray[np.uint16],
    unknown: int,
    min_score: int,
) -> tuple[NDArray[np.uint16], NDArray[np.int64]]: ...
def shuffled(count: int) -> NDArray[np.uint32]: ...
def graded_rows(
    letters: NDArray[np.uint16], order: NDArray[np.uint32], grades: NDArray[np.uint8]
) -> NDArray[np.uint16]: ...
def group_by_letter(
    column: NDArray[np.uint16], postings: NDArray[np.uint32], starts: NDArray[np.uint32]
) -> None: ...
