cdef extern from "fastcore/vecmath/_particles/extremes.h" nogil:
    double larger(double a, double b)
    double smaller(double a, double b)
