"""How apps above this one hear about activities. Each is sent inside the change's transaction."""

from django.dispatch import Signal

# With `activity`, which has a new published version.
activity_published = Signal()
