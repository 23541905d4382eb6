"""A list of text blocks: what a step says, or a bucket's reply."""

from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from activities import rendering
from activities.editor.form.fields import Field
from activities.editor.form.sheet import Sheet
from activities.format import editing
from activities.format.definitions import Block
from activities.format.tree import Path


def form(sheet: Sheet, name: str, label: str, owner: Path, blocks: list[Block]) -> dict[str, Any]:
    path, count = (*owner, "content_blocks"), len(blocks)
    rows: list[dict[str, Any]] = []
    for index, block in enumerate(blocks):
        what, where = _("block %d") % (index + 1), (*path, index)
        shown = Field("text", f"{label} {index + 1}" if index else label, "markdown")
        buttons = []
        if count > 1:
            buttons = sheet.arrows(name, what, index, count, partial(editing.reorder, sheet.source, where))
            buttons.append(sheet.remover(f"{name}.{index}", what, where, count, f"{name}.{max(index - 1, 0)}"))
        text = sheet.field(f"{name}.{index}", block, where, shown)
        rows.append({"text": text, "buttons": buttons, "unshown": ["show_if"] if block.show_if else []})
    if not blocks:
        # There is always somewhere to type.
        rows = [{"text": sheet.add(f"{name}.0", label, "markdown", partial(sheet.append, path, 0), path=path)}]
    elif count == 1 and not blocks[0].show_if:
        only, write = rows[0]["text"], rows[0]["text"].write
        only.write = lambda typed: write(typed) if typed else editing.remove(sheet.source, path)
    return {
        "name": name,
        "label": label,
        "rows": rows,
        "add": count
        and sheet.button(f"{name}.add", _("Add a block"), sheet.append, path, count, "", focus=f"{name}.{count}"),
        "preview": partial(rendering.render, "\n\n".join(block.text for block in blocks)),
    }
