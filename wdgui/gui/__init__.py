"""The window. `workspace` holds the state and runs the jobs; the other modules show it."""
