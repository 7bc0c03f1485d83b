# The likelihoods. Each gives its value, its gradient in the linear predictor, and a square root of its
# exact Hessian, so that the Newton step is a least-squares lasso whichever the loss.


cdef struct Likelihood:
    Py_ssize_t samples, length  # length is samples, padded
    double* outcome  # 1 for a case or an event, or the quantity
    int64_t* last_tied  # Cox only: samples run from late to early, and a risk set ends at this position
    double* curvature  # the weight of each sample in the Hessian
    double* share  # Cox: a sample's share of the hazard of the samples up to it
    double* rest  # Cox: 1 - share, without cancellation
    bint gaussian  # least squares, for an outcome that is a quantity
    double slope, total  # the intercept's gradient, and curvature; 0 for Cox, which has none


cdef double evaluate(Likelihood* self, double* weight, double* predictor, double* residual) noexcept nogil:
    """Return minus the weighted log likelihood, and write its gradient. Weights other than 0 are equal.

    The gradient is that which remains after a Newton step in the intercept.
    """
    cdef double loss
    self.slope = self.total = 0
    if self.last_tied != NULL:
        return _cox(self, weight, predictor, residual)
    if self.gaussian:
        loss = _gaussian(self, weight, predictor, residual)
    else:
        loss = _logistic(self, weight, predictor, residual)
    add_scaled(residual, -self.slope / self.total, self.curvature, self.length)
    return loss


cdef double _gaussian(Likelihood* self, double* weight, double* predictor, double* residual) noexcept nogil:
    cdef Py_ssize_t i
    cdef double loss = 0
    for i in range(self.samples):
        residual[i], self.curvature[i] = weight[i] * (predictor[i] - self.outcome[i]), weight[i]
        loss += residual[i] * (predictor[i] - self.outcome[i]) / 2
        self.slope += residual[i]
        self.total += weight[i]
    return loss


cdef double _logistic(Likelihood* self, double* weight, double* predictor, double* residual) noexcept nogil:
    cdef Py_ssize_t i
    cdef double loss = 0, product = 1, each = 0, slope = 0, total = 0, sign, margin, odds, likelier
    for i in range(self.samples):
        if weight[i] == 0:
            residual[i] = self.curvature[i] = 0
            continue
        each = weight[i]
        sign = 2 * self.outcome[i] - 1
        margin = sign * predictor[i]
        odds = exp(-fabs(margin))
        likelier = 1 / (1 + odds)
        residual[i] = -sign * each * likelier * (odds if margin > 0 else 1)
        self.curvature[i] = each * max(odds * likelier * likelier, 1e-15)
        slope += residual[i]
        total += self.curvature[i]
        loss -= min(margin, 0)
        product *= 1 + odds  # one logarithm serves many samples
        if product > 1e100:
            loss += log(product)
            product = 1
    self.slope, self.total = slope, total
    return each * (loss + log(product))


cdef double _cox(Likelihood* self, double* weight, double* predictor, double* residual) noexcept nogil:
    # Hazards are held relative to the largest so far, so no spread of predictors overflows.
    cdef Py_ssize_t i
    cdef double loss = 0, top = -INFINITY, total = 0, events = 0, exposure = 0, hazard
    for i in range(self.samples):
        self.share[i], self.rest[i], residual[i] = 0, 1, 0
        if weight[i] != 0:
            if predictor[i] > top:
                total *= exp(top - predictor[i])
                top, hazard = predictor[i], 1
            else:
                hazard = exp(predictor[i] - top)
            self.share[i], self.rest[i] = hazard / (total + hazard), total / (total + hazard)
            total += hazard
            events += weight[i] * self.outcome[i]
            loss -= weight[i] * self.outcome[i] * predictor[i]
        if events != 0 and self.last_tied[i] == i:
            loss += events * (top + log(total))
            residual[i], events = events, 0
    for i in range(self.samples - 1, -1, -1):
        exposure += residual[i]
        residual[i] = self.share[i] * exposure - weight[i] * self.outcome[i]
        exposure *= self.rest[i]
        self.curvature[i] = self.share[i] * exposure
    return loss


cdef Py_ssize_t whiten(
    Likelihood* self, double** columns, double* factors, Py_ssize_t count, floating* out, double* roots
) noexcept nogil:
    """Write Z, samples x columns, such that Z'Z is the last evaluation's Hessian. Return its number of rows.

    Logistic columns are centred on their weighted means, which takes out the intercept. The Cox Hessian is a
    sum of variances over nested risk sets, which Welford's update writes as squares of each value less the
    mean of those before it. `columns` and `factors` are padded; samples without curvature get no row.
    """
    cdef Py_ssize_t stride = padded(count), rows = 0, i, a, b
    cdef double[8] means, gaps
    cdef floating* row
    for i in range(self.samples):
        roots[i] = sqrt(self.curvature[i]) if self.curvature[i] > 1e-16 else 0
        rows += roots[i] != 0
    for a in range(stride // 8):  # eight running means at once hide the latency of each
        for b in range(8):
            means[b] = dot(self.curvature, columns[b], self.length) / self.total if self.total else 0
        row = out + 8 * a
        for i in range(self.samples):
            for b in range(8):
                gaps[b] = columns[b][i] - means[b]
                means[b] += self.share[i] * gaps[b]
            if roots[i] != 0:
                for b in range(8):
                    row[b] = <floating>(roots[i] * factors[b] * gaps[b])
                row += stride
        columns += 8
        factors += 8
    return rows
