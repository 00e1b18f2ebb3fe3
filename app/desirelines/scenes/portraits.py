"""What the portraits of all scenes share."""

_TINTS = ((0.52, 0.5), (0.08, 0.2), (1.0, 0.97), (0.26, 0.39), (0.9, 0.8), (0.04, 0.0))


def tint(number: int) -> tuple[float, float]:
    """A portrait's stretch of the palette, from still to fast.

    It goes by the life's number, so that no two in a strip share one, even if they walked alike.
    """
    return _TINTS[number % len(_TINTS)]


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
