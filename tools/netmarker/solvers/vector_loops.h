/* The loops behind vectors.h, for vectors of BYTES bytes. The file includes itself once for each type. */
#ifndef REAL

#define REAL float
#include "vector_loops.h"
#undef REAL
#define REAL double
#include "vector_loops.h"
#undef REAL
#undef BYTES
#undef TARGET

#else

#define LANES ((ptrdiff_t)(BYTES / sizeof(REAL)))
#define VECTOR NAMED(vector)
#define AT(address) (*(VECTOR *)(address))
typedef REAL VECTOR __attribute__((vector_size(BYTES), aligned(sizeof(REAL)), may_alias));

TARGET static inline REAL NAMED(total)(VECTOR v) {
    typedef REAL Part __attribute__((vector_size(16)));
    union { VECTOR whole; Part part[BYTES / 16]; } u = {v};
    Part s = u.part[0];
    for (int i = 1; i < BYTES / 16; i++) s += u.part[i];
    return sizeof(REAL) == 4 ? (s[0] + s[8 / sizeof(REAL)]) + (s[1] + s[16 / sizeof(REAL) - 1]) : s[0] + s[1];
}

TARGET static inline REAL NAMED(dot)(const REAL *x, const REAL *y, ptrdiff_t length) {
    VECTOR a = {0}, b = {0}, c = {0}, d = {0};
    ptrdiff_t i = 0;
    for (; i + 4 * LANES <= length; i += 4 * LANES) {
        a += AT(x + i) * AT(y + i);
        b += AT(x + i + LANES) * AT(y + i + LANES);
        c += AT(x + i + 2 * LANES) * AT(y + i + 2 * LANES);
        d += AT(x + i + 3 * LANES) * AT(y + i + 3 * LANES);
    }
    for (; i < length; i += LANES) a += AT(x + i) * AT(y + i);
    return NAMED(total)((a + b) + (c + d));
}

/* y += factor * x */
TARGET static inline void NAMED(add_scaled)(REAL *y, REAL factor, const REAL *x, ptrdiff_t length) {
    for (ptrdiff_t i = 0; i < length; i += LANES) AT(y + i) += factor * AT(x + i);
}

/* out = sum over k of weights[k] * matrix[rows[k]], with the sums held in registers. */
TARGET static inline void NAMED(combine)(REAL *out, const REAL *matrix, ptrdiff_t stride, const int *rows,
                                         const REAL *weights, ptrdiff_t count, ptrdiff_t length) {
    ptrdiff_t i = 0;
#define STRIP(width)                                                                    \
    for (; i + width * LANES <= length; i += width * LANES) {                           \
        VECTOR sum[width] = {{0}};                                                      \
        for (ptrdiff_t k = 0; k < count; k++) {                                         \
            const REAL *row = matrix + rows[k] * stride + i;                            \
            _Pragma("GCC unroll 8") for (int v = 0; v < width; v++)                     \
                sum[v] += weights[k] * AT(row + v * LANES);                             \
        }                                                                               \
        _Pragma("GCC unroll 8") for (int v = 0; v < width; v++) AT(out + i + v * LANES) = sum[v]; \
    }
    STRIP(8) STRIP(4) STRIP(2) STRIP(1)
#undef STRIP
}

#undef LANES
#undef VECTOR
#undef AT

#endif
