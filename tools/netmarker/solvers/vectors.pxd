# The C macros choose float or double by their first array, and the C compiler checks that the rest agree.
cdef extern from "vectors.h" nogil:
    enum: PAD
    Py_ssize_t padded(Py_ssize_t length)
    void* allocate(size_t size)

    double dot(void* x, void* y, Py_ssize_t length)

    # y += factor * x
    void add_scaled(void* y, double factor, void* x, Py_ssize_t length)

    # out = the sum over k of weights[k] * matrix[rows[k]], or of the first rows if `rows` is NULL
    void combine(
        void* out, void* matrix, Py_ssize_t stride, int* rows, void* weights, Py_ssize_t count,
        Py_ssize_t length,
    )

    # Four combinations of the first rows at once: out[m] = the sum over k of weights[k, m] * matrix[k]
    void combine_four(
        void* out, Py_ssize_t out_stride, void* matrix, Py_ssize_t stride, void* weights,
        Py_ssize_t weight_stride, Py_ssize_t count, Py_ssize_t length,
    )

    # Copy, and return the largest change.
    double overwrite(void* old, void* fresh, Py_ssize_t length)

    # List the places where |x - centre| > bound, and return their number.
    Py_ssize_t outside(void* x, void* centre, double bound, int* found, Py_ssize_t length)

    # block = matrix[rows][:, rows] of a symmetric matrix, each row padded with zeros
    void gather(void* block, void* matrix, Py_ssize_t stride, int* rows, Py_ssize_t count)

    # Find the step that minimises step' G step / 2 - descent' step + penalties' |start + step|. Return
    # whether it is optimal to the tolerance. `descent` is used up; `work` holds six padded vectors.
    bint gram_lasso(
        void* step, void* start, void* gram, void* descent, void* penalties, Py_ssize_t count,
        double tolerance, void* work,
    )

    # Write the transpose of a block of 4 x 4 values.
    void transpose_four(void* out, void* block, Py_ssize_t stride)
