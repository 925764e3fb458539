"""The own formats of spectrometers, oscilloscopes and digitisers."""
