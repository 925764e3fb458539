"""Which rows are held out, by one principle: they lie as far from the training rows as the next measurement will.

Nearer rows flatter the model, and further ones test extrapolation. `dependence` finds out how the rows depend on each
other, through `repeats` and `order`. The `Grouping` that follows draws every fold, and `split` draws the test.
"""
