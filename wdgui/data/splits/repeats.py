"""Finding the rows that are readings of one sample. Groups are numbered from 0, in the order of their first rows."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from wdgui.data.geometry import group_means, ranks, squared_distances, standardised

MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, with its bits well spread
FEWEST_GROUPS = 5  # two ends, and enough between them to test and to validate
MOST_SHARE = 1 / 3  # of the rows in one group; more are a condition, such as "off", and no sample
A_FEW = 12  # readings of one sample
NEIGHBOURS, PROBES, MOST_ROWS, MOST_PAIRS = 40, 128, 4000, 1_000_000_000
BLOCK_DISTANCES = 30_000
VARIED, STEADY = 0.15, 0.1  # shares of a column's variance within the groups
EMPTY_VOLUME, LEAST_JUMP = 5, 1.5  # by which the empty ball around twins exceeds their own, and its radius
CHANCE_SHARE = 0.3  # of independent rows have such a ball: 1/5 + 1/25 + …, and a margin

Values = Callable[[np.ndarray], np.ndarray]  # gives [rows, columns] for some row numbers


def equal_rows(columns: Callable[[], Iterable[np.ndarray]]) -> np.ndarray:
    """Give identical rows one number.

    `columns` gives the values, without NaN, anew at each call: once to hash the rows, and once to check those found.
    """
    first = _first_alike(row_hashes(columns()))
    if (first != np.arange(len(first))).any():
        for column in columns():
            if (column != column[first]).any():  # different rows with one hash
                first = _first_alike(first * len(first) + _first_alike(column))
    return numbered(first)


def row_hashes(columns: Iterable[np.ndarray]) -> np.ndarray:
    hashes = np.zeros(1, np.uint64)
    for column in columns:
        hashes = hashes ^ (column + 0.0).view(np.uint64)  # adding 0 turns −0 into 0
        hashes ^= hashes >> np.uint64(32)
        hashes *= MIXER
        hashes ^= hashes >> np.uint64(29)
    return hashes


def numbered(keys: np.ndarray) -> np.ndarray:
    first = _first_alike(keys)
    return (np.cumsum(first == np.arange(len(first))) - 1)[first]


def _first_alike(keys: np.ndarray) -> np.ndarray:
    """Return, for each row, the first row that has its key."""
    _, first, alike = np.unique(keys, return_index=True, return_inverse=True)
    return first[alike]


def are_usable(groups: np.ndarray) -> bool:
    """Tell whether some rows are repeats, and the groups are many enough to hold out."""
    sizes = np.bincount(groups)
    return bool(FEWEST_GROUPS <= len(sizes) < len(groups) and sizes.max() <= MOST_SHARE * len(groups))


def share_alone(groups: np.ndarray) -> float:
    return float((np.bincount(groups)[groups] == 1).mean())


def are_regular(groups: np.ndarray) -> bool:
    """Tell whether most groups have one size, as planned repeats have and chance ties have not."""
    counts = np.bincount(np.bincount(groups))
    return bool(counts[2:].max(initial=0) >= 2 / 3 * counts.sum())


def are_consecutive(groups: np.ndarray) -> bool:
    """Tell whether most repeats directly follow another reading of their group."""
    return bool(2 * (np.diff(groups) == 0).sum() > len(groups) - groups.max() - 1)


def are_readings(groups: np.ndarray, inputs: np.ndarray, target: np.ndarray) -> bool:
    """Tell repeats from chance ties, and from groups within which an input was varied and the target followed."""
    shares, size = share_within(groups, inputs), np.median(np.bincount(groups)[groups])
    if np.quantile(shares, 0.9, method="higher") > VARIED and share_within(groups, target[:, None])[0] >= STEADY:
        return False
    regimes = size > max(A_FEW, len(groups) / (2 * FEWEST_GROUPS)) and shares.max() > 1e-9  # or set points
    values = standardised(target[:, None], target[:, None])
    if regimes and (values - group_means(values, groups)[groups]).var() > STEADY**2:
        return False
    return not _are_chance_ties(groups, inputs)


def _are_chance_ties(groups: np.ndarray, inputs: np.ndarray) -> bool:
    """Tell whether rows have equal inputs only because these take few values, as the next row's will."""
    if are_regular(groups) or are_consecutive(groups) or share_alone(groups) > 0.5:
        return False
    chances = [_chance_of_tie(numbered(column)) for column in inputs.T]
    return bool(_chance_of_tie(groups) < 3 * np.prod(chances))


def share_within(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the share of each column's variance, in ranks, that lies within the groups that have several rows."""
    places, sizes = ranks(values), np.bincount(groups)
    squares = ((places - group_means(places, groups)[groups]) ** 2).sum(axis=0)
    return squares / max(len(groups) - len(sizes), 1) / np.maximum(places.var(axis=0), 1e-30)


def runs_of(groups: np.ndarray) -> np.ndarray:
    """Number each stretch of consecutive rows of one group."""
    return np.cumsum(np.diff(groups, prepend=groups[0]) != 0)


def in_runs(groups: np.ndarray) -> np.ndarray:
    """Part the samples that only happen to share a value, where each was read a regular number of times in a row."""
    runs = runs_of(groups)
    return runs if are_regular(runs) and runs.max() < 1.5 * groups.max() else groups


def _chance_of_tie(groups: np.ndarray) -> float:
    sizes = np.bincount(groups)
    return float(sizes @ (sizes - 1) / (len(groups) * (len(groups) - 1)))


def share_a_reference(groups: np.ndarray, inputs: np.ndarray, target: np.ndarray) -> bool:
    """Tell whether groups of one target value are samples, and not rows whose targets are rounded alike.

    Samples are read a regular number of times, or agree in some input far better than rows of neighbouring values do.
    """
    sizes = np.bincount(groups)
    size = np.median(sizes[groups])
    if size > max(A_FEW, len(sizes)) or share_alone(groups) > 0.5:
        return False
    if size <= A_FEW and are_regular(groups):
        return True
    shuffled = np.random.default_rng(0).random(len(groups))
    order = np.lexsort((shuffled, groups, group_means(target[:, None], groups)[groups, 0]))[:MOST_ROWS]
    steps, within = np.abs(np.diff(ranks(inputs[order]), axis=0)), np.diff(groups[order]) == 0
    if within.all() or not within.any():
        return False
    return bool((np.median(steps[within], axis=0) < 0.4 * np.median(steps[~within], axis=0)).any())


def close_successors(inputs: np.ndarray) -> np.ndarray | None:
    """Group each row with the one before it, if it is under half as far from it as is usual, and that is frequent."""
    if len(inputs) < 3 * A_FEW:
        return None
    points = ranks(inputs)
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
    by_chance = np.linalg.norm(points[A_FEW:] - points[:-A_FEW], axis=1)  # of other samples, however they are sorted
    near = np.median(by_chance) / 2
    surplus = np.mean(steps < near) - np.mean(by_chance < near)
    return np.append(0, np.cumsum(steps >= near)) if surplus > 0.25 + 1 / np.sqrt(len(steps)) else None


def shared_properties(inputs: np.ndarray) -> list[int]:
    """Return two inputs that each tell the samples apart, though others vary within a sample; or none.

    The factors of a design do not, since each of their levels comes with many of the others'.
    """
    counts = np.array([len(np.unique(column)) for column in inputs.T])
    repeated = np.flatnonzero((counts >= 2 * FEWEST_GROUPS) & (counts <= len(inputs) / 2))
    pair = repeated[np.argsort(counts[repeated])[-2:]]
    if len(pair) < 2 or len(np.unique(inputs[:, pair], axis=0)) > 1.15 * counts[pair].min():
        return []
    one_quantity = abs(np.corrcoef(ranks(inputs[:, pair]).T)[0, 1]) > 0.9
    return (
        [] if one_quantity or len(inputs) > counts[pair].min() * max(A_FEW, 2 * counts[pair].min()) else pair.tolist()
    )


def alike(values: Values, equal: np.ndarray) -> Iterator[np.ndarray]:
    """Group the rows whose values are nearly equal, if there are such; and then those that are `equal`."""
    if (twins := _near_twins(values, equal)) is not None:
        yield twins
    yield equal


def _near_twins(values: Values, equal: np.ndarray) -> np.ndarray | None:
    """Group rows that form tight clusters in empty space; None unless more do so than by chance.

    Clusters larger than NEIGHBOURS show in ever thinner samples of the rows.
    """
    order = np.random.default_rng(0).permutation(np.unique(equal, return_index=True)[1])
    count = min(len(order), MOST_ROWS, MOST_PAIRS // len(order))
    sample = values(order[:count])
    points = standardised(sample, sample)
    found = []
    while count >= 2 * FEWEST_GROUPS:
        found += [] if (clusters := _clusters(points[:count])) is None else [clusters]
        count = count // 3 if count > FEWEST_GROUPS * NEIGHBOURS else 0
    if not found:
        return None
    clusters = min(found, key=share_alone)
    nearest = _nearest(standardised(values(order), sample), points[: len(clusters)])
    return numbered(clusters[nearest][np.argsort(equal[order])][equal])


def _clusters(points: np.ndarray) -> np.ndarray | None:
    """Link each point to those before the largest jump in its sorted distances. The points are in random order."""
    jump = max(EMPTY_VOLUME ** (1 / _dimension(points)), LEAST_JUMP)
    for count in (PROBES, len(points)):
        rows = np.arange(min(count, len(points)))
        blocks = np.array_split(rows, 1 + len(rows) * len(points) // BLOCK_DISTANCES)
        neighbours = np.vstack([_twins(points, block, jump) for block in blocks])
        if (neighbours != rows[:, None]).any(axis=1).mean() < CHANCE_SHARE + 1.5 / np.sqrt(len(rows)):
            return None
    clusters = np.arange(len(points))
    while True:  # connected components
        lowest = clusters[neighbours].min(axis=1)
        np.minimum.at(lowest, neighbours, lowest[:, None].copy())
        if (lowest == clusters).all():
            return clusters
        clusters = lowest


def _twins(points: np.ndarray, rows: np.ndarray, jump: float) -> np.ndarray:
    """Return [rows, neighbours]: each row's twins, padded with the row itself."""
    most = min(NEIGHBOURS, len(points) // FEWEST_GROUPS) + 1
    distances = squared_distances(points[rows], points)
    distances[np.arange(len(rows)), rows] = -1
    nearest = np.argpartition(distances, most, axis=1)[:, : most + 1]
    nearest = np.take_along_axis(nearest, np.take_along_axis(distances, nearest, 1).argsort(axis=1), 1)
    distances = np.maximum(np.take_along_axis(distances, nearest, 1), 1e-12)
    ratios = distances[:, 1:] / distances[:, :-1]
    ratios[:, 0] = jump**2  # from the row itself: the largest, if it has no twins
    return np.where(np.arange(most) <= ratios.argmax(axis=1)[:, None], nearest[:, :-1], rows[:, None])


def _dimension(points: np.ndarray) -> float:
    """Return the correlation dimension, at a scale well above that of repeats."""
    pairs = squared_distances(points[:PROBES], points[:PROBES])[np.triu_indices(min(len(points), PROBES), 1)]
    near, far = np.maximum(np.quantile(pairs, [0.1, 0.3]), 1e-12)
    return float(np.clip(2 * np.log(3) / np.log(far / near + 1e-9), 1, points.shape[1]))


def _nearest(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    blocks = np.array_split(points, 1 + len(points) * len(others) // (20 * BLOCK_DISTANCES))
    return np.concatenate([squared_distances(block, others).argmin(axis=1) for block in blocks])
