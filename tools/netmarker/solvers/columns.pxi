# The penalised columns, standardised on all samples, in two forms. Screening reads every column at every
# penalty, so it gets floats, in panels that are each one run of memory. Newton steps read few columns, and
# get doubles, made when first asked for.

cdef enum:
    PANEL = 64


cdef struct Columns:
    const char* source  # the caller's matrix, in any memory order
    Py_ssize_t row_step, column_step
    bint single
    int64_t* order  # the source's row for each sample
    Py_ssize_t samples, count
    Py_ssize_t width  # the count, in whole panels
    double* means
    double* factors  # 1 / standard deviation, or 0 for a constant column
    float* panels  # panels x samples x PANEL
    double** exact


cdef inline void read(
    Columns* self, Py_ssize_t sample, Py_ssize_t first, Py_ssize_t count, double* out
) noexcept nogil:
    cdef const char* start = self.source + self.order[sample] * self.row_step + first * self.column_step
    cdef Py_ssize_t j
    if self.single:
        for j in range(count):
            out[j] = (<const float*>(start + j * self.column_step))[0]
    elif self.column_step == sizeof(double):
        memcpy(out, start, count * sizeof(double))
    else:
        for j in range(count):
            out[j] = (<const double*>(start + j * self.column_step))[0]


cdef bint standardise(Columns* self, double* block) noexcept nogil:
    """Fill the panels, through a block of samples x PANEL. Return whether every value is finite."""
    cdef Py_ssize_t n = self.samples, panel, first, i, j
    cdef double[PANEL] mean, factor
    for panel in range(self.width // PANEL):
        first = panel * PANEL
        if first + PANEL > self.count:
            memset(block, 0, n * PANEL * sizeof(double))
        for j in range(PANEL):
            mean[j] = factor[j] = 0
        for i in range(n):
            read(self, i, first, min(PANEL, self.count - first), block + i * PANEL)
        for i in range(n):
            add_scaled(&mean[0], 1.0 / n, block + i * PANEL, PANEL)
        for i in range(n):
            for j in range(PANEL):
                factor[j] += (block[i * PANEL + j] - mean[j]) * (block[i * PANEL + j] - mean[j])
        for j in range(PANEL):
            if not isfinite(factor[j]):
                return False
            factor[j] = sqrt(factor[j] / n)
            factor[j] = 1 / factor[j] if factor[j] > 1e-12 * fabs(mean[j]) else 0
            self.means[first + j], self.factors[first + j] = mean[j], factor[j]
        for i in range(n):
            for j in range(PANEL):
                self.panels[first * n + i * PANEL + j] = <float>((block[i * PANEL + j] - mean[j]) * factor[j])
    return True


cdef double* column(Columns* self, Py_ssize_t j) except NULL nogil:
    """One standardised column, padded with zeros."""
    cdef Py_ssize_t i
    cdef double value = 0
    if self.exact[j] == NULL:
        self.exact[j] = <double*>claim(padded(self.samples) * sizeof(double))
        for i in range(self.samples):
            read(self, i, j, 1, &value)
            self.exact[j][i] = (value - self.means[j]) * self.factors[j]
        for i in range(self.samples, padded(self.samples)):
            self.exact[j][i] = 0
    return self.exact[j]


cdef void project(
    float* panel, Py_ssize_t samples, float* vectors, Py_ssize_t models, float* out, Py_ssize_t stride
) noexcept nogil:
    """Multiply a panel by vectors, samples x models. There is one model, or a multiple of four."""
    cdef Py_ssize_t group
    if models == 1:
        combine(out, panel, PANEL, NULL, vectors, samples, PANEL)
    for group in range(models // 4):
        combine_four(
            out + 4 * group * stride, stride, panel, PANEL, vectors + 4 * group, models, samples, PANEL
        )


cdef double exact_factor(Columns* self, Py_ssize_t j, double* weight) except -1 nogil:
    """1 / a column's standard deviation on the samples that have weight, or 0 if it is constant on them."""
    cdef double* values = column(self, j)
    cdef double mean = dot(weight, values, padded(self.samples)), variance = 0
    cdef Py_ssize_t i
    for i in range(self.samples):
        variance += weight[i] * (values[i] - mean) * (values[i] - mean)
    return 1 / sqrt(variance) if variance > 1e-10 else 0
