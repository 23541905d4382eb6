"""A spreadsheet cell's value as the text that its format shows."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

# Excel shows these in each reader's own style, so the file does not say what was seen.
_LOCAL_DATES = ("mm-dd-yy", "m/d/yy h:mm", "General")
_DATE_PART = re.compile(r'"[^"]*"|\\.|am/pm|y+|m+|d+|h+|s+|.', re.IGNORECASE)
_NUMBER = re.compile(r'((?:"[^"]*"|\\.|[^0#])*)([#0,]*[#0])(?:\.(0*)(#*))?(E\+0+)?(.*)', re.DOTALL)


def shown(value: object, number_format: str | None) -> str:
    pattern = re.sub(r"\[\$([^]-]*)[^]]*\]", r'"\1"', (number_format or "General")[:255])
    pattern = re.sub(r"\[[^]]*\]|[_*].", "", pattern).partition(";")[0]
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, pattern)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if "s" in pattern else "")
    if isinstance(value, time):
        return _moment(datetime.combine(date(1900, 1, 1), value), pattern)
    if isinstance(value, date):
        return _moment(value if isinstance(value, datetime) else datetime.combine(value, time()), pattern)
    return str(value)


def _number(value: float, pattern: str) -> str:
    # Spreadsheets show 15 digits, which hides the error in 0.1 + 0.2.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    sign = "-" if number < 0 else ""
    if number.is_finite() and (fraction := re.search(r"\?/(\?+|[1-9]\d*)", pattern)):
        largest = int(fraction[1].replace("?", "9"))
        exact = Fraction(abs(number))
        near = exact.limit_denominator(largest) if "?" in fraction[1] else Fraction(round(exact * largest), largest)
        whole, part = divmod(near, 1) if " " in pattern else (0, near)
        return sign + (" ".join(str(piece) for piece in (whole, part) if piece) or "0")
    found = _NUMBER.fullmatch(pattern)
    if not found or not number.is_finite():
        return f"{number:f}"
    before, units, fixed, optional, exponent, after = found.groups("")
    if exponent:
        return f"{value:.{len(fixed)}E}"
    with localcontext(rounding=ROUND_HALF_UP):
        size = abs(number) * (100 if "%" in re.sub(r'"[^"]*"|\\.', "", after) else 1)
        digits, _, decimals = f"{size:{',' if ',' in units else ''}.{len(fixed + optional)}f}".partition(".")
    if re.search("[0#]", re.sub(r'"[^"]*"', "", after)):  # Digits in groups, as in a telephone number.
        return f"{number:f}"
    decimals = decimals.rstrip("0").ljust(len(fixed), "0")
    return sign + _literal(before) + digits.zfill(units.count("0")) + (decimals and f".{decimals}") + _literal(after)


def _moment(moment: datetime, pattern: str) -> str:
    if pattern in _LOCAL_DATES:
        return moment.isoformat(" ", "minutes").removesuffix(" 00:00")
    hour = (moment.hour % 12 or 12) if "am/pm" in pattern.lower() else moment.hour
    numbers = {"d": moment.day, "m": moment.month, "h": hour, "s": moment.second}
    names = {"yy": "%y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "am/pm": "%p"}
    text, previous = "", ""
    for part in _DATE_PART.finditer(pattern):
        code = part[0].lower()
        if code in names:
            text += moment.strftime(names[code])
        elif code[0] in numbers:
            is_minute = code[0] == "m" and (previous == "h" or pattern[part.end() :].lower().startswith(":s"))
            text += str(moment.minute if is_minute else numbers[code[0]]).zfill(len(code))
            previous = code[0]
        else:
            text += _literal(part[0])
    return text


def _literal(text: str) -> str:
    return re.sub(r'"([^"]*)"|\\(.)', r"\1\2", text)


def defused(text: str) -> str:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
