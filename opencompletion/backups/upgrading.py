"""The backup that comes before a migration."""

from opencompletion.backups import making, notice, schema

LABEL = "before-upgrade"
KEPT = 3


def back_up() -> None:
    if not schema.applied() or not schema.holds_rows():
        return
    notice("Backing up before the database is changed…")
    folder, stage = making.own_folder(), f"{LABEL}-{len(schema.applied())}"
    path = making.back_up(making.new_path(folder, stage))
    notice(f"The backup is {path}")
    # One for each stage, or a migration that fails at every restart would push out the backup from before it.
    for earlier in set(folder.glob(f"{stage}-*.zip")) - {path}:
        earlier.unlink()
    others = sorted(set(folder.glob(f"{LABEL}-*.zip")) - {path}, key=lambda each: -each.stat().st_mtime)
    for earlier in others[KEPT - 1 :]:
        earlier.unlink()
