/* The loops behind vectors.h, for vectors of BYTES bytes. The file includes itself once for each type. */
#ifndef REAL

#define REAL float
#define WHOLE int32_t
#include "vector_loops.h"
#define REAL double
#define WHOLE int64_t
#include "vector_loops.h"
#undef BYTES
#undef TARGET

#else

#define LANES ((ptrdiff_t)(BYTES / sizeof(REAL)))
#define VECTOR NAMED(vector)
#define MASK NAMED(mask)
#define AT(address) (*(VECTOR *)(address))
#define EACH(i) for (ptrdiff_t i = 0; i < length; i += LANES)
#define UNROLLED(i, count) _Pragma("GCC unroll 16") for (int i = 0; i < count; i++)
#define INLINE TARGET static inline __attribute__((always_inline))
#define WHERE(mask, v) ((VECTOR)((MASK)(mask) & (MASK)(v)))
#define SIGN_BIT ((MASK)(-(VECTOR){0}))
#define ABS(v) WHERE(~SIGN_BIT, v)
typedef REAL VECTOR __attribute__((vector_size(BYTES), aligned(sizeof(REAL)), may_alias));
typedef WHOLE MASK __attribute__((vector_size(BYTES)));

INLINE REAL NAMED(total)(VECTOR v) {
    typedef REAL Part __attribute__((vector_size(16)));
    union { VECTOR whole; Part part[BYTES / 16]; } u = {v};
    Part s = u.part[0];
    UNROLLED(i, BYTES / 16 - 1) s += u.part[i + 1];
    return sizeof(REAL) == 4 ? (s[0] + s[8 / sizeof(REAL)]) + (s[1] + s[16 / sizeof(REAL) - 1]) : s[0] + s[1];
}

/* One bit for each lane where a > b. */
INLINE unsigned NAMED(above)(VECTOR a, REAL b) {
    VECTOR bound = b - (VECTOR){0};
#if BYTES == 64
    return sizeof(REAL) == 4 ? _mm512_cmp_ps_mask((__m512)a, (__m512)bound, _CMP_GT_OQ)
                             : _mm512_cmp_pd_mask((__m512d)a, (__m512d)bound, _CMP_GT_OQ);
#elif BYTES == 32
    return sizeof(REAL) == 4 ? _mm256_movemask_ps((__m256)(a > bound))
                             : _mm256_movemask_pd((__m256d)(a > bound));
#else
    MASK over = (MASK)(a > bound);
    unsigned bits = 0;
    UNROLLED(i, LANES) bits |= over[i] & 1 << i;
    return bits;
#endif
}

TARGET static inline REAL NAMED(dot)(const REAL *x, const REAL *y, ptrdiff_t length) {
    VECTOR sum[4] = {{0}};
    ptrdiff_t i = 0;
    for (; i + 4 * LANES <= length; i += 4 * LANES)
        UNROLLED(v, 4) sum[v] += AT(x + i + v * LANES) * AT(y + i + v * LANES);
    for (; i < length; i += LANES) sum[0] += AT(x + i) * AT(y + i);
    return NAMED(total)((sum[0] + sum[1]) + (sum[2] + sum[3]));
}

TARGET static inline void NAMED(add_scaled)(REAL *y, REAL factor, const REAL *x, ptrdiff_t length) {
    EACH(i) AT(y + i) += factor * AT(x + i);
}

/* A strip of `width` vectors is summed in registers. Narrow strips keep several sums to hide FMA latency. */
#define STRIP(width, ways, ROW)                                                                       \
    for (; i + width * LANES <= length; i += width * LANES) {                                         \
        VECTOR sum[ways][width];                                                                      \
        UNROLLED(w, ways) UNROLLED(v, width) sum[w][v] = (VECTOR){0};                                 \
        ptrdiff_t k = 0;                                                                              \
        for (; k + ways <= count; k += ways)                                                          \
            UNROLLED(w, ways) UNROLLED(v, width)                                                      \
                sum[w][v] += weights[k + w] * AT(matrix + ROW(k + w) * stride + i + v * LANES);       \
        for (; k < count; k++)                                                                        \
            UNROLLED(v, width) sum[0][v] += weights[k] * AT(matrix + ROW(k) * stride + i + v * LANES); \
        UNROLLED(w, ways - 1) UNROLLED(v, width) sum[0][v] += sum[w + 1][v];                          \
        UNROLLED(v, width) AT(out + i + v * LANES) = sum[0][v];                                       \
    }
#define STRIPS(ROW) STRIP(8, 1, ROW) STRIP(4, 2, ROW) STRIP(3, 3, ROW) STRIP(2, 4, ROW) STRIP(1, 4, ROW)
#define LISTED(k) rows[k]

/* Long rows come from main memory, which serves a few long runs faster than many short ones. */
#define RUNS(ways)                                                                           \
    for (; k + ways <= count; k += ways) {                                                   \
        const REAL *row[ways];                                                               \
        VECTOR weight[ways];                                                                 \
        UNROLLED(w, ways) row[w] = matrix + rows[k + w] * stride, weight[w] = weights[k + w] - (VECTOR){0}; \
        EACH(i) {                                                                            \
            VECTOR sum = AT(out + i);                                                        \
            UNROLLED(w, ways) sum += weight[w] * AT(row[w] + i);                             \
            AT(out + i) = sum;                                                               \
        }                                                                                    \
    }

TARGET static inline void NAMED(combine)(REAL *out, const REAL *matrix, ptrdiff_t stride, const int *rows,
                                         const REAL *weights, ptrdiff_t count, ptrdiff_t length) {
    ptrdiff_t i = 0;
    if (rows && length > LONG_ROW) {
        ptrdiff_t k = 0;
        memset(out, 0, length * sizeof(REAL));
        RUNS(8) RUNS(4) RUNS(1)
    } else if (rows) {
        STRIPS(LISTED)
    } else {
        STRIPS((ptrdiff_t))
    }
}

#define TILE(width)                                                                                  \
    for (; i + width * LANES <= length; i += width * LANES) {                                        \
        VECTOR sum[4][width];                                                                        \
        UNROLLED(m, 4) UNROLLED(v, width) sum[m][v] = (VECTOR){0};                                   \
        for (ptrdiff_t k = 0; k < count; k++)                                                        \
            UNROLLED(m, 4) UNROLLED(v, width)                                                        \
                sum[m][v] += weights[k * weight_stride + m] * AT(matrix + k * stride + i + v * LANES); \
        UNROLLED(m, 4) UNROLLED(v, width) AT(out + m * out_stride + i + v * LANES) = sum[m][v];      \
    }

TARGET static inline void NAMED(combine_four)(REAL *out, ptrdiff_t out_stride, const REAL *matrix,
                                              ptrdiff_t stride, const REAL *weights, ptrdiff_t weight_stride,
                                              ptrdiff_t count, ptrdiff_t length) {
    ptrdiff_t i = 0;
    if (BYTES == 64) { /* only then are there registers enough */
        TILE(4) TILE(3)
    }
    TILE(2) TILE(1)
}

TARGET static inline REAL NAMED(overwrite)(REAL *old, const REAL *fresh, ptrdiff_t length) {
    VECTOR most = {0};
    EACH(i) {
        VECTOR change = ABS(AT(fresh + i) - AT(old + i));
        MASK larger = (MASK)(change > most);
        most = (VECTOR)((larger & (MASK)change) | (~larger & (MASK)most));
        AT(old + i) = AT(fresh + i);
    }
    REAL largest = 0;
    UNROLLED(i, LANES) largest = most[i] > largest ? most[i] : largest;
    return largest;
}

TARGET static inline ptrdiff_t NAMED(outside)(const REAL *x, const REAL *centre, REAL bound, int *found,
                                              ptrdiff_t length) {
    ptrdiff_t count = 0;
    for (ptrdiff_t start = 0; start < length; start += 64) {
        uint64_t bits = 0;
        for (ptrdiff_t i = start; i < start + 64 && i < length; i += LANES)
            bits |= (uint64_t)NAMED(above)(ABS(AT(x + i) - AT(centre + i)), bound) << (i - start);
        for (; bits; bits &= bits - 1) found[count++] = start + __builtin_ctzll(bits);
    }
    return count;
}

/* Scalar loads beat the gather instructions of current processors. Four rows share each index. */
TARGET static inline void NAMED(gather)(REAL *block, const REAL *matrix, ptrdiff_t stride, const int *rows,
                                        ptrdiff_t count) {
    ptrdiff_t length = padded(count);
    for (ptrdiff_t a = 0; a < count; a++) memset(block + (a + 1) * length - PAD, 0, PAD * sizeof(REAL));
    ptrdiff_t a = 0;
    for (; a + 4 <= count; a += 4) {
        const REAL *row[4];
        UNROLLED(v, 4) row[v] = matrix + rows[a + v] * stride;
        for (ptrdiff_t b = 0; b < a + 4; b++) {
            REAL value[4];
            UNROLLED(v, 4) value[v] = row[v][rows[b]];
            UNROLLED(v, 4) block[(a + v) * length + b] = value[v];
            UNROLLED(v, 4) block[b * length + a + v] = value[v];
        }
    }
    for (; a < count; a++)
        for (ptrdiff_t b = 0; b <= a; b++)
            block[a * length + b] = block[b * length + a] = matrix[rows[a] * stride + rows[b]];
}

#include "gram_lasso.h"

#undef REAL
#undef WHOLE

#endif
