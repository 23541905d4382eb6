"""How apps above this one hear about courses. Each is sent inside the change's transaction."""

from django.dispatch import Signal

# With `course`. Its skills, activities or items have been derived anew.
course_changed = Signal()
