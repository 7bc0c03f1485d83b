# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Proximal Newton for L1-penalised logistic and Cox models."""

import numpy as np

from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from netmarker.solvers.vectors cimport add_scaled, dot, padded

include "likelihoods.pxi"


cdef class Models:
    cdef Likelihood likelihood
    cdef double[:, ::1] x, weight, predictor, residual, beta, scale, gradient, work
    cdef double[::1] outcome, intercept, losses
    cdef int64_t[::1] last_tied
    cdef object mean, spread
    cdef Py_ssize_t free
    cdef double ridge

    def __init__(self, x, order, covariates, outcome, last_tied, fold, ridge):
        n, length = len(order), padded(len(order))
        x = x[order].astype(float)
        self.mean, self.spread = x.mean(0), x.std(0)
        self.spread[self.spread <= 1e-13 * abs(self.mean)] = np.inf
        self.free, self.ridge = covariates.shape[1], ridge
        z = np.zeros((self.free + x.shape[1], length))
        z[:, :n] = np.vstack([covariates.T, ((x - self.mean) / self.spread).T])
        count = 1 if fold is None else fold.max() + 2
        weight = np.zeros((count, length))
        weight[:, :n] = 1 if fold is None else fold != np.arange(-1, count - 1)[:, None]
        weight /= weight.sum(1, keepdims=True)
        variance = weight @ (z * z).T - (weight @ z.T) ** 2
        scale = np.where(variance > 1e-10, np.sqrt(abs(variance)), 1e30)
        scale[:, :self.free] = 0
        self.x, self.weight, self.scale, self.outcome = z, weight, scale, outcome
        self.predictor, self.residual = np.zeros((2, count, length))
        self.beta, self.gradient = np.zeros((2, count, len(z)))
        self.intercept, self.losses = np.zeros((2, count))
        self.work = np.zeros((6, length))
        self.likelihood = Likelihood(n, length, &self.outcome[0], NULL, &self.work[0, 0], &self.work[1, 0], &self.work[2, 0], &self.work[3, 0])
        if last_tied is not None:
            self.last_tied = last_tied
            self.likelihood.last_tied = &self.last_tied[0]
        else:
            cases = np.clip(weight[:, :n] @ outcome, 1e-9, 1 - 1e-9)
            self.intercept = np.log(cases / (1 - cases))
            np.asarray(self.predictor)[:] = np.asarray(self.intercept)[:, None]
        self.losses[0] = evaluate(&self.likelihood, &self.weight[0, 0], &self.predictor[0, 0], &self.residual[0, 0])

    def fit_covariates(self):
        return self.fit(1e3, 1e-11)

    def fit(self, double penalty, double tolerance):
        for m in range(len(self.losses)):
            while True:
                scale = np.asarray(self.scale[m])
                beta = np.asarray(self.beta[m])
                active = np.flatnonzero((scale == 0) | (beta != 0) | (np.abs(self.gradient[m]) > 0.9 * penalty * (1 - self.ridge) * scale))
                if not self.newton(m, active, penalty * (1 - self.ridge) * scale[active], np.where(scale == 0, 1e-7, penalty * self.ridge * scale ** 2)[active], max(penalty * tolerance, 1e-8)):
                    return False
                np.asarray(self.gradient)[m] = gradient = np.asarray(self.x) @ np.asarray(self.residual[m])
                gradient[active] = 0
                if np.all(abs(gradient) <= penalty * (1 - self.ridge) * scale * (1 + tolerance)):
                    break
        return True

    cdef bint newton(self, Py_ssize_t m, int64_t[::1] active, double[::1] l1, double[::1] l2, double tolerance):
        cdef Py_ssize_t k = len(active), length = self.likelihood.length, a, i, turn, step
        cdef float[:, ::1] z = np.zeros((k + 1, length), np.float32)
        cdef double[:, ::1] v = np.zeros((6, k + 1))
        cdef double *g = &v[0, 0]
        cdef double *h = &v[1, 0]
        cdef double *new = &v[2, 0]
        cdef double *centres = &v[3, 0]
        cdef double **columns = <double**>&v[4, 0]
        cdef double *old = &v[5, 0]
        cdef double *eta = &self.predictor[m, 0]
        cdef double *r = &self.residual[m, 0]
        cdef double *direction = &self.work[4, 0]
        cdef double *trial = &self.work[5, 0]
        cdef double worst, t, u, most, shift, total, slope, before, after, size, loss
        with nogil:
            for a in range(k):
                columns[a] = &self.x[active[a], 0]
                old[a] = self.beta[m, active[a]]
            loss = evaluate(&self.likelihood, &self.weight[m, 0], eta, r)
            for step in range(200):
                slope = total = 0
                if self.likelihood.last_tied == NULL:
                    for i in range(length):
                        slope += r[i]
                        total += self.likelihood.curvature[i]
                worst, before = fabs(slope), loss
                for a in range(k):
                    g[a] = dot(columns[a], r, length)
                    t = g[a] + l2[a] * old[a]
                    worst = max(worst, fabs(t) - l1[a] if old[a] == 0 else fabs(t + (l1[a] if old[a] > 0 else -l1[a])))
                    before += l1[a] * fabs(old[a]) + l2[a] * old[a] * old[a] / 2
                if worst <= tolerance:
                    for a in range(k):
                        self.beta[m, active[a]] = old[a]
                    self.losses[m] = loss
                    return True
                whiten(&self.likelihood, columns, k, &z[0, 0], centres)
                memset(&z[k, 0], 0, length * 4)
                for a in range(k):
                    h[a] = dot(&z[a, 0], &z[a, 0], length) + 1e-12
                    new[a] = old[a]
                    g[a] -= centres[a] * slope
                for turn in range(3000):
                    most = 0
                    for a in range(k):
                        t = h[a] * new[a] - g[a] - dot(&z[a, 0], &z[k, 0], length)
                        u = (t - max(-l1[a], min(l1[a], t))) / (h[a] + l2[a])
                        if u != new[a]:
                            add_scaled(&z[k, 0], <float>(u - new[a]), &z[a, 0], length)
                            most = max(most, fabs(u - new[a]) * (h[a] + l2[a]))
                            new[a] = u
                    if most < max(0.01 * worst, 0.2 * tolerance):
                        break
                shift = -slope / total if total > 0 else 0
                for a in range(k):
                    shift -= centres[a] * (new[a] - old[a])
                for i in range(length):
                    direction[i] = shift
                for a in range(k):
                    add_scaled(direction, new[a] - old[a], columns[a], length)
                size = 1
                while True:
                    for i in range(length):
                        trial[i] = eta[i] + size * direction[i]
                    after = loss = evaluate(&self.likelihood, &self.weight[m, 0], trial, r)
                    for a in range(k):
                        t = old[a] + size * (new[a] - old[a])
                        after += l1[a] * fabs(t) + l2[a] * t * t / 2
                    if after <= before + 1e-12:
                        break
                    size /= 2
                    if size < 1e-12:
                        return False
                memcpy(eta, trial, length * 8)
                self.intercept[m] += size * shift
                for a in range(k):
                    old[a] += size * (new[a] - old[a])
        return False

    def largest_gradient(self):
        return np.abs(self.gradient[0])[self.free:].max(initial=0)

    def deviance(self):
        return 2 * self.likelihood.samples * self.losses[0]

    def predictors(self):
        return np.asarray(self.predictor)

    def solution(self):
        beta = np.array(self.beta[0])
        columns = np.flatnonzero(beta[self.free:])
        values = beta[self.free:][columns] / self.spread[columns]
        return self.intercept[0] - values @ self.mean[columns], beta[:self.free], columns, values
