"""The default classifier beside scikit-learn's forest, boosting and network, on the same test rows."""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wdgui
from wdgui.data.synthetic.scintillator import scintillator

TABLES = Path(__file__).resolve().parents[2] / "shared" / "data" / "tables"
PEERS = {
    "forest": lambda: RandomForestClassifier(random_state=0, n_jobs=-1),
    "boosting": lambda: HistGradientBoostingClassifier(random_state=0),
    "network": lambda: make_pipeline(StandardScaler(), MLPClassifier(max_iter=1000, random_state=0)),
}


def framed(inputs: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    """Name the inputs so that they do not look like a waveform."""
    return pd.DataFrame({f"x{2 * n}": column for n, column in enumerate(inputs.T)} | {"y": [f"c{y}" for y in labels]})


PROBLEMS = {  # each has its labels last
    "magic": lambda: pd.read_csv(TABLES / "magic_gamma.csv"),
    "sonar": lambda: pd.read_csv(TABLES / "sonar.csv"),
    "pulses": lambda: pd.DataFrame({column.name: column.values for column in scintillator().columns}),
    "cancer": lambda: framed(*datasets.load_breast_cancer(return_X_y=True)),
    "wine": lambda: framed(*datasets.load_wine(return_X_y=True)),
    "digits": lambda: framed(*datasets.load_digits(return_X_y=True)),
    "clusters": lambda: framed(
        *datasets.make_classification(250, 40, n_informative=12, n_redundant=15, random_state=0)
    ),
    "shells": lambda: framed(*datasets.make_gaussian_quantiles(n_samples=1000, n_features=6, random_state=0)),
}


def measure(problem: str, split: int) -> list[dict]:
    table = PROBLEMS[problem]()
    target = table.columns[-1]
    training, test = train_test_split(table, test_size=0.2, stratify=table[target], random_state=split)
    true, results = np.searchsorted(np.unique(table[target]), test[target]), []
    for learner in ("wdgui", *PEERS):
        started = time.process_time()
        if learner == "wdgui":
            probabilities = wdgui.fit(training, target, test_share=0).probabilities(test)
        else:
            peer = PEERS[learner]().fit(training.drop(columns=target), training[target])
            probabilities = peer.predict_proba(test.drop(columns=target))
        accuracy = np.mean(probabilities.argmax(axis=1) == true)
        scores = probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities
        results.append(
            {
                "learner": learner,
                "accuracy": accuracy,
                "standard error": np.sqrt(accuracy * (1 - accuracy) / len(true)),
                "AUC": roc_auc_score(true, scores, multi_class="ovr"),
                "log loss": log_loss(true, probabilities),
                "CPU s": time.process_time() - started,
            }
        )
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", nargs="+", default=["magic", "sonar", "pulses"], choices=PROBLEMS)
    parser.add_argument("--splits", type=int, default=3)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # the peers' convergence warnings
    print(f"Means over {arguments.splits} splits. The standard error is that of the accuracy on one split's test rows.")
    for problem in arguments.problems:
        results = pd.DataFrame([row for split in range(arguments.splits) for row in measure(problem, split)])
        means = results.groupby("learner", sort=False).mean()
        best = means.drop("wdgui").accuracy.idxmax()
        gain, error = means.accuracy["wdgui"] - means.accuracy[best], means["standard error"][best]
        print(f"\n{problem}\n{means.round(4).to_string()}")
        print(f"Against the best peer ({best}): {gain:+.4f}, where one standard error is {error:.4f}.", flush=True)


if __name__ == "__main__":
    main()
