"use strict";
// Sorting, filtering, zooming and searching. A page can be read without any of this.

const all = (root, selector) => Array.from(root.querySelectorAll(selector));
const count = (number) => number.toLocaleString("en");

function setUpListing(section) {
  const PAGE = 500; // rows to show at first
  const [body, input, output] = ["tbody", "input", "output"].map((name) => section.querySelector(name));
  const more = Object.assign(document.createElement("button"), { type: "button", textContent: "Show all" });
  const rows = Array.from(body.rows, (row) => ({
    row,
    text: Array.from(row.cells, (cell) => cell.textContent).join("\n").toLowerCase(),
  }));
  let most = PAGE;

  function show() {
    const wanted = input.value.trim().toLowerCase();
    const found = rows.filter(({ text }) => text.includes(wanted));
    const shown = found.slice(0, most);
    body.replaceChildren(...shown.map(({ row }) => row));
    output.value = shown.length < rows.length ? `${count(shown.length)} of ${count(rows.length)}` : "";
    more.hidden = shown.length === found.length;
  }

  function sortBy(heading) {
    const isNumber = heading.classList.contains("number");
    const ascends = heading.ariaSort ? heading.ariaSort === "descending" : !isNumber;
    const compare = isNumber ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
    for (const each of rows) {
      const cell = each.row.cells[heading.cellIndex];
      each.key = cell ? (cell.dataset.value ?? cell.textContent.trim()) : ""; // the row of a failed job is shorter
    }
    // Empty cells come last, either way.
    rows.sort((a, b) => (a.key === "") - (b.key === "") || compare(a.key, b.key) * (ascends ? 1 : -1));
    for (const each of heading.parentNode.cells) each.ariaSort = null;
    heading.ariaSort = ascends ? "ascending" : "descending";
    show();
  }

  function showAll() {
    most = Infinity;
    show();
  }

  for (const heading of all(section, "th")) heading.addEventListener("click", () => sortBy(heading));
  input.addEventListener("input", show);
  more.addEventListener("click", showAll);
  addEventListener("beforeprint", showAll);
  output.after(more);
  show();
  body.classList.add("managed");
}

function setUpGraph(section) {
  const [view, extent, canvas, panel, input, output] = [".view", ".extent", ".canvas", "aside", "input", "output"].map(
    (name) => section.querySelector(name),
  );
  const layers = all(section, ".layer").map((layer) => ({
    layer,
    name: layer.querySelector("b").textContent.toLowerCase(),
    text: `${layer.querySelector("i").textContent}\n${layer.dataset.about}`.toLowerCase(),
  }));
  let zoom = 1, found = [], at = 0, dragged = 0;

  const place = (box) => ({ box, x: parseFloat(box.style.left), y: parseFloat(box.style.top) });
  const waiting = new Set(all(canvas, ".box[hidden]").map(place));

  function reveal() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = view;
    for (const each of waiting) {
      if (Math.abs(each.x * zoom - scrollLeft) > 3 * clientWidth) continue;
      if (Math.abs(each.y * zoom - scrollTop) > 2 * clientHeight) continue;
      each.box.hidden = false;
      waiting.delete(each);
    }
  }

  // The point of the view at (x, y) stays where it is.
  function zoomTo(wanted, x = view.clientWidth / 2, y = view.clientHeight / 2) {
    const margin = Math.max(view.clientWidth - extent.offsetWidth, 0) / 2;
    const left = (view.scrollLeft + x - margin) / zoom, top = (view.scrollTop + y) / zoom;
    zoom = Math.min(Math.max(wanted, 0.05), 3);
    extent.style.width = `${canvas.offsetWidth * zoom}px`;
    extent.style.height = `${canvas.offsetHeight * zoom}px`;
    canvas.style.transform = `scale(${zoom})`;
    view.scrollTo(left * zoom - x, top * zoom - y);
    reveal();
  }

  function centre(box) {
    box.hidden = false;
    const left = (box.offsetLeft + box.offsetWidth / 2) * zoom, top = (box.offsetTop + box.offsetHeight / 2) * zoom;
    view.scrollTo(left - view.clientWidth / 2, top - view.clientHeight / 2);
  }

  function choose(layer) {
    for (const each of all(canvas, ".chosen")) each.classList.remove("chosen");
    panel.hidden = !layer;
    if (!layer) return;
    for (const each of [layer, ...all(canvas, `path.${layer.parentNode.id}`)]) each.classList.add("chosen");
    const [name, type] = ["b", "i"].map((tag) => layer.querySelector(tag).textContent);
    panel.querySelector("h3").textContent = `${name} (${type})`;
    panel.querySelector("pre").textContent = layer.dataset.about;
  }

  function goTo(layer) {
    choose(layer);
    if (!layer) return;
    if (zoom < 0.7) zoomTo(1);
    centre(layer.parentNode);
  }

  function showFound() {
    output.value = found.length ? `${count(at + 1)} of ${count(found.length)}` : input.value.trim() && "No match";
    if (found.length > 1) output.value += ", Enter for the next";
    goTo(found[at]);
  }

  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    const rank = ({ name }) => (name === wanted ? 0 : name.includes(wanted) ? 1 : 2);
    const matches = wanted ? layers.filter((each) => rank(each) < 2 || each.text.includes(wanted)) : [];
    for (const layer of found) layer.classList.remove("found");
    found = matches.sort((a, b) => rank(a) - rank(b)).map(({ layer }) => layer);
    for (const layer of found) layer.classList.add("found");
    at = 0;
    showFound();
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !found.length) return;
    at = (at + (event.shiftKey ? found.length - 1 : 1)) % found.length;
    showFound();
  });

  const fit = () => Math.min(view.clientWidth / canvas.offsetWidth, view.clientHeight / canvas.offsetHeight, 1);
  for (const button of all(section, "[data-zoom]")) {
    button.addEventListener("click", () => zoomTo(zoom * button.dataset.zoom || fit()));
  }
  view.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const corner = view.getBoundingClientRect();
    zoomTo(zoom * Math.exp(-event.deltaY / 400), event.clientX - corner.x, event.clientY - corner.y);
  }, { passive: false });
  view.addEventListener("scroll", reveal);
  view.addEventListener("pointerdown", () => (dragged = 0));
  view.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || event.buttons !== 1) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    view.scrollBy(-event.movementX, -event.movementY);
  });
  view.addEventListener("click", (event) => {
    if (dragged < 5) choose(event.target.closest(".layer") ?? event.target.closest(".box")?.firstElementChild);
  });
  panel.querySelector("button").addEventListener("click", () => choose(null));
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#layer-']");
    if (!link) return;
    event.preventDefault();
    section.scrollIntoView();
    goTo(document.getElementById(link.hash.slice(1)));
  });

  // At first it is as wide as the view, if the text can then still be read.
  zoomTo(Math.min(Math.max(view.clientWidth / canvas.offsetWidth, 0.9), 1));
  centre((section.querySelector(".layer.faulty, .layer.unsupported") ?? layers[0].layer).parentNode);
}

all(document, ".listing").forEach(setUpListing);
all(document, "#graph").forEach(setUpGraph);
