"""What is learned from the training rows before any network sees them: fills, categories and waveform steps."""
