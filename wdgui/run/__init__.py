"""What a job yields (Progress) and returns (Run): plain, immutable records."""
