// Zoom, highlighting and keys for a graph that the server drew. It knows nothing of drafts.

const ZOOM_STEP = 1.25;
const [SMALLEST, LARGEST] = [0.02, 3];

export function flowPicture(root) {
  const canvas = root.querySelector(".flow-canvas");
  const nodes = () => [...canvas.querySelectorAll(".flow-node")];
  const find = (key) => nodes().find((node) => node.dataset.key === key);
  const headings = () => [...canvas.querySelectorAll(".flow-heading")];
  const sections = root.querySelector("select");
  let scale = 1;
  let fitting = "width";

  function zoom(how) {
    const svg = canvas.querySelector("svg");
    if (!svg || !canvas.clientWidth) return;
    const { width, height } = svg.viewBox.baseVal;
    const across = Math.min(1, canvas.clientWidth / width);
    const fits = { width: across, all: Math.min(across, canvas.clientHeight / height) };
    const wanted = { ...fits, in: scale * ZOOM_STEP, out: scale / ZOOM_STEP }[how] ?? scale;
    const growth = Math.max(SMALLEST, Math.min(LARGEST, wanted)) / scale;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = canvas;
    scale *= growth;
    fitting = how in fits ? how : null;
    svg.setAttribute("width", Math.floor(width * scale));
    svg.setAttribute("height", Math.floor(height * scale));
    const centred = (scrolled, size) => scrolled && (scrolled + size / 2) * growth - size / 2;
    canvas.scrollTo(centred(scrollLeft, clientWidth), centred(scrollTop, clientHeight));
    root.querySelector("output").value = `${Math.round(scale * 100)}%`;
  }

  function light(node) {
    const key = node?.dataset.key;
    const linked = new Set();
    for (const edge of canvas.querySelectorAll(".flow-edge")) {
      const { from, to } = edge.dataset;
      edge.classList.toggle("inward", to === key);
      if (edge.classList.toggle("lit", from === key || to === key)) linked.add(from).add(to);
    }
    for (const other of nodes()) other.classList.toggle("lit", linked.has(other.dataset.key));
  }

  // The picture is one stop for the Tab key.
  function makeStop(node) {
    for (const other of nodes()) other.tabIndex = other === node ? 0 : -1;
  }

  function goTo(node) {
    node?.focus({ preventScroll: true });
    node?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** The nearest card in the row below (1) or above (-1). */
  function inNextRow(node, direction) {
    const place = (card) => card.transform.baseVal[0].matrix;
    const here = place(node);
    const distance = (card) => Math.abs(place(card).f - here.f) * 1e4 + Math.abs(place(card).e - here.e);
    const beyond = nodes().filter((card) => Math.sign(place(card).f - here.f) === direction);
    return beyond.sort((one, other) => distance(one) - distance(other))[0];
  }

  canvas.addEventListener("keydown", (event) => {
    const node = event.target.closest(".flow-node");
    if (!node || event.ctrlKey || event.metaKey || event.altKey) return;
    const all = nodes();
    const action = {
      ArrowRight: () => goTo(all[all.indexOf(node) + 1]),
      ArrowLeft: () => goTo(all[all.indexOf(node) - 1]),
      ArrowDown: () => goTo(inNextRow(node, 1)),
      ArrowUp: () => goTo(inNextRow(node, -1)),
      Home: () => goTo(all[0]),
      End: () => goTo(all.at(-1)),
      "+": () => zoom("in"),
      "=": () => zoom("in"),
      "-": () => zoom("out"),
      0: () => zoom("width"),
    }[event.key];
    if (action) event.preventDefault();
    action?.();
  });

  const focused = () => canvas.querySelector(".flow-node:focus");
  canvas.addEventListener("pointerover", (event) => light(event.target.closest(".flow-node") ?? focused()));
  canvas.addEventListener("pointerleave", () => light(focused()));
  canvas.addEventListener("focusout", () => light(null));
  canvas.addEventListener("focusin", () => {
    light(focused());
    if (focused()) makeStop(focused());
  });

  root.addEventListener("click", (event) => {
    const { zoom: how, find: mark, to } = event.target.closest("[data-zoom], [data-find], .flow-chip")?.dataset ?? {};
    if (how) zoom(how);
    if (to) {
      event.preventDefault();
      goTo(find(to));
    }
    if (mark) {
      const marked = nodes().filter((node) => node.classList.contains(`flow-${mark}`));
      goTo(marked[(marked.findIndex((node) => node.tabIndex === 0) + 1) % marked.length]);
    }
  });
  sections.addEventListener("change", () => {
    const heading = headings()[sections.selectedIndex - 1];
    canvas.scrollTop = heading ? (heading.y.baseVal[0].value - 30) * scale : 0;
  });
  new ResizeObserver(() => zoom(fitting)).observe(canvas);

  return {
    show(svg, marks) {
      const { scrollLeft, scrollTop } = canvas;
      const key = focused()?.dataset.key;
      canvas.innerHTML = svg;
      zoom(fitting);
      canvas.scrollTo(scrollLeft, scrollTop);
      sections.length = 1;
      sections.append(...headings().map((heading) => new Option(heading.textContent)));
      makeStop(nodes()[0]);
      goTo(find(key));
      for (const button of root.querySelectorAll("[data-find]")) {
        button.hidden = !marks[button.dataset.find];
        button.querySelector("span")?.replaceChildren(marks[button.dataset.find]);
      }
    },
    mark(key) {
      const node = find(key);
      for (const other of nodes()) other.ariaCurrent = other === node ? "true" : null;
      if (node) makeStop(node);
      node?.scrollIntoView({ block: "nearest", inline: "nearest" });
    },
  };
}
