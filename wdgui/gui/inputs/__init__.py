"""What a run has learned: the Inputs tab, and the tools of the Fit tab."""
