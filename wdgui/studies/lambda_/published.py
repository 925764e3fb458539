"""The figures of T. Rögnvaldsson, "A Simple Method for Estimating the Weight Decay Parameter"."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LogLambda:
    """A value of log₁₀ λ, ± its spread."""

    value: float
    spread: float


@dataclass(frozen=True)
class PublishedRow:
    """One set-up's line of Table 1."""

    trace: LogLambda
    lambda1: LogLambda
    lambda2: LogLambda
    true: LogLambda


@dataclass(frozen=True)
class Quality:
    """One estimator's column of Table 2."""

    nmse: float
    rho: float


TABLE_1 = {
    name: PublishedRow(*(LogLambda(*pair) for pair in pairs))
    for name, *pairs in (
        ("A.1", (-2.75, 0.50), (-2.71, 0.66), (-3.43, 0.81), (-3.00, 0.25)),
        ("A.2", (-2.50, 0.50), (-2.32, 0.58), (-3.24, 1.06), (-2.25, 0.25)),
        ("A.3", (0.00, 0.50), (-1.93, 0.78), (-2.93, 0.89), (-2.25, 0.25)),
        ("A.4", (-3.25, 0.50), (-2.85, 0.73), (-3.59, 0.95), (-3.25, 0.25)),
        ("A.5", (-2.50, 0.75), (-2.41, 0.64), (-3.18, 0.93), (-2.75, 0.25)),
        ("A.6", (-2.50, 0.75), (-2.13, 0.74), (-3.08, 1.11), (-2.50, 0.25)),
        ("A.7", (-3.50, 0.75), (-3.01, 0.86), (-3.77, 1.03), (-4.00, 0.25)),
        ("A.8", (-2.75, 0.50), (-2.70, 0.73), (-3.22, 0.91), (-3.00, 0.25)),
        ("A.9", (-3.00, 1.25), (-2.34, 0.63), (-3.31, 1.08), (-2.50, 0.25)),
        ("B.1", (-2.50, 0.25), (-2.48, 0.50), (-3.70, 0.42), (-2.50, 0.25)),
        ("B.2", (-2.00, 0.75), (-2.43, 0.45), (-3.66, 0.60), (-2.50, 0.25)),
        ("B.3", (-2.50, 0.75), (-2.39, 0.48), (-3.54, 0.65), (-2.75, 0.25)),
        ("C.1", (-2.50, 0.25), (-2.65, 0.40), (-3.92, 0.56), (-2.00, 0.25)),
        ("C.2", (-2.75, 1.00), (-2.67, 0.45), (-3.70, 0.62), (-2.50, 0.25)),
        ("C.3", (-2.50, 0.25), (-3.10, 0.33), (-4.57, 0.59), (-2.50, 0.25)),
        ("C.4", (-2.50, 0.25), (-3.15, 0.40), (-4.20, 0.59), (-2.75, 0.50)),
        ("D.1", (-3.00, 0.75), (-3.03, 0.70), (-4.06, 0.73), (-3.40, 0.50)),
        ("D.2", (-3.00, 0.25), (-3.02, 0.64), (-3.85, 0.71), (-3.00, 0.25)),
        ("D.3", (-3.75, 0.50), (-3.07, 0.71), (-3.76, 0.93), (-3.25, 0.50)),
        ("D.4", (-3.00, 0.25), (-3.46, 1.34), (-4.12, 1.39), (-2.00, 0.25)),
    )
}
OUTLIERS = ("A.3", "D.4")  # which Table 2 leaves out
TABLE_2 = {"trace": Quality(0.48, 0.74), "lambda1": Quality(0.75, 0.56), "lambda2": Quality(4.95, 0.10)}

# Within these, an estimator cannot be told from one unrelated to the true λ (95%, 18 set-ups).
LOG_NMSE_LIMITS, RHO_LIMITS = (0.0, 1.5), (-0.47, 0.47)
CONSTANT = -2.7  # the mean log λ, which the paper offers as a guess
SPEED_UP = 100 * 60 / 45  # on B.2: 100 hours for the trace, 45 minutes for λ̂
