"""Run all of scikit-learn's checks on wdgui.Regressor and wdgui.Classifier, with their default settings.

    python benchmarks/estimators.py [Regressor] [Classifier]

It takes minutes, since each shape of table is compiled.
"""

import sys
import time
from collections import Counter

from sklearn.utils.estimator_checks import check_estimator

import wdgui


def report(*, estimator, check_name, status, exception, **_):
    print(f"{type(estimator).__name__:10} {status:8} {check_name} {exception or ''}", flush=True)


def main():
    failed = 0
    for name in sys.argv[1:] or ["Regressor", "Classifier"]:
        start = time.process_time()
        results = check_estimator(getattr(wdgui, name)(), on_skip=None, on_fail=None, callback=report)
        counts = Counter(result["status"] for result in results)
        print(f"{name}: {dict(counts)} in {time.process_time() - start:.0f} CPU seconds")
        failed += counts["failed"]
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
