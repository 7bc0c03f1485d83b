/* One sample's 4 x 4 nodes in a table. A place is its first node, or -1 off the grid, and how far past the
 * second node it lies. */
#include <stddef.h>

typedef struct {
    int node;
    float offset;
} Place;
typedef float Four __attribute__((vector_size(16), aligned(4), may_alias));
#define NODES(line) (*(Four *)(table + (row.node + (line)) * stride + column.node))

static inline Four spline(Place place) {
    const Four cubic = {-1, 3, -3, 1}, square = {3, -6, 3, 0}, linear = {-3, 0, 3, 0}, constant = {1, 4, 1, 0};
    return ((cubic / 6 * place.offset + square / 6) * place.offset + linear / 6) * place.offset + constant / 6;
}

static inline float sum_of(Four v) { return (v[0] + v[2]) + (v[1] + v[3]); }

static inline float overlap(Place place) { return place.node < 0 ? 0 : sum_of(spline(place) * spline(place)); }

static inline void spread(float *table, ptrdiff_t stride, Place row, Place column) {
    if ((row.node | column.node) < 0) return;
    Four down = spline(row), across = spline(column);
    for (int line = 0; line < 4; line++) NODES(line) += down[line] * across;
}

static inline void erase(float *table, ptrdiff_t stride, Place row, Place column) {
    if ((row.node | column.node) < 0) return;
    for (int line = 0; line < 4; line++) NODES(line) = (Four){0};
}

static inline float gathered(const float *table, ptrdiff_t stride, Place row, Place column) {
    if ((row.node | column.node) < 0) return 0;
    Four down = spline(row);
    return sum_of(((down[0] * NODES(0) + down[1] * NODES(1)) + (down[2] * NODES(2) + down[3] * NODES(3))) * spline(column));
}
