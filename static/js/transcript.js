// A room's messages in order, each shown once, however often and in whatever order they arrive.

/** A message's words without its buttons, or the source that is kept beside its mathematics. */
export function spokenForm(element) {
  const copy = element.cloneNode(true);
  for (const silent of copy.querySelectorAll("button, select, annotation, [hidden], .tests details:not([open]) > :not(summary)")) silent.remove();
  for (const picture of copy.querySelectorAll("img")) picture.replaceWith(picture.alt);
  return copy.textContent.replace(/\s+/g, " ").trim();
}

export class Transcript {
  #pending = new Set();
  #shown = new Map();
  #ahead = new Set();
  #last;

  constructor(list, after, onShown) {
    this.list = list;
    this.#last = after;
    this.onShown = onShown;
  }

  /** Every message up to this number is here and will not change. */
  get settled() {
    return Math.min(this.#last, ...[...this.#pending].map((seq) => seq - 1));
  }

  get hasGap() {
    return this.#ahead.size > 0;
  }

  get isWaiting() {
    return this.#pending.size > 0;
  }

  put({ seq, pending, html, amendment }) {
    const known = seq <= this.#last || this.#ahead.has(seq);
    const old = this.#shown.get(seq);
    if (known && !(amendment > old?.amendment || (this.#pending.has(seq) && amendment === old.amendment))) return;
    if (!known) this.#ahead.add(seq);
    while (this.#ahead.delete(this.#last + 1)) this.#last++;
    if (pending) this.#pending.add(seq);
    else this.#pending.delete(seq);

    if (old?.html === html) {
      old.amendment = amendment;
      return;
    }
    const element = document.createRange().createContextualFragment(html).firstElementChild;
    // Taking away the focused element would send a keyboard back to the top of the page.
    if (old?.element?.contains(document.activeElement)) this.list.closest("[tabindex]").focus({ preventScroll: true });
    old?.element?.remove();
    this.#shown.set(seq, { element, html, amendment });
    if (!element) return;
    element.dataset.seq = seq;
    let next = null;
    for (let at = this.list.lastElementChild; at && Number(at.dataset.seq) > seq; at = at.previousElementSibling) next = at;
    this.list.insertBefore(element, next);
    this.onShown(element, !pending && (!known || amendment === old.amendment));
  }

  /** The element of a message that is still to be marked or written. */
  awaited(seq) {
    return this.#pending.has(seq) ? this.#shown.get(seq).element : null;
  }

  stream({ seq, text }) {
    const message = this.awaited(seq);
    message?.querySelector(".queued")?.remove();
    const place = message?.querySelector(".streaming");
    if (place) place.textContent = text;
  }
}
