from django import template

from rooms.access import belongs, may_make_rooms
from rooms.talking.members import responsible_for

register = template.Library()
register.filter(belongs)
register.filter(may_make_rooms)
register.filter(responsible_for)
