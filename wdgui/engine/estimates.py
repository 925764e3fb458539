"""The two estimates of λ from a network's early-stopping point (Rögnvaldsson, equations 5 and 7).

Arguments are [networks, weights]. R = ‖W‖², so ∇R = 2W.
"""

import numpy as np


def norm_ratio(fit_gradient: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return λ̂₁ = ‖∇E₀‖ / ‖∇R‖."""
    return np.linalg.norm(fit_gradient, axis=-1) / np.linalg.norm(2 * weights, axis=-1)


def regression_slope(fit_gradient: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return λ̂₂ = max(0, −∇E₀·∇R / ‖∇R‖²)."""
    return np.maximum(0, -np.vecdot(fit_gradient, 2 * weights) / np.vecdot(2 * weights, 2 * weights))
