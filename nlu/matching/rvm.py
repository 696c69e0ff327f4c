"""A relevance vector machine for classification, fitted by Tipping and Faul's sequential algorithm (2003).

Each class is a logistic model y = sigmoid(Phi w) against the rest, with a prior w_i ~ N(0, 1 / alpha_i). Most
alpha_i are infinite, which drops their basis function. Around the posterior mode, the model is a regression on
pseudo-targets z with noise precisions B = y (1 - y). There the evidence depends on one alpha_i only through the
sparsity s_i and quality q_i of its basis function, and peaks at alpha_i = s_i^2 / (q_i^2 - s_i) if q_i^2 > s_i.
Each step adds, re-estimates or deletes the one function that gains most.

The paper finds the mode again after every step. Here several steps share one mode, so that a step costs nothing
that grows with the number of samples.
"""

from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

if TYPE_CHECKING:  # scikit-learn has no annotations

    class BaseEstimator: ...

    class ClassifierMixin:
        def __sklearn_tags__(self) -> Any: ...
else:
    from sklearn.base import BaseEstimator, ClassifierMixin

Floats = NDArray[np.float64]

_STEPS_PER_MODE = 8
_NEWTON_STEPS = 25
_MIN_ALPHA = 1e-4  # separable classes would otherwise send their weights to infinity
_BIAS_ALPHA = 1e-2


class RVC(ClassifierMixin, BaseEstimator):
    """A relevance vector classifier with scikit-learn's interface, for dense or sparse input.

    `tol` is the least gain in log evidence that is worth a step. With `kernel="precomputed"`, each column of X is
    a candidate basis function, so there can be far fewer of them than samples.
    """

    def __init__(
        self, kernel: Literal["linear", "rbf", "precomputed"] = "linear", gamma: float = 1.0, tol: float = 0.02
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.tol = tol

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        samples, labels = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        design = self._design(samples, samples)
        design = np.asfortranarray(np.column_stack([np.ones(len(labels)), design]))
        squares = design**2
        weights = np.column_stack([_fit_class(design, squares, labels == name, self.tol) for name in self.classes_])
        self.relevance_ = np.flatnonzero(weights[1:].any(axis=1))
        self.relevance_vectors_ = None if self.kernel == "precomputed" else samples[self.relevance_]
        self.intercept_, self.dual_coef_ = weights[0], weights[1:][self.relevance_]
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        samples = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        if self.kernel == "precomputed" or not len(self.relevance_):
            return self.probabilities(self._dense(samples[:, self.relevance_]))
        return self.probabilities(self._design(samples, self.relevance_vectors_))

    def probabilities(self, relevant: NDArray[np.floating[Any]]) -> Floats:
        """Does `predict_proba` from the relevant basis functions' values, skipping its slow input checks."""
        odds: Floats = expit(relevant @ self.dual_coef_ + self.intercept_) + 1e-12
        odds /= odds.sum(axis=-1, keepdims=True)
        return odds

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _design(self, samples: Any, centres: Any) -> Floats:
        if self.kernel == "precomputed":
            return self._dense(samples)
        return self._dense(pairwise_kernels(samples, centres, self.kernel, filter_params=True, gamma=self.gamma))

    @staticmethod
    def _dense(matrix: Any) -> Floats:
        return np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _fit_class(Phi: Floats, squares: Floats, t: NDArray[np.bool_], tol: float) -> Floats:
    """Fits the weights of one class against the rest. Column 0 of Phi is the bias, which is never dropped."""
    alpha = np.full(Phi.shape[1], np.inf)
    alpha[0] = _BIAS_ALPHA
    w = np.zeros(Phi.shape[1])
    settled = False
    while True:
        active = np.isfinite(alpha)
        w[~active] = 0
        w[active] = _posterior_mode(Phi[:, active], t, alpha[active], w[active])
        if settled:
            return w
        f = Phi[:, active] @ w[active]
        y = expit(f)
        B = y * (1 - y)
        settled = not _take_steps(Phi, B, B @ squares, (B * f + t - y) @ Phi, alpha, tol)
        tol *= 1.15  # otherwise, as the mode moves, one function could be added and deleted for ever


def _posterior_mode(Phi: Floats, t: NDArray[np.bool_], alpha: Floats, w: Floats) -> Floats:
    """Finds the most probable weights by Newton's method, halving each step until it lowers the loss."""

    def loss(w: Floats) -> float:
        f = Phi @ w
        return float(np.logaddexp(0, f).sum() - f[t].sum() + alpha @ w**2 / 2)

    current = loss(w)
    for _ in range(_NEWTON_STEPS):
        y = expit(Phi @ w)
        gradient = (t - y) @ Phi - alpha * w
        step = np.linalg.solve((Phi.T * (y * (1 - y))) @ Phi + np.diag(alpha), gradient)
        if gradient @ step < 1e-3:
            break
        while (trial := loss(w + step)) > current:
            step /= 2
        w, current = w + step, trial
    return w


def _take_steps(Phi: Floats, B: Floats, PhiBPhi: Floats, PhiBz: Floats, alpha: Floats, tol: float) -> bool:
    """Improves `alpha` in place under one Gaussian approximation, and says whether any step was worth taking."""
    active = np.flatnonzero(np.isfinite(alpha))
    G = (Phi[:, active].T * B) @ Phi  # a row for each active function
    for step in range(_STEPS_PER_MODE):
        Sigma = np.linalg.inv(G[:, active] + np.diag(alpha[active]))
        mu = Sigma @ PhiBz[active]
        s = PhiBPhi - np.einsum("ij,ij->j", G, Sigma @ G)
        q = PhiBz - mu @ G
        # For a function already in the model, these forms avoid subtracting nearly equal numbers.
        s[active], q[active] = 1 / Sigma.diagonal() - alpha[active], mu / Sigma.diagonal()
        s = np.maximum(s, 1e-12)
        with np.errstate(divide="ignore"):
            best = np.maximum(s**2 / np.maximum(q**2 - s, 0), _MIN_ALPHA)
        gain = _evidence(best, s, q) - _evidence(alpha, s, q)
        gain[0] = 0
        i = int(gain.argmax())
        if gain[i] < tol:
            return step > 0
        if np.isinf(alpha[i]):
            active, G = np.append(active, i), np.vstack([G, (Phi[:, i] * B) @ Phi])
        elif np.isinf(best[i]):
            active, G = active[active != i], G[active != i]
        alpha[i] = best[i]
    return True


def _evidence(alpha: Floats, s: Floats, q: Floats) -> Floats:
    """Returns the part of the log evidence that depends on alpha_i. It is zero where alpha_i is infinite."""
    return (q**2 / (alpha + s) - np.log1p(s / alpha)) / 2
