"""Kernel density estimates, and rules for their bandwidth."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError, warn
from rlite.numerics.arrays import Floats
from rlite.numerics.roots import find_root

KernelName: TypeAlias = Literal[
    "gaussian", "epanechnikov", "rectangular", "triangular", "biweight", "cosine", "optcosine"
]

_ROOT_PI = math.sqrt(math.pi)
_ROOT_TWO_PI = math.sqrt(2 * math.pi)
_POINTS_AT_ONCE = 4096


class Kernel(NamedTuple):
    """A density on (-1, 1), and the half-width that gives it a variance of one."""

    shape: Callable[[Floats], Floats]
    half_width: float


_BOUNDED_KERNELS: Mapping[KernelName, Kernel] = {
    "epanechnikov": Kernel(lambda u: 0.75 * (1 - u**2), math.sqrt(5)),
    "rectangular": Kernel(lambda u: np.full_like(u, 0.5), math.sqrt(3)),
    "triangular": Kernel(lambda u: 1 - np.abs(u), math.sqrt(6)),
    "biweight": Kernel(lambda u: 15 / 16 * (1 - u**2) ** 2, math.sqrt(7)),
    "cosine": Kernel(lambda u: (1 + np.cos(np.pi * u)) / 2, (1 / 3 - 2 / math.pi**2) ** -0.5),
    "optcosine": Kernel(lambda u: np.pi / 4 * np.cos(np.pi * u / 2), (1 - 8 / math.pi**2) ** -0.5),
}


class Density(NamedTuple):
    """A density on an even grid."""

    x: Floats
    y: Floats
    bandwidth: float


def kernel_density(
    x: Floats,
    bandwidth: float | None = None,
    *,
    kernel: KernelName = "gaussian",
    weights: Floats | None = None,
    points: int = 512,
    start: float | None = None,
    stop: float | None = None,
    cut: float = 3,
    margin: float = 4,
) -> Density:
    """The density of finite values, by binning them and convolving with the kernel.

    The bandwidth is the kernel's standard deviation. Unless `start` and `stop` are given, the
    grid runs `cut` bandwidths beyond the data. The bins run `margin` bandwidths farther still.
    """
    if bandwidth is None:
        bandwidth = silverman_bandwidth(x)
    start = x.min() - cut * bandwidth if start is None else start
    stop = x.max() + cut * bandwidth if stop is None else stop
    size = max(512, 1 << (points - 1).bit_length())
    bins, step = np.linspace(
        start - margin * bandwidth, stop + margin * bandwidth, size, retstep=True
    )
    if not 0 < step < math.inf:
        raise RError("invalid grid", "'from' must be below 'to', and 'bw' must suit their size.")
    masses = _linear_bins((x - bins[0]) / step, 1 / len(x) if weights is None else weights, size)
    lags = np.fft.fftfreq(2 * size, 1 / (2 * size))
    heights = _kernel_heights(kernel, lags * step / bandwidth) / bandwidth
    smoothed = np.fft.irfft(np.fft.rfft(masses, 2 * size) * np.fft.rfft(heights))[:size]
    grid = np.linspace(start, stop, points)
    return Density(grid, np.interp(grid, bins, np.maximum(smoothed, 0)), bandwidth)


def adaptive_density(x: Floats, bandwidth: float, points: int = 500) -> Density:
    """A density whose normal kernels widen where values are sparse (Silverman, 1986, 5.3)."""
    grid, step = np.linspace(x.min() - 3 * bandwidth, x.max() + 3 * bandwidth, points, retstep=True)

    def heights(widths: Floats | float) -> Floats:
        each = (_kernel_heights("gaussian", (at - x) / widths) / widths for at in grid)
        return np.array([kernels.mean() for kernels in each])

    pilot = heights(bandwidth)[np.rint((x - grid[0]) / step).astype(np.intp)]
    logs = np.log(np.maximum(pilot, np.finfo(float).tiny))
    return Density(grid, heights(bandwidth * np.exp((logs.mean() - logs) / 2)), bandwidth)


def silverman_bandwidth(x: Floats) -> float:
    """Silverman's rule of thumb (1986, equation 3.31), positive even if the quartiles meet."""
    spread = _robust_spread(x, 1.34) or float(x.std(ddof=1)) or abs(float(x[0])) or 1.0
    return 0.9 * spread * math.pow(len(x), -0.2)


def scott_bandwidth(x: Floats) -> float:
    """Scott's (1992) variation on the rule of thumb."""
    return 1.06 * _robust_spread(x, 1.34) * math.pow(len(x), -0.2)


def unbiased_cv_bandwidth(x: Floats) -> float:
    """The bandwidth that minimises the unbiased cross-validation score."""
    return _cross_validate(x, lambda z2: np.exp(-z2 / 4) - math.sqrt(8) * np.exp(-z2 / 2))


def biased_cv_bandwidth(x: Floats) -> float:
    """The bandwidth that minimises the biased cross-validation score."""
    return _cross_validate(x, lambda z2: np.exp(-z2 / 4) * (z2**2 - 12 * z2 + 12) / 64)


def sheather_jones_bandwidth(x: Floats, *, solve: bool = True) -> float:
    """Sheather and Jones (1991): solve their equation, or else plug in a pilot estimate."""
    n, scale = len(x), _robust_spread(x, 1.349)
    if not scale > 0:
        raise RError("sample is too sparse to find TD", "The quartiles of the data coincide.")
    distances, counts = _pair_distances(x)

    def roughness(derivative: int, h: float) -> float:
        """The integral of the squared derivative of the density."""
        hermite = np.polynomial.HermiteE.basis(2 * derivative)
        z = distances / h
        total = 2 * counts @ (np.exp(-(z**2) / 2) * hermite(z)) + n * hermite(0)
        return abs(float(total)) / (n * (n - 1) * h ** (2 * derivative + 1) * _ROOT_TWO_PI)

    def optimum(pilot: float) -> float:
        return math.pow(2 * _ROOT_PI * n * roughness(2, pilot), -0.2)

    third = roughness(3, 1.23 * scale * n ** (-1 / 9))
    if not solve:
        return optimum((2.394 / (n * third)) ** (1 / 7))
    ratio = 1.357 * (roughness(2, 1.24 * scale * n ** (-1 / 7)) / third) ** (1 / 7)

    def excess(h: float) -> float:
        return optimum(ratio * h ** (5 / 7)) - h

    upper = 1.144 * scale * n**-0.2
    lower = upper / 10
    for attempt in range(100):
        if excess(lower) * excess(upper) <= 0:
            break
        lower, upper = (lower / 1.2, upper) if attempt % 2 else (lower, upper * 1.2)
    return find_root(excess, lower, upper, lower / 10)


BANDWIDTH_RULES: Mapping[str, Callable[[Floats], float]] = {
    "nrd0": silverman_bandwidth,
    "nrd": scott_bandwidth,
    "ucv": unbiased_cv_bandwidth,
    "bcv": biased_cv_bandwidth,
    "sj": sheather_jones_bandwidth,
    "sj-ste": sheather_jones_bandwidth,
    "sj-dpi": lambda x: sheather_jones_bandwidth(x, solve=False),
}


def _kernel_heights(name: KernelName, z: Floats) -> Floats:
    if name == "gaussian":
        return np.exp(-(z**2) / 2) / _ROOT_TWO_PI
    shape, half_width = _BOUNDED_KERNELS[name]
    return np.where(np.abs(z) < half_width, shape(z / half_width) / half_width, 0)


def _linear_bins(places: Floats, weights: Floats | float, size: int) -> Floats:
    """Share each weight between the two nearest of the bins at 0, 1, ..., `size` - 1."""
    places = places.clip(-1, size) + 1
    below = places.astype(np.intp)
    upper_share = (places - below) * weights
    masses = np.bincount(below, weights - upper_share, size + 3)
    masses += np.bincount(below + 1, upper_share, size + 3)
    return masses[1 : size + 1].astype(np.float64)


def _robust_spread(x: Floats, normal_iqr: float) -> float:
    if len(x) < 2:
        raise RError("need at least 2 data points")
    lower, upper = np.quantile(x, (0.25, 0.75))
    return float(min(x.std(ddof=1), (upper - lower) / normal_iqr))


def _pair_distances(x: Floats, bins: int = 1000) -> tuple[Floats, Floats]:
    """Binned distances, and the number of pairs of values at each."""
    if len(x) < 2 or x.min() == x.max():
        raise RError("need at least 2 data points", "The values must not all be equal.")
    width = 1.01 * np.ptp(x) / bins
    codes = np.trunc(x / width)
    sizes = np.bincount((codes - codes.min()).astype(np.intp)).astype(np.float64)
    counts = np.correlate(sizes, sizes, "full")[len(sizes) - 1 :]
    counts[0] = (counts[0] - len(x)) / 2
    return width * np.arange(len(counts)), counts


def _cross_validate(x: Floats, pair_term: Callable[[Floats], Floats]) -> float:
    from scipy.optimize import fminbound

    n = len(x)
    distances, counts = _pair_distances(x)

    def score(h: float) -> float:
        return (0.5 + float(counts @ pair_term((distances / h) ** 2)) / n) / (n * h * _ROOT_PI)

    upper = 1.144 * float(x.std(ddof=1)) * n**-0.2
    lower, tolerance = upper / 10, upper / 100
    best = float(fminbound(score, lower, upper, xtol=tolerance))
    if not lower + tolerance <= best <= upper - tolerance:
        warn("minimum occurred at one end of the range")
    return best


def plane_density(points: Sequence[Floats], grids: Sequence[Floats], widths: Floats) -> Floats:
    """A normal kernel estimate on a grid of x by y. `widths` are standard deviations."""
    total, count = np.zeros((len(grids[0]), len(grids[1]))), len(points[0])
    for start in range(0, count, _POINTS_AT_ONCE):
        across, up = (
            np.exp(
                -0.5 * (np.subtract.outer(grid, x[start : start + _POINTS_AT_ONCE]) / width) ** 2
            )
            for x, grid, width in zip(points, grids, widths, strict=True)
        )
        total += across @ up.T
    return total / (2 * np.pi * count * float(widths.prod()))
