# Many small networks at once: for each set of features, how far its groups' own networks lie apart.

cdef void correlate(
    float* s, Py_ssize_t stride, const float* unit, Py_ssize_t samples, Py_ssize_t all_samples,
    const int64_t* members, Py_ssize_t size, float* block,
) noexcept nogil:
    """The members' correlations, from rows of unit length. `s` needs room for a multiple of four rows."""
    cdef Py_ssize_t length = padded(size), a, k
    for k in range(samples):
        memset(block + (k + 1) * length - PAD, 0, PAD * sizeof(float))
    for a in range(size):
        for k in range(samples):
            block[k * length + a] = unit[members[a] * all_samples + k]
    for a in range(0, size, 4):
        combine_four(s + a * stride, stride, block, length, block + a, length, samples, length)
    for a in range(size):
        s[a * stride + a] = 1


cdef void add_group(
    float* mean, float* values, float* out, Py_ssize_t size, Py_ssize_t stride, Py_ssize_t rows,
    double weight, double before,
) noexcept nogil:
    """Welford's step on the first rows: update the weighted mean, and add each column's squares to `out`."""
    cdef Py_ssize_t i, j
    cdef float share = <float>(weight / (before + weight)), factor = <float>(before * share), apart
    for i in range(rows):
        if before == 0:
            memcpy(mean + i * stride, values + i * stride, size * sizeof(float))
            continue
        for j in range(size):
            apart = values[i * stride + j] - mean[i * stride + j]
            mean[i * stride + j] += share * apart
            out[j] += factor * apart * apart


def set_changes(
    const float[:, ::1] unit, const int64_t[::1] ends, const double[::1] weights, const int64_t[::1] members,
    const int64_t[::1] starts, const unsigned char[::1] hubs, const double[:, ::1] penalties,
    Py_ssize_t sweeps,
):
    """Return each member's sums over partial and over plain correlations, or None if a fit is stuck.

    An edge adds its groups' weighted squares about their mean. `unit` has a row for each feature, with each
    group's samples up to its `ends`. A set's members run from its `starts`. With a hub, only its edges count.
    """
    cdef Py_ssize_t most = np.diff(starts).max(initial=1), cells = padded(most) * stride_of(most)
    cdef Py_ssize_t index, group, size, stride, rows, first, start, a, i, j
    cdef Py_ssize_t spare = 11 * stride_of(most) + unit.shape[1] * padded(most)
    cdef float* w = <float*>allocate((5 * cells + spare) * sizeof(float))
    cdef float* s = w + cells
    cdef float* partial_mean = w + 2 * cells
    cdef float* plain_mean = w + 3 * cells
    cdef float* work = w + 4 * cells
    cdef int* lists = <int*>calloc(3 * stride_of(most), sizeof(int))
    cdef Regression* regressions = <Regression*>calloc(most, sizeof(Regression))
    cdef Problem problem = Problem(
        0, 0, 0, regressions, lists, lists + stride_of(most), lists + 2 * stride_of(most)
    )
    cdef Outcome outcome = DONE if w and lists and regressions else NO_MEMORY
    cdef double before
    cdef float half
    cdef float[:, ::1] out
    try:
        out = sums = np.zeros((2, members.shape[0]), np.float32)
        with nogil:
            for index in range(starts.shape[0] - 1):
                start = starts[index]
                size = problem.features = starts[index + 1] - start
                stride = problem.stride = stride_of(size)
                rows, first, before = 1 if hubs[index] else size, 0, 0
                for group in range(ends.shape[0]):
                    if outcome != DONE or weights[group] == 0:
                        first = ends[group]
                        continue
                    correlate(
                        s, stride, &unit[0, first], ends[group] - first, unit.shape[1], &members[start], size,
                        work,
                    )
                    add_group(plain_mean, s, &out[1, start], size, stride, rows, weights[group], before)
                    problem.penalty = penalties[index, group]
                    for j in range(size):
                        regressions[j].count = 0
                    load(&problem, w, s)
                    outcome = ascend(&problem, w, s, work, 1, sweeps)
                    memset(s, 0, size * stride * sizeof(float))
                    for j in range(size):
                        for a in range(regressions[j].count):
                            i, half = regressions[j].terms[a].feature, <float>half_edge(regressions, j, a)
                            s[i * stride + j] += half
                            s[j * stride + i] += half
                    add_group(partial_mean, s, &out[0, start], size, stride, rows, weights[group], before)
                    first, before = ends[group], before + weights[group]
        if outcome == NO_MEMORY:
            raise MemoryError(f"No memory for a graphical lasso of {most:,} features.")
        return sums if outcome == DONE else None
    finally:
        for j in range(most if regressions else 0):
            free(regressions[j].terms)
        free(regressions)
        free(lists)
        free(w)
