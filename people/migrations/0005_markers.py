from django.conf import settings
from django.db import migrations, models


def note_loaded_samples(apps, schema_editor):
    """Files in the data directory used to say so. A machine that is new to the site has none to go by."""
    alias = schema_editor.connection.alias
    users = apps.get_model("people", "User").objects.using(alias)
    markers = apps.get_model("people", "Marker").objects.using(alias)
    if not users.exists():  # Nobody can have deleted a sample.
        return
    served_here = (settings.DATA_DIR / "samples-loaded").exists()
    served_elsewhere = not served_here and users.filter(role="administrator").exists()
    if served_here or served_elsewhere:
        markers.create(name="sample activities")
    if served_elsewhere or (settings.DATA_DIR / "sample-courses-loaded").exists():
        markers.create(name="sample courses")


class Migration(migrations.Migration):
    dependencies = [("people", "0004_retention")]

    operations = [
        migrations.CreateModel(
            name="Marker",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=40, unique=True)),
                ("value", models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.RunPython(note_loaded_samples, migrations.RunPython.noop),
    ]
