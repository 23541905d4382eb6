// A room's messages in order, each shown once, however often and in whatever order they arrive.

export class Transcript {
  #pending = new Set();
  #shown = new Map();
  #ahead = new Set();
  #last;

  constructor(list, after, onFinished) {
    this.list = list;
    this.#last = after;
    this.onFinished = onFinished;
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

  put({ seq, pending, html }) {
    const known = seq <= this.#last || this.#ahead.has(seq);
    if (known && !this.#pending.has(seq)) return;
    if (!known) this.#ahead.add(seq);
    while (this.#ahead.delete(this.#last + 1)) this.#last++;
    if (pending) this.#pending.add(seq);
    else this.#pending.delete(seq);

    const old = this.#shown.get(seq);
    if (old?.html === html) return;
    const element = document.createRange().createContextualFragment(html).firstElementChild;
    old?.element?.remove();
    this.#shown.set(seq, { element, html });
    if (!element) return;
    element.dataset.seq = seq;
    let next = null;
    for (let at = this.list.lastElementChild; at && Number(at.dataset.seq) > seq; at = at.previousElementSibling) next = at;
    this.list.insertBefore(element, next);
    if (!pending) this.onFinished(element);
  }

  stream({ seq, text }) {
    const place = this.#pending.has(seq) && this.#shown.get(seq).element?.querySelector(".streaming");
    if (place) place.textContent = text;
  }
}
