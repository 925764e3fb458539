"""Time the sunspot trace beside R's nnet on all cores, to the same objective. Needs Debian's r-cran-nnet.

Both sides fit logistic units, which are nnet's, on the same ten splits at the same 16 λ; its decay is 2Mλ.
wdgui's time is a whole warm `wdgui.fit`. nnet's is its fits alone, at the fewest iterations that bring the
geometric mean of its objective within 1% of wdgui's.
"""

import os
import subprocess
import tempfile
import timeit
from pathlib import Path
from trace import HIDDEN, standardised, trace, watched_trace

import numpy as np
from problems import sunspots

ITERATIONS = (100, 150, 200, 300, 500, 700, 1000, 2000)
PROGRAM = """
given <- as.numeric(commandArgs(TRUE))
x <- as.matrix(read.table("x")); y <- scan("y", quiet=TRUE); held <- as.matrix(read.table("held")) == 1
jobs <- expand.grid(split=seq_len(nrow(held)), lambda=scan("lambda", quiet=TRUE))
library(nnet)
fit <- function(job) {
  set.seed(job); rows <- !held[jobs$split[job], ]; twice <- 2 * sum(rows)
  nnet(x[rows, ], y[rows], size=given[1], linout=TRUE, rang=0.3, decay=twice * jobs$lambda[job], maxit=given[2],
       abstol=0, trace=FALSE)$value / twice
}
took <- system.time(values <- unlist(parallel::mclapply(seq_len(nrow(jobs)), fit, mc.cores=given[3])))
cat(took[["elapsed"]], mean(log(tapply(values, jobs$lambda, mean))))
"""


def main() -> None:
    series = sunspots()
    run, objectives = watched_trace(series, "sigmoid")
    ours = np.median(timeit.repeat(lambda: trace(series, "sigmoid"), number=1, repeat=5))
    goal = np.log(objectives[:, 0]).mean()
    print(f"wdgui: {ours:.2f} s to an objective of {np.exp(goal):.5f}")
    arrays = (*standardised(run), run.training.held_out, 10**run.history.trace.log_lambda)
    with tempfile.TemporaryDirectory() as folder:
        for name, values in zip(("x", "y", "held", "lambda"), arrays, strict=True):
            np.savetxt(Path(folder, name), values)
        Path(folder, "fit.R").write_text(PROGRAM)
        for count in ITERATIONS:
            command = ["Rscript", "fit.R", *map(str, (HIDDEN, count, os.cpu_count()))]
            theirs, reached = map(float, subprocess.check_output(command, cwd=folder).split())
            print(f"nnet, {count} iterations: {theirs:.2f} s to {np.exp(reached):.5f}; {theirs / ours:.1f}× as long")
            if reached <= goal + 0.01:
                break


if __name__ == "__main__":
    main()
