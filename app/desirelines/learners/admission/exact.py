"""What a policy earns in the long run, and the best policy, by linear algebra.

A policy is booleans [class, n₁, n₂]: whether it lets a call of that class in. It never leads
beyond its coast.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from desirelines.learners.admission.link import HOLDING, LATTICE, Coast, Pair, allowed

Policy = NDArray[np.bool_]


class Outcome(NamedTuple):
    revenue: float
    """Per unit of time."""
    refused: Pair
    """The share of each class's calls."""
    dwelling: NDArray[np.float64]
    """[n₁, n₂]: the share of time spent in each configuration."""


def greedy(coast: Coast) -> Policy:
    """Let in whatever fits."""
    inside = np.pad(allowed(coast), (0, 1))
    return np.stack([inside[1:, :-1], inside[:-1, 1:]])


def first_class_only(coast: Coast) -> Policy:
    policy = greedy(coast)
    policy[1] = False
    return policy


def _generator(policy: Policy, inside: NDArray[np.bool_], arrivals: Pair) -> NDArray[np.float64]:
    """The Markov chain's rates between the configurations `inside`."""
    states = np.argwhere(inside)
    number = np.cumsum(inside).reshape(LATTICE) - 1
    rates = np.zeros((len(states), len(states)))
    for kind, step in enumerate(np.eye(2, dtype=int)):
        grows, shrinks = policy[kind][inside], states[:, kind] > 0
        rates[grows, number[*(states[grows] + step).T]] = arrivals[kind]
        rates[shrinks, number[*(states[shrinks] - step).T]] = states[shrinks, kind] / HOLDING
    rates -= np.diag(rates.sum(axis=1))
    return rates


def outcome(policy: Policy, coast: Coast, arrivals: Pair, payoff: Pair) -> Outcome:
    inside = allowed(coast)
    balance = _generator(policy, inside, arrivals).T
    balance[0] = 1  # one equation is spare, and gives way to "the shares sum to 1"
    dwelling = np.zeros(LATTICE)
    dwelling[inside] = np.linalg.solve(balance, np.eye(len(balance))[0]).clip(0)
    first, second = (float(dwelling[~lets_in].sum()) for lets_in in policy)
    return Outcome(
        float(dwelling[inside] @ np.argwhere(inside) @ payoff), (first, second), dwelling
    )


def best(coast: Coast, arrivals: Pair, payoff: Pair) -> Policy:
    """The greatest long-run revenue, by policy iteration."""
    inside, fits = allowed(coast), greedy(coast)
    policy, earns = fits, np.argwhere(inside) @ payoff
    while True:
        # The empty link's relative value is 0, so its column can stand for the revenue.
        equations = -_generator(policy, inside, arrivals)
        equations[:, 0] = 1
        value = np.zeros(LATTICE)
        value[inside] = np.linalg.solve(equations, earns)
        value[0, 0] = 0
        gain = np.stack([np.diff(value, axis=kind, append=0) for kind in (0, 1)])
        better = fits & np.where(np.abs(gain) < 1e-7, policy, gain > 0)
        if np.array_equal(better, policy):
            return policy
        policy = better
