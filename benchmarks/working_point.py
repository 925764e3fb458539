"""Whether a false rate that was asked for holds on fresh rows, in simulations with a known truth.

Each case is trained once with the defaults. For each rate, `fresh` is measured on 200,000 new rows, and `limits` are
the binomial 95% limits that the run states from its own test rows. `chance` is the range within which a threshold
that is set on so many rows should put the true rate 95% of the time, and `best` the efficiency of the true likelihood
ratio at the fresh rate.
"""

import argparse

import numpy as np
from scipy import stats

import wdgui
from wdgui.analysis.threshold import passing_rows
from wdgui.run.working_point import with_working_point

FRESH, INPUTS = 200_000, 6
RATES = (0.003, 0.01, 0.05)
CASES = {"shifted": (0.02, 1.8, 1.0), "wider": (0.2, 0.0, 3.0), "both": (0.05, 1.5, 1.6)}  # share, mean, SD


def simulated(case: str, rows: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return inputs, which rows are signal, and the true log likelihood ratio. Half of the inputs are only noise."""
    share, mean, deviation = CASES[case]
    inputs, signal = rng.normal(size=(rows, INPUTS)), rng.random(rows) < share
    inputs[signal, :3] = mean + deviation * inputs[signal, :3]
    ratio = stats.norm.logpdf(inputs[:, :3], mean, deviation) - stats.norm.logpdf(inputs[:, :3])
    return inputs, signal, ratio.sum(axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3000)
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()
    found = []
    for seed in range(arguments.seeds):
        for number, case in enumerate(CASES):
            rng = np.random.default_rng([seed, number])
            inputs, signal, _ = simulated(case, arguments.rows, rng)
            columns = {f"x{place}": column for place, column in enumerate(inputs.T)}
            run = wdgui.fit(columns | {"kind": np.where(signal, "signal", "noise")}, "kind")
            inputs, signal, ratio = simulated(case, FRESH, rng)
            chances = run.probabilities(inputs)
            for asked in RATES:
                cut = with_working_point(run, "signal", asked)
                point, result = cut.model.working_point, cut.evaluation.classification
                passed = cut.model.likelihood.decode(cut.model.features, chances)[:, 0] == "signal"
                fresh, (low, high) = passed[~signal].mean(), result.leakage(point.positive).limits
                rank = passing_rows(asked, point.negatives) + 1
                least, most = stats.beta.interval(0.95, rank, point.negatives + 1 - rank)
                best = (ratio[signal] > np.quantile(ratio[~signal], 1 - fresh)).mean()
                found.append((fresh / asked, low <= fresh <= high, least <= fresh <= most, fresh <= most))
                print(
                    f"{case:8} seed {seed}  asked {asked:.2%}  fresh {fresh:.2%}  limits {low:.2%} to {high:.2%}  "
                    f"chance {least:.2%} to {most:.2%}  efficiency {passed[signal].mean():.1%}  best {best:.1%}",
                    flush=True,
                )
    ratios, in_limits, in_chance, not_over = np.transpose(found)
    print(
        f"Of {len(found)}: {in_limits.sum():.0f} within the stated limits, {in_chance.sum():.0f} within chance, "
        f"{not_over.sum():.0f} not above it. The fresh rate is {ratios.mean():.2f} of that asked for, on average."
    )


if __name__ == "__main__":
    main()
