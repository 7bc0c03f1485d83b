# Proximal Newton on one model's working set. The gradient and the line search are in doubles; the Hessian and
# its lasso are first in floats, whose error the next step corrects.

cdef double COVARIATE_RIDGE = 1e-7  # keeps a covariate that separates the outcomes finite
cdef double FINEST = 1e-7  # the least violation worth removing: gradients are screened in floats


cdef enum:
    BAND = 384  # the samples that add to the Hessian at a time, which then stay in the cache


cdef struct Term:
    Py_ssize_t index  # among the penalised columns, or -1 for a covariate
    double* values
    double factor  # standardises the values on this model's samples
    double beta, previous  # the coefficient, and that at the penalty before
    double gradient, step


cdef struct Model:
    Term* terms
    Py_ssize_t count, room
    double intercept, previous_intercept, loss
    double* weight
    double* predictor
    double* residual


cdef struct Scratch:
    char* memory
    size_t size


cdef inline double cost(Term* term, double beta, double lasso, double ridge) noexcept nogil:
    if term.index < 0:
        return COVARIATE_RIDGE * beta * beta / 2
    return lasso * fabs(beta) + ridge * beta * beta / 2


cdef double violation(Model* model, Likelihood* likelihood, double lasso, double ridge) noexcept nogil:
    """Renew each term's gradient, and return the largest violation of the optimality conditions."""
    cdef Term* term
    cdef double worst = fabs(likelihood.slope), bound
    for term in model.terms[:model.count]:
        bound = 0 if term.index < 0 else lasso
        term.gradient = term.factor * dot(term.values, model.residual, likelihood.length)
        term.gradient += (COVARIATE_RIDGE if term.index < 0 else ridge) * term.beta
        if term.beta == 0:
            worst = max(worst, fabs(term.gradient) - bound)
        else:
            worst = max(worst, fabs(term.gradient + copysign(bound, term.beta)))
    return worst


cdef inline bint may_move(Term* term, double lasso) noexcept nogil:
    return term.index < 0 or term.beta != 0 or fabs(term.gradient) > lasso


cdef int propose(
    Model* model, Likelihood* likelihood, Scratch* scratch, double lasso, double ridge, double tolerance,
    floating damping,
) except -1 nogil:
    """Set each term's Newton step, working in the type of `damping`.

    That share of the Hessian's diagonal is added to it, to keep it positive definite despite rounding.
    """
    cdef Py_ssize_t count = 0, a = 0, b, rows, stride, group, part, first, line
    cdef double least = 1
    cdef Term* term
    for term in model.terms[:model.count]:
        term.step = 0
        count += may_move(term, lasso)
    if count == 0:
        return 0
    stride = padded(count)
    cdef size_t size = (2 * stride + likelihood.length) * sizeof(double)
    size += stride * (10 + stride + likelihood.samples) * sizeof(floating)
    if size > scratch.size:
        free(scratch.memory)
        scratch.memory, scratch.size = NULL, 0
        scratch.memory = <char*>claim(2 * size)
        scratch.size = 2 * size
    cdef double* roots = <double*>scratch.memory
    cdef double* factors = roots + likelihood.length
    cdef double** columns = <double**>(factors + stride)
    cdef floating* beta = <floating*>(factors + 2 * stride)
    cdef floating* descent = beta + stride
    cdef floating* penalties = beta + 2 * stride
    cdef floating* step = beta + 3 * stride
    cdef floating* work = beta + 4 * stride
    cdef floating* gram = beta + 10 * stride
    cdef floating* z = gram + stride * stride
    cdef floating* band
    cdef floating* sums

    for term in model.terms[:model.count]:
        if may_move(term, lasso):
            columns[a], factors[a] = term.values, term.factor
            beta[a], descent[a] = <floating>term.beta, <floating>-term.gradient
            penalties[a] = <floating>(0 if term.index < 0 else lasso)
            work[a] = <floating>(COVARIATE_RIDGE if term.index < 0 else ridge + 1e-5 * damping)
            a += 1
    for a in range(count, stride):
        columns[a], factors[a], beta[a], descent[a], penalties[a] = columns[0], 0, 0, 0, 0

    rows = whiten(likelihood, columns, factors, count, z, roots)
    for part in range((rows + BAND - 1) // BAND):
        first = part * BAND
        band = z + first * stride
        for group in range((count + 3) // 4):  # the upper triangle, in whole vectors
            a, b = 4 * group, 4 * group // PAD * PAD
            sums = work + stride + b if first else gram + a * stride + b
            combine_four(sums, stride, band + b, stride, band + a, stride, min(BAND, rows - first), stride - b)
            for line in range(4 if first else 0):
                add_scaled(gram + (a + line) * stride + b, 1, sums + line * stride, stride - b)
    for a in range(count):
        for b in range(a // PAD * PAD):
            gram[a * stride + b] = gram[b * stride + a]
        gram[a * stride + a] += <floating>(damping * gram[a * stride + a] + work[a])
        factors[a] = 1 / sqrt(gram[a * stride + a]) if floating is double else 1
    if floating is double:  # a hard problem repays scaling to a unit diagonal
        for a in range(count):
            for b in range(count):
                gram[a * stride + b] *= factors[a] * factors[b]
            beta[a] /= factors[a]
            descent[a] *= factors[a]
            penalties[a] *= factors[a]
            least = min(least, factors[a])
    # Even a lasso that stops short has descended, and the caller judges the result.
    gram_lasso(step, beta, gram, descent, penalties, count, least * tolerance, work)

    a = 0
    for term in model.terms[:model.count]:
        if may_move(term, lasso):
            term.step = -term.beta if step[a] == -beta[a] else step[a] * factors[a]
            a += 1
    return 0


cdef bint search(
    Model* model, Likelihood* likelihood, double* direction, double lasso, double ridge
) noexcept nogil:
    """Take the proposed step, halved until the objective falls. `direction` has room for two vectors."""
    cdef Py_ssize_t length = likelihood.length, i
    cdef double* trial = direction + length
    cdef double before = model.loss, shift = 0, size = 1, after
    cdef Term* term
    memset(direction, 0, length * sizeof(double))
    for term in model.terms[:model.count]:
        before += cost(term, term.beta, lasso, ridge)
        if term.step != 0:
            add_scaled(direction, term.step * term.factor, term.values, length)
    if likelihood.total:
        shift = -(likelihood.slope + dot(likelihood.curvature, direction, length)) / likelihood.total
    while size > 1e-18:
        for i in range(length):
            trial[i] = model.predictor[i] + size * (direction[i] + shift)
        after = model.loss = evaluate(likelihood, model.weight, trial, model.residual)
        for term in model.terms[:model.count]:
            after += cost(term, term.beta + size * term.step, lasso, ridge)
        if after <= before + 1e-12:
            memcpy(model.predictor, trial, length * sizeof(double))
            model.intercept += size * shift
            for term in model.terms[:model.count]:
                term.beta += size * term.step
            return True
        size /= 2
    return False


cdef bint minimise(
    Model* model, Likelihood* likelihood, Scratch* scratch, double* direction, double lasso, double ridge,
    double tolerance,
) except -1 nogil:
    """Fit the working set from its present coefficients. Return whether the optimality conditions hold."""
    cdef Py_ssize_t i, turn
    cdef double worst, slack, goal = max(tolerance, FINEST)
    cdef Term* term
    for i in range(likelihood.length):
        model.predictor[i] = model.intercept
    for term in model.terms[:model.count]:
        if term.beta != 0:
            add_scaled(model.predictor, term.beta * term.factor, term.values, likelihood.length)
    model.loss = evaluate(likelihood, model.weight, model.predictor, model.residual)
    for turn in range(200):
        worst = violation(model, likelihood, lasso, ridge)
        if worst <= goal:
            return True
        slack = max(worst / 1000, goal / 3)
        if turn < 10:
            propose[float](model, likelihood, scratch, lasso, ridge, slack, 1e-5)
        else:  # the columns are too nearly collinear for floats
            propose[double](model, likelihood, scratch, lasso, ridge, slack, 1e-10)
        if not search(model, likelihood, direction, lasso, ridge):
            break
    return False


cdef void extrapolate(Model* model, double reach) noexcept nogil:
    """Drop the terms at zero, and carry the rest on by `reach` times their last move along the path."""
    cdef Py_ssize_t kept = 0
    cdef Term* term
    cdef double ahead
    for term in model.terms[:model.count]:
        if term.index < 0 or term.beta != 0:
            ahead = term.beta + reach * (term.beta - term.previous)
            term.previous, term.beta = term.beta, ahead if term.index < 0 or ahead * term.beta > 0 else 0
            model.terms[kept] = term[0]
            kept += 1
    model.count = kept
    ahead = model.intercept + reach * (model.intercept - model.previous_intercept)
    model.previous_intercept, model.intercept = model.intercept, ahead


cdef int append(Model* model, Py_ssize_t index, double* values, double factor) except -1 nogil:
    cdef Term* terms
    if model.count == model.room:
        terms = <Term*>claim((2 * model.room + 64) * sizeof(Term))
        if model.count:
            memcpy(terms, model.terms, model.count * sizeof(Term))
        free(model.terms)
        model.terms, model.room = terms, 2 * model.room + 64
    model.terms[model.count] = Term(index, values, factor, 0, 0, 0, 0)
    model.count += 1
    return 0
