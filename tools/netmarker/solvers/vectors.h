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

#define dot(...) CALL(dot, __VA_ARGS__)
#define add_scaled(...) CALL(add_scaled, __VA_ARGS__)
#define combine(...) CALL(combine, __VA_ARGS__)
#define combine_four(...) CALL(combine_four, __VA_ARGS__)
#define overwrite(...) CALL(overwrite, __VA_ARGS__)
#define outside(...) CALL(outside, __VA_ARGS__)
#define gather(...) CALL(gather, __VA_ARGS__)
#define gram_lasso(...) CALL(gram_lasso, __VA_ARGS__)

#endif
