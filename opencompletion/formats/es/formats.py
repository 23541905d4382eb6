"""Spanish allows a decimal point as well as a comma, and SVG, HTML attributes and activities allow only the point."""

DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = "\xa0"
