"""A life starts slow, swells into a time-lapse, and ends slow. Its pace follows its step alone."""

import math

_OPENING = 46
_CLOSING = 80
"""Steps at the slow pace."""
_SWELL = 2.0
"""The pace rises as the cube of time, and this many steps set its scale."""
_RISING = 0.92
"""The share of the time-lapse's steps before its height. From there it falls exponentially."""


def adulthood(last: int) -> int:
    """The step at which the time-lapse is at its height."""
    return _OPENING + int(_RISING * max(0, last - _OPENING - _CLOSING))


def haste(step: int, last: int) -> float:
    """The pace as a multiple of the slow one."""
    peak, end = adulthood(last), last - _CLOSING
    if not _OPENING < step < end:
        return 1.0
    risen = math.pow(1 + (min(step, peak) - _OPENING) / _SWELL, 0.75)
    return 1 + (risen - 1) * min(1.0, (end - step) / (end - peak))


def _watched(step: int, last: int) -> float:
    """The integral of 1 / haste."""
    peak, end = adulthood(last), last - _CLOSING
    if (height := haste(peak, last)) == 1:
        return step
    risen = haste(min(step, peak), last)
    rising = 4 * _SWELL * (math.cbrt(risen) - 1)
    falling = math.log(risen / haste(step, last)) * (end - peak) / (height - 1)
    return min(step, _OPENING) + rising + falling + max(0, step - end)


def age(step: int, last: int) -> float:
    """The share of the life's length, as a visitor sees it, that has passed."""
    return 1.0 if step >= last else _watched(step, last) / _watched(last, last)
