# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Over-relaxed block coordinate ascent on the dual of the graphical lasso.

The dual maximises log det W within |W - S| <= penalty. A sweep renews each feature's row of W in turn, by a
lasso of that feature on the others: w = (1 - omega) w + omega W beta. Taking the over-relaxation omega into
the lasso's target keeps w within its bounds, and W positive definite for any omega below 2.
"""

import numpy as np

from cython cimport floating
from libc.math cimport fabs, isfinite, sqrt
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memset

from netmarker.solvers.vectors cimport (
    PAD, allocate, combine, combine_four, gather, gram_lasso, outside, overwrite, padded, transpose_four,
)


cdef enum Outcome:
    DONE, STUCK, NO_MEMORY, NOT_CORRELATIONS


cdef enum:
    MOST_SWEEPS = 5000


cdef struct Term:
    int feature
    double coefficient


cdef struct Regression:  # the non-zero coefficients of one feature on the others
    Term* terms
    Py_ssize_t count, room
    double precision  # the feature's diagonal entry: 1 / its residual variance


cdef struct Problem:
    Py_ssize_t features, stride
    double penalty
    Regression* regressions
    int* active  # the features in the current lasso
    int* found
    int* taken  # for each feature, whether it is active


cdef Py_ssize_t admit(
    Problem* problem, floating* row, floating* sample, double bound, Py_ssize_t count, floating* beta
) noexcept nogil:
    """Add the features whose entry lies beyond the bound, the furthest if they are many. Return the count."""
    cdef Py_ssize_t a, kept, new = 0
    cdef Py_ssize_t many = outside(row, sample, bound, problem.found, padded(problem.features))
    cdef int* found = problem.found
    cdef double mean
    for a in range(many):
        found[new] = found[a]
        new += not problem.taken[found[a]]
    while new > 16 + count:
        mean, kept = 0, 0
        for a in range(new):
            mean += fabs(row[found[a]] - sample[found[a]])
        mean /= new
        for a in range(new):
            found[kept] = found[a]
            kept += fabs(row[found[a]] - sample[found[a]]) > mean
        new = kept if 0 < kept < new else new // 2
    for a in range(new):
        problem.active[count + a], beta[count + a], problem.taken[found[a]] = found[a], 0, True
    return count + new


cdef Outcome renew(
    Problem* problem, Py_ssize_t j, floating* w, floating* sample, floating* work, double omega, double slack,
    double* change,
) noexcept nogil:
    """Solve feature j's lasso to within `slack`, and write its row of W. `sample` is its row of S."""
    cdef Py_ssize_t stride = problem.stride, length = padded(problem.features), a, i, count, grown, used
    cdef Regression* regression = &problem.regressions[j]
    cdef int* active = problem.active
    cdef floating* old = w + j * stride
    cdef floating* row = work
    cdef floating* beta = work + stride
    cdef floating* descent = work + 2 * stride
    cdef floating* weights = work + 3 * stride
    cdef floating* step = work + 4 * stride
    cdef floating* gram = work + 11 * stride
    cdef double explained = 0, inverse = 1 / omega
    cdef Term* terms

    count, grown = 0, regression.count
    for a in range(grown):
        active[a], beta[a] = regression.terms[a].feature, <floating>regression.terms[a].coefficient
        problem.taken[active[a]] = True
    while True:
        for a in range(count, grown):
            for i in range(j - j % PAD, j):  # see mirror()
                w[active[a] * stride + i] = w[i * stride + active[a]]
        count = grown
        gather(gram, w, stride, active, count)
        combine(descent, gram, padded(count), NULL, beta, count, padded(count))
        for a in range(count):
            descent[a] = <floating>((sample[active[a]] + (omega - 1) * old[active[a]]) * inverse - descent[a])
            weights[a] = <floating>(problem.penalty * inverse)
        for a in range(count, padded(count)):
            beta[a] = weights[a] = 0
        if not gram_lasso(step, beta, gram, descent, weights, count, slack, work + 5 * stride):
            return STUCK
        used = 0
        for a in range(count):
            beta[a] += step[a]
            problem.found[used], weights[used] = active[a], <floating>(omega * beta[a])
            used += beta[a] != 0
        problem.found[used], weights[used] = <int>j, <floating>(1 - omega)
        combine(row, w, stride, problem.found, weights, used + 1, length)
        row[j] = old[j]
        grown = admit(problem, row, sample, problem.penalty + 2 * slack, count, beta)
        if grown == count:
            break

    if used > regression.room:
        terms = <Term*>realloc(regression.terms, (used + 8) * sizeof(Term))
        if terms == NULL:
            return NO_MEMORY
        regression.terms, regression.room = terms, used + 8
    regression.count = 0
    for a in range(count):
        problem.taken[active[a]] = False
        if beta[a] != 0:
            regression.terms[regression.count] = Term(active[a], beta[a])
            regression.count += 1
            explained += <double>beta[a] * row[active[a]]
    regression.precision = 1 / (old[j] - explained)
    change[0] = max(change[0], overwrite(old, row, length))
    for i in range(j - j % PAD, min(j - j % PAD + PAD, problem.features)):
        w[i * stride + j] = old[i]
    return DONE if isfinite(explained) else STUCK


cdef void mirror(floating* w, Py_ssize_t features, Py_ssize_t stride, Py_ssize_t first) noexcept nogil:
    """Copy a band of renewed rows into their columns.

    A column on its own would touch a cache line for each entry. Until its band is done, only the rows that a
    lasso reads are brought up to date.
    """
    cdef Py_ssize_t i, j, whole = features // 4 * 4 if first + PAD <= features else 0
    for i in range(0, whole, 4):
        for j in range(first, first + PAD, 4):
            transpose_four(w + i * stride + j, w + j * stride + i, stride)
    for i in range(whole, features):
        for j in range(first, min(first + PAD, features)):
            w[i * stride + j] = w[j * stride + i]


cdef bint load(Problem* problem, floating* w, floating* s) noexcept nogil:
    """Start W within its bounds by shrinking S. Return whether the entries of S are correlations."""
    cdef Py_ssize_t features = problem.features, stride = problem.stride, i, j
    cdef floating shrink = <floating>(1 - min(problem.penalty, 1)), value, most = 1.001
    cdef int valid = True
    for j in range(features):
        for i in range(features):
            value = s[j * stride + i]
            w[j * stride + i] = shrink * value
            valid &= value * value <= most
        for i in range(features, stride):
            s[j * stride + i] = w[j * stride + i] = 0
        s[j * stride + j] = w[j * stride + j] = <floating>(s[j * stride + j] + problem.penalty)
    return valid


cdef Outcome ascend(
    Problem* problem, floating* w, floating* s, floating* work, double tolerance, Py_ssize_t enough
) noexcept nogil:
    """Sweep `enough` times, or until more would shift no partial correlation by the tolerance."""
    cdef Py_ssize_t features = problem.features, stride = problem.stride, stalls = 0, j, sweep
    cdef double penalty = problem.penalty, change = penalty, goal = min(tolerance, penalty / 10)
    cdef double slack_share = 0.1, slack, omega, largest, smallest, before, rate
    cdef Outcome outcome
    for sweep in range(MOST_SWEEPS):
        # The more sweeps a problem needs, the more over-relaxation suits it.
        omega = min(2 - 10 / (11.0 + sweep), 1.85) if sweep else 1
        slack = max(min(change, penalty) / 100, slack_share * goal)
        before, change, largest, smallest = change, 0, 0, 1
        for j in range(features):
            outcome = renew(problem, j, w, s + j * stride, work, omega, slack, &change)
            if outcome != DONE:
                return outcome
            largest = max(largest, fabs(problem.regressions[j].precision))
            smallest = min(smallest, problem.regressions[j].precision)
            if j % PAD == PAD - 1 or j == features - 1:
                mirror(w, features, stride, j - j % PAD)
        if sweep + 1 >= enough and smallest > 0:
            return DONE
        # A change in W moves partial correlations by about the largest precision times as much, or less.
        # At a steady rate r the changes to come add up to r / (1 - r) times this one.
        goal = min(2.5 * tolerance / largest, penalty / 10)
        rate = min(change / before, 0.9) if before > 0 else 0
        if sweep > 1 and slack <= goal / 2 and change * max(1, 2 * rate / (1 - rate)) <= goal:
            return DONE if smallest > 0 else STUCK
        if rate == 0.9 and change < 20 * slack:  # the lassos' slack may be what keeps W moving
            slack_share = max(slack_share / 2, 1e-3)
        if floating is float:
            stalls += rate == 0.9 and change < 1e-5
            if stalls > 20:  # rounding is what keeps W moving
                break
    return STUCK


cdef inline double half_edge(Regression* regressions, Py_ssize_t j, Py_ssize_t a) noexcept nogil:
    """Half of the partial correlation that term a of feature j's lasso implies."""
    cdef Term term = regressions[j].terms[a]
    return term.coefficient / 2 * sqrt(regressions[j].precision / regressions[term.feature].precision)


cdef Py_ssize_t list_edges(Problem* problem, floating* values, int64_t* keys) noexcept nogil:
    """Average the two estimates of each partial correlation, list them by key, and return their number.

    `values` is the size of W. It first holds the upper triangle, which is then packed in place.
    """
    cdef Py_ssize_t stride = problem.stride, edges = 0, a, i, j
    cdef Regression* regressions = problem.regressions
    cdef floating* zeros = values + (problem.features - 1) * stride  # the triangle's last row is empty
    memset(values, 0, problem.features * stride * sizeof(floating))
    for j in range(problem.features):
        for a in range(regressions[j].count):
            i = regressions[j].terms[a].feature
            values[min(i, j) * stride + max(i, j)] += <floating>half_edge(regressions, j, a)
    for j in range(problem.features - 1):
        for a in range(outside(values + j * stride, zeros, 0, problem.found, stride)):
            i = problem.found[a]
            keys[edges], values[edges] = j * problem.features + i, values[j * stride + i]
            edges += 1
    return edges


def solve(floating[:, ::1] correlation, floating[:, ::1] covariance, double penalty, double tolerance):
    """Return the edges' keys and partial correlations, and the precision's diagonal; or None if stuck.

    Both matrices are a `workspace`. The correlations are overwritten, and the covariance becomes W.
    """
    cdef Py_ssize_t features = correlation.shape[0], stride = correlation.shape[1], edges = 0, j
    cdef floating* w = &covariance[0, 0]
    cdef floating* s = &correlation[0, 0]
    cdef floating* work = <floating*>allocate((11 + features) * stride * sizeof(floating))
    cdef int* lists = <int*>calloc(3 * stride, sizeof(int))
    cdef Regression* regressions = <Regression*>calloc(features, sizeof(Regression))
    cdef Problem problem = Problem(
        features, stride, penalty, regressions, lists, lists + stride, lists + 2 * stride
    )
    cdef Outcome outcome = NO_MEMORY
    cdef int64_t[::1] keys
    cdef double[::1] values, diagonal
    try:
        if work and lists and regressions:
            with nogil:
                outcome = NOT_CORRELATIONS
                if load(&problem, w, s):
                    outcome = ascend(&problem, w, s, work, tolerance, MOST_SWEEPS + 1)
                if outcome == DONE:
                    edges = list_edges(&problem, s, <int64_t*>work)
                for j in range(features):
                    free(regressions[j].terms)
        if outcome == NO_MEMORY:
            raise MemoryError(f"No memory for a graphical lasso of {features:,} features.")
        if outcome == NOT_CORRELATIONS:
            raise ValueError("A correlation matrix holds only numbers from -1 to 1.")
        if outcome == STUCK:
            return None
        solution = np.empty(edges, np.int64), np.empty(edges), np.empty(features)
        keys, values, diagonal = solution
        for j in range(edges):
            keys[j], values[j] = (<int64_t*>work)[j], s[j]
        for j in range(features):
            diagonal[j] = regressions[j].precision
        return solution
    finally:
        free(regressions)
        free(lists)
        free(work)


cdef inline Py_ssize_t stride_of(Py_ssize_t features) noexcept nogil:
    """An odd number of cache lines to a row spreads a column over all the cache's sets."""
    return (padded(features) // PAD | 1) * PAD


def workspace(Py_ssize_t features, bint single):
    """A matrix with padded rows that start on cache lines. NumPy asks the system for large pages."""
    cdef Py_ssize_t size = features * stride_of(features) * (4 if single else 8)
    cdef unsigned char[::1] memory = np.empty(size + 64, np.uint8)
    cdef Py_ssize_t skipped = (-<size_t>&memory[0]) % 64
    return np.ndarray((features, stride_of(features)), "f" if single else "d", memory.base, skipped)


include "set_changes.pxi"
