"""The ways to choose λ, one file each, and the job that turns one into a Run."""
