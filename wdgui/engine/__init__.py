"""Trains a population of networks in compiled loops. Importing this package loads TensorFlow."""

import os

# TensorFlow reads these as it loads. They keep its start-up messages off the user's terminal.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
