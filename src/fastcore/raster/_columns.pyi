# This module serves other Cython modules only: see _columns.pxd.
from typing import final

@final
class Columns: ...
