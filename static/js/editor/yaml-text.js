// Ace, set up for a strict content policy, giving back every line end as it was.

/** Loads Ace into `holder`. `onTyping` gets the whole text after each change that the teacher makes. */
export async function openText(holder, onTyping) {
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: holder.dataset.ace, onload, onerror }));
  });
  ace.config.set("useStrictCSP", true);
  ace.config.set("basePath", holder.dataset.ace.replace(/[^/]*$/, ""));
  const editor = ace.edit(holder, {
    useWorker: false,
    mode: "ace/mode/yaml",
    theme: { cssClass: "ace-studio" },
    tabSize: 2,
    wrap: true,
    showPrintMargin: false,
    showFoldWidgets: false,
    enableKeyboardAccessibility: true,
    textInputAriaLabel: holder.dataset.label,
  });
  editor.renderer.setScrollMargin(8, 8);
  editor.commands.removeCommands(["showSettingsMenu", "openCommandPalette", "gotoline"]);

  // Ace keeps one kind of line end, and a file may have several.
  let ends = [];
  let showing = false;
  let pending = false;
  const text = () => editor.session.doc.getAllLines().map((line, row) => line + (ends[row] ?? "")).join("");
  editor.on("change", ({ action, start, end }) => {
    if (showing) return;
    const rows = end.row - start.row;
    const added = action === "insert" ? Array(rows).fill(ends[start.row] ?? ends[0] ?? "\n") : [];
    ends = [...ends.slice(0, start.row), ...added, ...ends.slice(start.row + rows - added.length)];
    // Replacing every match of a search makes thousands of changes at once.
    if (!pending) queueMicrotask(report);
    pending = true;
  });
  function report() {
    pending = false;
    onTyping(text());
  }

  function show(source) {
    if (source === text()) return;
    const cursor = editor.getCursorPosition();
    showing = true;
    editor.session.setValue(source);
    showing = false;
    ends = source.match(/\r\n?|\n/g) ?? [];
    editor.selection.moveToPosition(cursor);
  }
  return { editor, show };
}
