from django.db import models


class Marker(models.Model):
    """A fact about the site that every machine must agree on, such as that its samples have been loaded."""

    name = models.CharField(max_length=40, unique=True)
    value = models.CharField(max_length=64, blank=True)
