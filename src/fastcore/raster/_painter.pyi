# This module serves other Cython modules only: see _painter.pxd.
