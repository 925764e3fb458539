"""FANN, the C library that the benchmarks compare with, through ctypes. Needs Debian's libfann2."""

import ctypes
import sys
from ctypes import POINTER, c_char_p, c_float, c_int, c_uint, c_void_p
from ctypes.util import find_library
from pathlib import Path

import numpy as np

# From fann_data.h, fann.h and fann_train.h of FANN 2.2.0.
TRAIN_RPROP, LINEAR, SIGMOID_SYMMETRIC, ERRORFUNC_LINEAR = 2, 0, 5, 0
SIGNATURES = {
    "fann_create_standard_array": (c_void_p, c_uint, POINTER(c_uint)),
    "fann_read_train_from_file": (c_void_p, c_char_p),
    "fann_set_training_algorithm": (None, c_void_p, c_int),
    "fann_set_train_error_function": (None, c_void_p, c_int),
    "fann_set_activation_function_hidden": (None, c_void_p, c_int),
    "fann_set_activation_function_output": (None, c_void_p, c_int),
    "fann_set_activation_steepness_hidden": (None, c_void_p, c_float),
    "fann_set_activation_steepness_output": (None, c_void_p, c_float),
    "fann_randomize_weights": (None, c_void_p, c_float, c_float),
    "fann_train_on_data": (None, c_void_p, c_void_p, c_uint, c_uint, c_float),
    "fann_test_data": (c_float, c_void_p, c_void_p),
    "fann_destroy": (None, c_void_p),
    "fann_destroy_train": (None, c_void_p),
}


def find_fann() -> str:
    return find_library("floatfann") or sys.exit(
        "FANN's library, libfloatfann, is missing. On Debian or Ubuntu: sudo apt-get install libfann2"
    )


def load_fann(library: str) -> ctypes.CDLL:
    fann = ctypes.CDLL(library)
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(fann, name)
        function.restype, function.argtypes = result, arguments
    return fann


def new_network(fann: ctypes.CDLL, layers: tuple[int, ...]) -> int:
    network = fann.fann_create_standard_array(len(layers), (c_uint * len(layers))(*layers))
    fann.fann_set_training_algorithm(network, TRAIN_RPROP)
    fann.fann_set_train_error_function(network, ERRORFUNC_LINEAR)
    fann.fann_set_activation_function_hidden(network, SIGMOID_SYMMETRIC)  # tanh, at a steepness of 1
    fann.fann_set_activation_function_output(network, LINEAR)
    fann.fann_set_activation_steepness_hidden(network, 1)
    fann.fann_set_activation_steepness_output(network, 1)
    fann.fann_randomize_weights(network, -0.3, 0.3)
    return network


def write_rows(file: Path, inputs: np.ndarray, targets: np.ndarray) -> None:
    header = f"{len(inputs)} {inputs.shape[1]} {targets.shape[1]}"
    np.savetxt(file, np.hstack([inputs, targets]), "%.9g", header=header, comments="")
