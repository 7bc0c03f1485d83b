/* A small dense lasso, included by vector_loops.h for each type and width.
 *
 * Gram blocks of correlated features have a few large eigenvalues and a cluster of small ones. That is slow
 * for coordinate descent and quick for conjugate gradients, whose steps are whole-vector operations too. So
 * each round fixes the signs, runs conjugate gradients on the free coefficients, and zeroes those that
 * crossed, shortening the move until it descends. Later rounds admit no coefficient until the signs have
 * settled, which prevents zigzags, and an occasional pass of coordinate descent guarantees convergence.
 * The step is kept apart from the start, whose rounding would swallow a small one. */

TARGET static inline void NAMED(coordinate_pass)(REAL *step, const REAL *start, const REAL *gram,
                                                 REAL *descent, const REAL *penalties, ptrdiff_t count) {
    const ptrdiff_t length = padded(count);
    for (ptrdiff_t a = 0; a < count; a++) {
        REAL diagonal = gram[a * length + a], z = descent[a] + diagonal * (start[a] + step[a]);
        REAL fresh = z > penalties[a]    ? step[a] + (descent[a] - penalties[a]) / diagonal
                     : z < -penalties[a] ? step[a] + (descent[a] + penalties[a]) / diagonal
                                         : -start[a];
        if (fresh != step[a]) NAMED(add_scaled)(descent, step[a] - fresh, gram + a * length, length);
        step[a] = fresh;
    }
}

TARGET static inline int NAMED(gram_lasso)(REAL *step, const REAL *start, const REAL *gram, REAL *descent,
                                           const REAL *penalties, ptrdiff_t count, REAL tolerance,
                                           REAL *work) {
    const ptrdiff_t length = padded(count);
    REAL *movable = work, *pull = work + length, *residual = work + 2 * length,
         *direction = work + 3 * length, *product = work + 4 * length, *move = work + 5 * length;
    EACH(i) AT(step + i) = (VECTOR){0};

    int admitting = 1;
    for (int round = 0; round < 1000; round++) {
        VECTOR squares = {0};
        unsigned unmet = 0, crossed = 0;
        EACH(i) {
            VECTOR x = AT(start + i) + AT(step + i), g = AT(descent + i), penalty = AT(penalties + i);
            MASK signs = SIGN_BIT & (MASK)(x + WHERE(x == 0, g));
            MASK free = (MASK)(x != 0) | ((MASK)(ABS(g) > penalty) & -admitting);
            AT(movable + i) = (VECTOR)free;
            AT(pull + i) = WHERE(free, signs | (MASK)penalty);
            AT(move + i) = (VECTOR){0};
            VECTOR r = AT(residual + i) = AT(direction + i) = WHERE(free, g - AT(pull + i));
            squares += r * r;
            unmet |= NAMED(above)(ABS(r), tolerance);
        }
        if (!unmet && admitting) return 1;
        if (!unmet) {
            admitting = 1;
            continue;
        }

        REAL norm = NAMED(total)(squares), first_norm = norm;
        for (ptrdiff_t turn = 0; turn <= 3 * count; turn++) {
            NAMED(combine)(product, gram, length, NULL, direction, count, length);
            REAL curvature = NAMED(dot)(direction, product, length);
            if (!(curvature > 0)) return 0;
            REAL size = norm / curvature;
            squares = (VECTOR){0}, unmet = crossed = 0;
            EACH(i) {
                AT(move + i) += size * AT(direction + i);
                VECTOR r = AT(residual + i) -= size * WHERE(AT(movable + i), AT(product + i));
                squares += r * r;
                unmet |= NAMED(above)(ABS(r), tolerance);
                crossed |= NAMED(above)(-(AT(start + i) + AT(step + i) + AT(move + i)) * AT(pull + i), 0);
            }
            REAL next = NAMED(total)(squares);
            if (!unmet || (crossed && round < 8 && (20 * next < first_norm || turn > 15))) break;
            EACH(i) AT(direction + i) = AT(residual + i) + next / norm * AT(direction + i);
            norm = next;
        }

        REAL gain = 0, *trial = residual;
        for (REAL share = 1; gain <= 0 && share > (REAL)1e-9; share /= 3) {
            EACH(i) {
                VECTOR s = AT(step + i) + share * AT(move + i);
                MASK kept = (MASK)((AT(start + i) + s) * AT(pull + i) >= 0);
                AT(trial + i) = WHERE(kept, s) - WHERE(~kept, AT(start + i));
                AT(direction + i) = AT(trial + i) - AT(step + i);
            }
            NAMED(combine)(product, gram, length, NULL, direction, count, length);
            VECTOR gains = {0};
            EACH(i) gains += AT(direction + i) * (AT(descent + i) - AT(pull + i) - AT(product + i) / 2);
            gain = NAMED(total)(gains);
        }
        if (gain > 0) EACH(i) AT(step + i) = AT(trial + i), AT(descent + i) -= AT(product + i);
        admitting = round < 4 || !crossed;
        if (gain <= 0 || round % 32 == 31)
            NAMED(coordinate_pass)(step, start, gram, descent, penalties, count);
    }
    return 0;
}
