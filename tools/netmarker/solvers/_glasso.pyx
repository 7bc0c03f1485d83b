# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Block coordinate descent for the graphical lasso."""

import numpy as np

from libc.math cimport fabs

from netmarker.solvers.vectors cimport add_scaled, combine, padded


def solve(const double[:, ::1] s, double penalty, double tolerance):
    cdef Py_ssize_t p = s.shape[0], stride = padded(p), i, j, a, b, k, kp, sweep, turn
    covariance = np.zeros((p, stride))
    covariance[:, :p] = s
    covariance[np.arange(p), np.arange(p)] += penalty
    cdef double[:, ::1] w = covariance, beta = np.zeros((p, p))
    cdef double[::1] gram = np.empty(stride * stride), x = np.zeros(stride), g = np.zeros(stride), row = np.zeros(stride)
    cdef int[::1] active = np.zeros(stride, np.intc)
    cdef double change = 1, inner, z, step, most, t
    cdef bint again
    with nogil:
        for sweep in range(2000):
            inner = min(change * 0.01, penalty * 0.003)
            change = 0
            for j in range(p):
                k = 0
                for i in range(p):
                    if beta[j, i] != 0:
                        active[k] = i
                        x[k] = beta[j, i]
                        k += 1
                again = True
                while again:
                    kp = padded(k)
                    for a in range(k):
                        g[a] = s[j, active[a]]
                        for b in range(k):
                            gram[a * kp + b] = w[active[a], active[b]]
                            g[a] -= gram[a * kp + b] * x[b]
                        for b in range(k, kp):
                            gram[a * kp + b] = 0
                    for turn in range(10000):
                        most = 0
                        for a in range(k):
                            z = g[a] + gram[a * kp + a] * x[a]
                            step = (z - max(-penalty, min(penalty, z))) / gram[a * kp + a] - x[a]
                            if step != 0:
                                x[a] += step
                                add_scaled(&g[0], -step, &gram[a * kp], kp)
                                most = max(most, fabs(step))
                        if most < inner:
                            break
                    combine(&row[0], &w[0, 0], stride, &active[0], &x[0], k, stride)
                    for a in range(k):
                        beta[j, active[a]] = 1
                    again = False
                    for i in range(p):
                        if i != j and beta[j, i] == 0 and fabs(row[i] - s[j, i]) > penalty + inner:
                            active[k] = i
                            x[k] = 0
                            k += 1
                            again = True
                for a in range(k):
                    beta[j, active[a]] = x[a]
                row[j] = w[j, j]
                for i in range(p):
                    change = max(change, fabs(row[i] - w[j, i]))
                    w[j, i] = row[i]
                    w[i, j] = row[i]
            if change < tolerance * min(penalty, 1):
                break
    if not change < tolerance * min(penalty, 1):
        return None
    covariance = covariance[:, :p]
    diagonal = 1 / (covariance.diagonal() - np.einsum("ij,ij->i", covariance, beta))
    theta = np.asarray(beta) * diagonal[:, None]
    theta = np.triu(theta + theta.T, 1) / 2
    keys = np.flatnonzero(theta)
    return keys, theta.ravel()[keys] / np.sqrt(diagonal[keys // p] * diagonal[keys % p]), diagonal, covariance
