# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""L1-penalised models of one matrix, each on its own samples, taken down the penalties side by side.

A fold is a set of zero weights, so the columns are stored once, and one pass over them screens every fold.
"""

import numpy as np

cimport cython
from cython cimport floating
from libc.math cimport INFINITY, copysign, exp, fabs, isfinite, log, sqrt
from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from netmarker.solvers.vectors cimport (
    PAD, add_scaled, allocate, combine, combine_four, dot, gram_lasso, outside, padded
)


cdef void* claim(size_t size) except NULL nogil:
    cdef void* block = allocate(size)
    if block == NULL:
        with gil:
            raise MemoryError("No memory for an L1 path.")
    return block


include "columns.pxi"
include "likelihoods.pxi"
include "prox_newton.pxi"

cdef double LONGEST_STEP = 0.8  # a penalty below this share of the last one is reached in stages
cdef double SUREST = log(1e5 - 1)  # held-out log odds are cut off, as in cv.glmnet


@cython.no_gc_clear  # __dealloc__ reads memory that `arrays` owns
cdef class Models:
    """Model 0 has all samples, and model k leaves out fold k - 1. All but `x` is in the order of `order`."""

    cdef Columns columns
    cdef Likelihood likelihood
    cdef Scratch scratch
    cdef Model* models
    cdef Py_ssize_t count
    cdef Py_ssize_t rounded  # the count as project() needs it
    cdef double ridge
    cdef double reached, last_step  # the lasso part of the last penalty, and the log of its fall
    cdef float* vectors  # samples x models
    cdef float* factors  # models x columns: 1 / standard deviation on the model's samples
    cdef float* scores  # models x columns: the gradient, standardised on the model's samples
    cdef float* zeros
    cdef double* direction
    cdef int* found
    cdef char* taken
    cdef list arrays  # owns what the pointers point to

    def __init__(self, x, order, covariates, outcome, last_tied, training, double ridge, bint gaussian):
        cdef Py_ssize_t n = len(order), length = padded(n), width = (x.shape[1] + PANEL - 1) // PANEL * PANEL
        cdef Py_ssize_t m, a
        cdef Model* model
        self.arrays, self.ridge = [x], ridge
        self.models = <Model*>self.room(len(training) * sizeof(Model))
        self.count = len(training)
        self.rounded = 1 if self.count == 1 else (self.count + 3) // 4 * 4
        self.columns = Columns(
            <const char*><size_t>x.ctypes.data, x.strides[0], x.strides[1], x.dtype == np.float32,
            <int64_t*>self.hold(order, np.int64), n, x.shape[1], width, <double*>self.room(8 * width),
            <double*>self.room(8 * width), <float*>self.room(4 * width * n), <double**>self.room(8 * width),
        )
        self.likelihood = Likelihood(
            n, length, <double*>self.hold(outcome, float), NULL, <double*>self.room(8 * length),
            <double*>self.room(8 * length), <double*>self.room(8 * length), gaussian, 0, 0,
        )
        if last_tied is not None:
            self.likelihood.last_tied = <int64_t*>self.hold(last_tied, np.int64)
        self.vectors = <float*>self.room(4 * n * self.rounded)
        self.factors = <float*>self.room(4 * width * self.rounded)
        self.scores = <float*>self.room(4 * width * self.rounded)
        self.zeros, self.found = <float*>self.room(4 * width), <int*>self.room(4 * width)
        self.direction, self.taken = <double*>self.room(8 * 3 * length), <char*>self.room(width)

        weights = training / training.sum(axis=1, keepdims=True)
        cases = (weights * outcome).sum(axis=1).clip(1e-9, 1 - 1e-9)
        cdef double* weight = <double*>self.hold(weights, float)
        cdef double* free_columns = <double*>self.hold(covariates.T, float)
        cdef double* fitted = <double*>self.room(8 * 2 * length * self.count)
        for m in range(self.count):
            model = &self.models[m]
            model.weight, model.predictor = weight + m * length, fitted + 2 * m * length
            model.residual = model.predictor + length
            model.intercept = log(cases[m] / (1 - cases[m])) if last_tied is None and not gaussian else 0
            for a in range(n):
                model.predictor[a] = model.intercept
            for a in range(covariates.shape[1]):
                append(model, -1, free_columns + a * length, 1)
        self.models.loss = evaluate(&self.likelihood, weight, self.models.predictor, self.models.residual)

        cdef double* block = <double*>self.room(8 * n * PANEL)
        with nogil:
            if not standardise(&self.columns, block):
                raise ValueError("The columns hold a value that is not finite.")
            self.scale_folds(<float*>block)

    def __dealloc__(self):
        cdef Py_ssize_t i
        for i in range(self.count):
            free(self.models[i].terms)
        for i in range(self.columns.count):
            free(self.columns.exact[i])
        free(self.scratch.memory)

    cdef void* room(self, size_t size) except NULL:
        """Zeroed memory that starts on a cache line, and lasts as long as the models."""
        cdef unsigned char[::1] block = np.zeros(size + 64, np.uint8)
        self.arrays.append(block.base)
        return &block[(-<size_t>&block[0]) % 64]

    cdef void* hold(self, values, dtype) except NULL:
        """A lasting copy of one or more vectors over the samples, each padded with zeros."""
        copy = np.zeros((*values.shape[:values.ndim - 1], padded(values.shape[values.ndim - 1])), dtype)
        copy[..., :values.shape[values.ndim - 1]] = values
        self.arrays.append(copy)
        return <void*><size_t>copy.ctypes.data

    cdef int scale_folds(self, float* squares) except -1 nogil:
        """Standardise within each fold too, as a fit of its samples alone would."""
        cdef Py_ssize_t n = self.columns.samples, width = self.columns.width, m, i, j, first
        cdef float* panel
        cdef float variance
        for m in range(self.count):
            for i in range(n):
                self.vectors[i * self.rounded + m] = <float>self.models[m].weight[i]
        for j in range(width // PANEL if self.count > 1 else 0):
            first = j * PANEL
            panel = self.columns.panels + first * n
            for i in range(n * PANEL):
                squares[i] = panel[i] * panel[i]
            project(panel, n, self.vectors, self.rounded, self.scores + first, width)
            project(squares, n, self.vectors, self.rounded, self.factors + first, width)
        for j in range(width):
            self.factors[j] = self.columns.factors[j] != 0
        for m in range(1, self.count):
            for j in range(self.columns.count):
                i = m * width + j
                variance = self.factors[i] - self.scores[i] * self.scores[i]
                if variance > 0.01:
                    self.factors[i] = <float>(1 / sqrt(variance))
                elif self.factors[j] != 0:  # too near zero for floats
                    self.factors[i] = <float>exact_factor(&self.columns, j, self.models[m].weight)
        return 0

    cdef void screen(self) noexcept nogil:
        """Renew the gradient of every column in every model."""
        cdef Py_ssize_t n = self.columns.samples, width = self.columns.width, m, i, first
        for m in range(self.count):
            for i in range(n):
                self.vectors[i * self.rounded + m] = <float>(
                    self.models[m].residual[i] if fabs(self.models[m].residual[i]) > 1e-20 else 0
                )  # denormal floats are slow
        for i in range(width // PANEL):
            first = i * PANEL
            project(
                self.columns.panels + first * n, n, self.vectors, self.rounded, self.scores + first, width
            )
        for i in range(self.count * width):
            self.scores[i] *= self.factors[i]

    cdef Py_ssize_t admit(self, Py_ssize_t m, double bound) except -1 nogil:
        """Add to a model's working set the columns whose gradient exceeds the bound. Return how many."""
        cdef Model* model = &self.models[m]
        cdef Py_ssize_t width = self.columns.width, before = model.count, a, j
        cdef Term* term
        for term in model.terms[:before]:
            if term.index >= 0:
                self.taken[term.index] = True
        for a in range(outside(self.scores + m * width, self.zeros, max(bound, FINEST), self.found, width)):
            j = self.found[a]
            if not self.taken[j]:
                append(model, j, column(&self.columns, j), self.factors[m * width + j])
        for term in model.terms[:before]:
            if term.index >= 0:
                self.taken[term.index] = False
        return model.count - before

    cdef bint refit(self, Py_ssize_t m, double lasso, double tolerance) except -1 nogil:
        return minimise(
            &self.models[m], &self.likelihood, &self.scratch, self.direction, lasso,
            lasso * self.ridge / (1 - self.ridge), lasso * tolerance,
        )

    cdef bint descend(self, double lasso, double tolerance) except -1 nogil:
        """Fit the columns that the strong rule keeps, then any that break the optimality conditions."""
        cdef Py_ssize_t m
        cdef double step = max(log(self.reached / lasso), 0)
        cdef bint changed = True
        for m in range(self.count):
            extrapolate(&self.models[m], min(step / self.last_step, 1) if self.last_step else 0)
            self.admit(m, min(2 * lasso - self.reached, lasso))
            if not self.refit(m, lasso, tolerance):
                return False
        while changed:
            self.screen()
            changed = False
            for m in range(self.count):
                if self.admit(m, lasso * (1 + tolerance)):
                    changed = True
                    if not self.refit(m, lasso, tolerance):
                        return False
        self.reached, self.last_step = min(lasso, self.reached), step
        return True

    def fit_covariates(self):
        """Start the paths. Return whether every model converged."""
        cdef Py_ssize_t m
        cdef bint converged = True
        with nogil:
            for m in range(self.count):
                converged &= self.refit(m, 0, 0)
            self.screen()
        self.reached = self.largest_gradient()
        return converged

    def fit(self, double penalty, double tolerance):
        """Move every model to a smaller penalty. Return whether they all converged."""
        cdef double lasso = penalty * (1 - self.ridge)
        cdef bint converged = True
        with nogil:
            while converged and lasso < LONGEST_STEP * self.reached:
                converged = self.descend(LONGEST_STEP * self.reached, tolerance)
            converged = converged and self.descend(lasso, tolerance)
        return converged

    def largest_gradient(self):
        """The largest gradient of a penalised column in the model of all samples."""
        cdef float largest = 0, score
        for score in self.scores[:self.columns.count]:
            largest = max(largest, abs(score))
        return largest

    def deviance(self):
        """Minus twice the log likelihood of the model of all samples."""
        return 2 * self.likelihood.samples * self.models.loss

    def held_out(self):
        """Each sample's out-of-fold predictor, and each fold's minus twice the held-out log likelihood."""
        cdef Py_ssize_t n = self.likelihood.samples, length = self.likelihood.length, m, i
        cdef double* weight = self.direction
        cdef double* cut = weight + length
        cdef double* residual = weight + 2 * length
        cdef bint cox = self.likelihood.last_tied != NULL
        cdef bint uncut = cox or self.likelihood.gaussian
        cdef double[::1] predictors = np.empty(n), deviances = np.empty(self.count - 1)
        cdef Model* model
        cdef Py_ssize_t trained
        for m in range(1, self.count):
            model, trained = &self.models[m], 0
            for i in range(n):
                weight[i] = cox or model.weight[i] == 0
                cut[i] = model.predictor[i] if uncut else max(-SUREST, min(SUREST, model.predictor[i]))
                trained += model.weight[i] != 0
                if model.weight[i] == 0:
                    predictors[i] = model.predictor[i]
            # A partial likelihood is no sum over samples, so take that of all less that of the model's own.
            deviances[m - 1] = 2 * (
                evaluate(&self.likelihood, weight, cut, residual) - cox * trained * model.loss
            )
        return predictors.base, deviances.base

    def solution(self):
        """The model of all samples: intercept, covariates' coefficients, non-zero columns and theirs."""
        cdef Term* term
        cdef double intercept = self.models.intercept, value
        covariates, columns, values = [], [], []
        for term in self.models.terms[:self.models.count]:
            if term.index < 0:
                covariates.append(term.beta)
            elif term.beta != 0:
                value = term.beta * self.columns.factors[term.index]
                intercept -= value * self.columns.means[term.index]
                columns.append(term.index)
                values.append(value)
        return intercept, covariates, columns, values
