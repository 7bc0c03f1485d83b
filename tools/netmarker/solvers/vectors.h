/* Vector primitives for float and double, compiled once for each instruction set and chosen at run time.
 *
 * Every length is a multiple of PAD. No loop peels to an address boundary, so sums are taken in the same
 * order wherever the arrays lie in memory. vectors.pxd lists what the kernels may call. */
#ifndef NETMARKER_VECTORS_H
#define NETMARKER_VECTORS_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define PAD 16
#define LONG_ROW 2000

static inline ptrdiff_t padded(ptrdiff_t length) { return (length + PAD - 1) / PAD * PAD; }

/* Memory that starts on a cache line, or NULL. */
static inline void *allocate(size_t bytes) {
    void *block;
    return posix_memalign(&block, 64, bytes + 64) ? NULL : block;
}

#define JOIN_(name, type, bytes) name##_##type##_##bytes
#define JOIN(name, type, bytes) JOIN_(name, type, bytes)
#define NAMED(name) JOIN(name, REAL, BYTES)
#define TYPED(name, bytes, array) \
    _Generic(*(array), float: JOIN(name, float, bytes), double: JOIN(name, double, bytes))

#define BYTES 16
#define TARGET
#include "vector_loops.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define BYTES 32
#define TARGET __attribute__((target("avx2,fma")))
#include "vector_loops.h"

#define BYTES 64
#define TARGET __attribute__((target("avx512f,avx512dq,avx512vl,fma")))
#include "vector_loops.h"

/* Build with -DWIDEST=32 or 16 to try the narrower loops on a processor that has wider ones. */
#ifndef WIDEST
#define WIDEST 64
#endif
#define HAS_32 (WIDEST >= 32 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#define HAS_64 (WIDEST >= 64 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq"))
#define CALL(name, array, ...)                             \
    (HAS_64   ? TYPED(name, 64, array)(array, __VA_ARGS__) \
     : HAS_32 ? TYPED(name, 32, array)(array, __VA_ARGS__) \
              : TYPED(name, 16, array)(array, __VA_ARGS__))
#else
#define CALL(name, array, ...) TYPED(name, 16, array)(array, __VA_ARGS__)
#endif

/* A block of 4 x 4 values, turned over. Compilers make shuffles of this. */
#define TRANSPOSE(REAL)                                                                            \
    static inline void transpose_##REAL(REAL *out, const REAL *in, ptrdiff_t stride) {             \
        typedef REAL Row __attribute__((vector_size(4 * sizeof(REAL)), aligned(sizeof(REAL)), may_alias)); \
        Row a = *(Row *)in, b = *(Row *)(in + stride), c = *(Row *)(in + 2 * stride), d = *(Row *)(in + 3 * stride); \
        Row low = {a[0], b[0], a[1], b[1]}, low2 = {c[0], d[0], c[1], d[1]};                       \
        Row high = {a[2], b[2], a[3], b[3]}, high2 = {c[2], d[2], c[3], d[3]};                     \
        *(Row *)out = (Row){low[0], low[1], low2[0], low2[1]};                                     \
        *(Row *)(out + stride) = (Row){low[2], low[3], low2[2], low2[3]};                          \
        *(Row *)(out + 2 * stride) = (Row){high[0], high[1], high2[0], high2[1]};                  \
        *(Row *)(out + 3 * stride) = (Row){high[2], high[3], high2[2], high2[3]};                  \
    }
TRANSPOSE(float)
TRANSPOSE(double)
#define transpose_four(out, ...) _Generic(*(out), float: transpose_float, double: transpose_double)(out, __VA_ARGS__)

#define dot(...) CALL(dot, __VA_ARGS__)
#define add_scaled(...) CALL(add_scaled, __VA_ARGS__)
#define combine(...) CALL(combine, __VA_ARGS__)
#define combine_four(...) CALL(combine_four, __VA_ARGS__)
#define overwrite(...) CALL(overwrite, __VA_ARGS__)
#define outside(...) CALL(outside, __VA_ARGS__)
#define gather(...) CALL(gather, __VA_ARGS__)
#define gram_lasso(...) CALL(gram_lasso, __VA_ARGS__)

#endif
