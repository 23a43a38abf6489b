"""Fit weights: by softmax where one of several candidates is chosen, and by logistic loss for a chance."""

from dataclasses import dataclass

import numpy as np
from cases import Case
from scipy.optimize import minimize
from scipy.special import expit

from palace.retrieval.search.weights import mix_of

SHRINKAGE = 1.5
"""L2: a weight must earn its size."""
AGREEMENT = 1.5
"""Holds a feature's three weights near each other."""


@dataclass
class Example:
    case: Case
    length: float
    values: np.ndarray
    """A row for each candidate, and a column for each feature."""
    right: np.ndarray
    """For each candidate, how much of the case's answer it is."""
    eligible: np.ndarray
    """Which candidates take part in a fit."""

    @property
    def mix(self):
        return np.array(mix_of(self.length, bool(self.case.names)))

    def scores(self, weights):
        return self.values @ (weights @ self.mix)


def fit(examples, free, *, logistic=False, signed=True, shrinkage=SHRINKAGE, start=None):
    """Weights for the `free` columns: for short queries, for long ones, and for those with names."""
    examples = [e for e in examples if (e.eligible if logistic else e.right * e.eligible).any()]
    values = np.vstack([e.values[e.eligible][:, free] for e in examples]).astype(float)
    sizes = [e.eligible.sum() for e in examples]
    starts = np.cumsum([0, *sizes[:-1]])
    mix = np.repeat([e.mix for e in examples], sizes, axis=0)
    wanted = np.concatenate([e.right[e.eligible] for e in examples]).astype(float)
    if not logistic:
        wanted /= np.repeat(np.add.reduceat(wanted, starts), sizes)
    importance = np.repeat([e.case.importance for e in examples], sizes)

    def loss(flat):
        weights = flat.reshape(-1, 3)
        scores = np.einsum("ij,ij->i", values @ weights, mix)
        if logistic:
            chances, misfit = expit(scores), importance @ (np.logaddexp(0, scores) - wanted * scores)
        else:
            scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
            scores -= np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), sizes)
            chances, misfit = np.exp(scores), -(importance * wanted) @ scores
        pull = shrinkage * weights / 3 + 2 * AGREEMENT * (weights - weights.mean(axis=1, keepdims=True))
        slope = values.T @ (mix * (importance * (chances - wanted))[:, None])
        return (pull * weights).sum() / 2 + misfit, (slope + pull).ravel()

    first = np.zeros(3 * len(free)) if start is None else start.ravel()
    bounds = None if signed else [(0, None)] * len(first)
    found = minimize(loss, first, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6})
    return found.x.reshape(-1, 3).round(2) + 0.0
