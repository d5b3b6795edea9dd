# This module serves other Cython modules only: see _renderer.pxd.
from typing import final

@final
class Renderer: ...
