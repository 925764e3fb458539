"""Distances, ranks and means of rows. Arrays are [rows, columns]."""

import numpy as np


def squared_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return [rows of first, rows of second], by a single matrix product."""
    left = np.column_stack([-2 * first, np.vecdot(first, first), np.ones(len(first))])
    return left @ np.column_stack([second, np.ones(len(second)), np.vecdot(second, second)]).T


def standardised(values: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """Centre and scale by a sample's columns, in two steps so that no square overflows."""
    largest = np.abs(sample).max(axis=0)
    largest = np.where(largest > 0, largest, 1)
    sample = sample / largest
    deviation = sample.std(axis=0)
    return np.clip((values / largest - sample.mean(axis=0)) / np.where(deviation > 0, deviation, np.inf), -1e9, 1e9)


def ranks(values: np.ndarray) -> np.ndarray:
    """Return each value's mid-rank in its column, from 0 for the lowest to 1 for the highest."""
    result = np.empty(values.shape)
    for place, column in enumerate(values.T):
        _, levels, counts = np.unique(column, return_inverse=True, return_counts=True)
        middles = np.cumsum(counts) - counts / 2
        result[:, place] = ((middles - middles[0]) / (middles[-1] - middles[0] or 1))[levels]
    return result


def group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return [groups, columns], for groups numbered from 0; a number that no row has gets zeros."""
    sizes = np.maximum(np.bincount(groups), 1)
    return np.column_stack([np.bincount(groups, column) / sizes for column in values.T])
