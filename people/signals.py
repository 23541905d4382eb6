"""How apps above this one hear about people. Each is sent inside the change's transaction."""

from django.dispatch import Signal

# With `user_id`. They were signed out, or lost a role or a class, so their open sockets must be checked again.
access_changed = Signal()
# With `guest` and `student`. Move the guest's work to the student; the guest is deleted afterwards.
merging = Signal()
# With `student`, who now has the guest's rows.
merged = Signal()
