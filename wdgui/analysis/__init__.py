"""What a model shows on its data: scores and baselines, calibration, warnings and importance."""
