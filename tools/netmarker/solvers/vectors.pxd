# The C macros choose float or double by their first array, and the C compiler checks that the rest agree.
cdef extern from "vectors.h" nogil:
    enum: PAD
    Py_ssize_t padded(Py_ssize_t length)
    void* allocate(size_t size)
    double dot(void* x, void* y, Py_ssize_t length)
    void add_scaled(void* y, double factor, void* x, Py_ssize_t length)
    void combine(
        void* out, void* matrix, Py_ssize_t stride, int* rows, void* weights, Py_ssize_t count,
        Py_ssize_t length,
    )
