"""Fit feature weights, so that the right candidates get the most of a softmax."""

from dataclasses import dataclass

import numpy as np
from cases import Case
from scipy.optimize import minimize

SHRINKAGE = 1.5
"""L2: a weight must earn its size."""
AGREEMENT = 1.5
"""Holds a feature's weight for short queries near its weight for long ones."""


@dataclass
class Example:
    case: Case
    length: float
    values: np.ndarray
    """A row for each candidate, and a column for each feature."""
    right: np.ndarray
    """Which candidates answer the case."""
    eligible: np.ndarray
    """Which candidates take part in a fit."""
    importance: float = 1.0

    def scores(self, weights):
        return self.values @ (weights[:, 0] + (weights[:, 1] - weights[:, 0]) * self.length)


def fit(examples, free, *, signed, start=None):
    """Weights for the `free` columns, each as a pair: for short queries, and for long."""
    examples = [e for e in examples if (e.right & e.eligible).any()]
    values = np.vstack([e.values[e.eligible][:, free] for e in examples])
    sizes = [e.eligible.sum() for e in examples]
    starts = np.cumsum([0, *sizes[:-1]])
    length = np.repeat([e.length for e in examples], sizes)
    mix = np.stack([1 - length, length], axis=1)
    wanted = np.concatenate([e.right[e.eligible] / e.right[e.eligible].sum() for e in examples])
    importance = np.repeat([e.importance for e in examples], sizes)

    def loss(flat):
        weights = flat.reshape(-1, 2)
        scores = (values @ weights * mix).sum(axis=1)
        scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
        log_chance = scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), sizes)
        gap = weights[:, :1] - weights[:, 1:]
        penalty = (SHRINKAGE * (weights**2).sum() / 2 + AGREEMENT * (gap**2).sum()) / 2
        slope = values.T @ (mix * (importance * (np.exp(log_chance) - wanted))[:, None])
        slope += SHRINKAGE * weights / 2 + AGREEMENT * gap * [1, -1]
        return penalty - (importance * wanted) @ log_chance, slope.ravel()

    first = np.zeros(2 * len(free)) if start is None else start.ravel()
    bounds = None if signed else [(0, None)] * len(first)
    found = minimize(loss, first, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7})
    return found.x.reshape(-1, 2).round(2)
