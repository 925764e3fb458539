"""From a dataset and a method to a run: scaling, outer folds, refits and checkpoints."""
