# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Sums of kernels over pairs of features, by way of a grid.

A sample is spread over 4 x 4 nodes by cubic B-splines, and a query reads its 4 x 4 nodes with the same
weights. The two together make a kernel that is all but Gaussian, at a cost that is linear in the samples.
"""

import numpy as np

from libc.stdint cimport int64_t
from libc.string cimport memset

cdef extern from "splines.h" nogil:
    ctypedef struct Place:
        int node
        float offset

    void spread(float* table, Py_ssize_t stride, Place row, Place column)
    void erase(float* table, Py_ssize_t stride, Place row, Place column)
    float gathered(const float* table, Py_ssize_t stride, Place row, Place column)
    float overlap(Place place)


def kernel_sums(
    const Place[:, ::1] samples, const Place[:, ::1] queries, const int64_t[::1] nodes,
    const int64_t[:, ::1] pairs, const int64_t[:, ::1] own,
):
    """For each pair and query, the sum of the samples' kernels. Both have a row for each feature.

    A row of `own` has a range of queries and a range of samples, which those queries do not see.
    """
    cdef Py_ssize_t most = np.max(nodes), pair, first, second, stride, i, group
    cdef float[:, ::1] tables = np.zeros((2, most * most), np.float32)
    cdef float* table = &tables[0, 0]
    cdef float* part = &tables[1, 0]
    cdef const Place* rows
    cdef const Place* columns
    result = np.empty((pairs.shape[0], queries.shape[1]), np.float32)
    cdef float[:, ::1] sums = result
    with nogil:
        for pair in range(pairs.shape[0]):
            first, second = pairs[pair, 0], pairs[pair, 1]
            rows, columns, stride = &samples[first, 0], &samples[second, 0], nodes[second]
            memset(table, 0, nodes[first] * stride * sizeof(float))
            for i in range(samples.shape[1]):
                spread(table, stride, rows[i], columns[i])
            for i in range(queries.shape[1]):
                sums[pair, i] = gathered(table, stride, queries[first, i], queries[second, i])
            for group in range(own.shape[0]):
                if own[group, 1] - own[group, 0] == 1:  # a subject's only sample
                    i = own[group, 2]
                    sums[pair, own[group, 0]] -= overlap(rows[i]) * overlap(columns[i])
                    continue
                for i in range(own[group, 2], own[group, 3]):
                    spread(part, stride, rows[i], columns[i])
                for i in range(own[group, 0], own[group, 1]):
                    sums[pair, i] -= gathered(part, stride, queries[first, i], queries[second, i])
                for i in range(own[group, 2], own[group, 3]):
                    erase(part, stride, rows[i], columns[i])
    return result
