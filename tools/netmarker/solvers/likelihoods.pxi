# The two likelihoods. Each gives its value, its gradient in the linear predictor, and a square root of its
# exact Hessian, so that the Newton step is a least-squares lasso whichever the loss.

from libc.math cimport INFINITY, exp, fabs, log, sqrt


cdef struct Likelihood:
    Py_ssize_t samples, length  # length is samples, padded
    double* outcome  # 1 for a case or an event
    int64_t* last_tied  # Cox only: samples run from late to early, and a risk set ends at this position
    double* curvature  # the weight of each sample in the Hessian
    double* share  # Cox: a sample's share of the hazard of the samples up to it
    double* rest  # Cox: 1 - share, without cancellation
    double* root  # the square root of the curvature


cdef double evaluate(Likelihood* self, double* weight, double* predictor, double* residual) noexcept nogil:
    """Return minus the weighted log likelihood, and write its gradient. A weight is 0 or 1 / n."""
    if self.last_tied == NULL:
        return _logistic(self, weight, predictor, residual)
    return _cox(self, weight, predictor, residual)


cdef double _logistic(Likelihood* self, double* weight, double* predictor, double* residual) noexcept nogil:
    cdef Py_ssize_t i
    cdef double loss = 0, product = 1, each = 0, sign, margin, odds, likelier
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
        self.curvature[i] = each * odds * likelier * likelier
        loss -= min(margin, 0)
        product *= 1 + odds  # one logarithm serves many samples
        if product > 1e100:
            loss += log(product)
            product = 1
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


cdef void whiten(
    Likelihood* self, double** columns, Py_ssize_t count, float* out, double* centres
) noexcept nogil:
    """Write columns z whose products z'z are the Hessian at the last evaluation, the intercept taken out.

    Logistic columns are centred on their weighted means. The Cox Hessian is a sum of variances over nested
    risk sets, and Welford's update writes it as squares of each value less the mean of those before it.
    """
    cdef Py_ssize_t i, a, b, length = self.length
    cdef double total = 0, gap
    cdef double[8] means
    cdef double* column
    for i in range(self.samples):
        self.root[i] = sqrt(self.curvature[i])
        total += self.curvature[i]
    if self.last_tied == NULL:
        for a in range(count):
            column = columns[a]
            centres[a] = gap = dot(self.curvature, column, length) / total if total > 0 else 0
            for i in range(length):
                out[a * length + i] = <float>(self.root[i] * (column[i] - gap))
        return
    for a in range(0, count, 8):  # eight running means at once hide the latency of each
        for b in range(min(8, count - a)):
            means[b] = centres[a + b] = 0
        for i in range(length):
            for b in range(min(8, count - a)):
                gap = columns[a + b][i] - means[b]
                out[(a + b) * length + i] = <float>(self.root[i] * gap)
                means[b] += self.share[i] * gap
