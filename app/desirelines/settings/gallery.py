"""The sections that only `desirelines gallery` heeds."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from desirelines.errors import UserError
from desirelines.settings.declare import Section, setting
from desirelines.settings.network import TARGETS_FORM, Targets

_TIME = r"\s*(\d\d?)(?:[:.](\d\d))?\s*(am|pm)?\s*"
_DAY = timedelta(days=1)


def periods(text: str) -> list[tuple[timedelta, timedelta]]:
    """From the day's midnight. One that ends before it begins runs into the next day."""
    found = []
    for part in [] if text.strip().lower() in ("", "closed") else text.lower().split(","):
        if not (match := re.fullmatch(f"{_TIME}(?:-|–|to){_TIME}", part)):
            raise ValueError("not a period")
        start, end = _time(*match.groups()[:3]), _time(*match.groups()[3:])
        # "10-6" is a working day to a person, and "10:00-06:00" or "20-2" a night.
        if end <= start <= _DAY / 2 and not (match[6] or match[4].startswith("0")):
            raise UserError(
                f"{part.strip()!r} could end by day or by night. Write it like 10:00-18:00."
            )
        found.append((start, end if end > start else end + _DAY))
    return found


def _time(hour: str, minute: str | None, half: str | None) -> timedelta:
    hours, minutes = int(hour), int(minute or 0)
    if minutes > 59 or (hours, minutes) > (24, 0) or (half and not 1 <= hours <= 12):
        raise ValueError("not a time")
    return timedelta(hours=hours % 12 + 12 * (half == "pm") if half else hours, minutes=minutes)


def _checked(text: str) -> str:
    periods(text)
    return text


Day = Annotated[str, AfterValidator(_checked)]


def _day() -> Any:
    form = '"closed", or periods such as "10:00-13:00, 14:00-18:00"'
    return setting("00:00-24:00", "When it is open.", form=form, live=False)


class Hours(Section):
    """The gallery's opening hours, in local time. Outside them it is dark, silent and idle."""

    owner = "venue"
    monday: Day = _day()
    tuesday: Day = _day()
    wednesday: Day = _day()
    thursday: Day = _day()
    friday: Day = _day()
    saturday: Day = _day()
    sunday: Day = _day()

    def open_since(self, now: datetime) -> datetime | None:
        """When the period that `now` lies in began, or None if it is closed."""
        return next((start for start, end in self._on(now, (0, -1)) if start <= now < end), None)

    def opens_next(self, now: datetime) -> datetime | None:
        """None if it never does."""
        return min((start for start, _ in self._on(now, range(8)) if start > now), default=None)

    def _on(self, now: datetime, days_on: Iterable[int]) -> Iterator[tuple[datetime, datetime]]:
        days = [text for _, text in self]
        today = now.replace(hour=0, minute=0, second=0, microsecond=0)
        for midnight in (today + each * _DAY for each in days_on):
            for start, end in periods(days[midnight.weekday()]):
                yield midnight + start, midnight + end


def _font_file(name: str, info: ValidationInfo) -> str:
    if not name:
        return name
    from PIL import ImageFont

    path = ((info.context or {}).get("folder", Path()) / Path(name).expanduser()).absolute()
    try:
        ImageFont.truetype(path)
    except OSError:
        raise UserError(f"{path} is not a font file that can be read.") from None
    return str(path)


def _short(text: str) -> str:
    if len(text) > 2000:
        raise ValueError("too long")
    return text


Words = Annotated[str, AfterValidator(_short)]


class Gallery(Section):
    """Playing unattended."""

    owner = "venue"
    unlock: Annotated[str, AfterValidator(str.lower)] = setting(
        "unlock", "Typing this unlocks the keys for five minutes.", form="a word", live=False
    )
    ghost: float = setting(
        90.0, "After this long without a visitor, a ghost hand shows the gestures. 0 is never.",
        0, 86_400, unit="s", live=False,
    )  # fmt: skip
    hints: tuple[Words, Words, Words, Words] = setting(
        [
            "sweep, to teach it",
            "hold still, for a wall",
            "tap, for a treat",
            "tap twice, for a shock",
        ],
        "What the ghost hand says, in the venue's language.",
        form="four short texts",
        live=False,
    )
    text: Words = setting(
        "",
        "A wall text, shown for a while at each birth. Its first line is the title.",
        form="up to 2,000 characters",
        live=False,
    )
    text_seconds: float = setting(
        20.0, "How long the wall text stays.", 1, 86_400, unit="s", live=False
    )
    font: Annotated[str, AfterValidator(_font_file)] = setting(
        "",
        "For the wall text and hints, if they are not in Latin, Greek or Cyrillic letters.",
        form="the path of a font file",
        live=False,
    )
    most_particles: int = setting(
        2_000_000, "The most that it will use, however fast the machine.", 100, 10**12, live=False
    )
    memory: int = setting(
        0, "It is restarted above this much memory. 0 is twice what it began with, plus 500.",
        0, 10**7, unit="MB", live=False,
    )  # fmt: skip
    heartbeat: Targets = setting(
        [], "Who hears /heartbeat once a second while frames come.", form=TARGETS_FORM, live=False
    )
