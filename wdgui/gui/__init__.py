"""The window. `state` holds what it shows and runs the jobs, without Qt; the other packages are its widgets."""
