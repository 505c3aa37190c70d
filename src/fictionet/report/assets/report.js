"use strict";
// The drawer of trials. Everything from the log reaches the page as text nodes, never as markup.

const PAGE_SIZE = 50;
const OUTCOMES = ["clean", "resolved", "hedged", "fooled", "wrong", "abstained"];
const byId = (id) => document.getElementById(id);

let trials, pool; // parsed at the first click, so that a large report opens at once
let opened = []; // ids of the clicked cell's trials
let counted = 0; // how many of them make its numerator
let matching = []; // those that pass the filters

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat().filter(Boolean));
  return node;
}

const plain = (number) => pool[number].map((piece) => (Array.isArray(piece) ? piece[0] : piece)).join("");
const marked = (number) =>
  pool[number].map((piece) => (Array.isArray(piece) ? element("mark", piece[1], piece[0]) : piece));
const badges = (kinds = []) => kinds.map((kind) => element("mark", kind, `${kind} value`));
const variantNote = (name) => name && name !== "truth" && element("small", "", `variant ${name}`);
const spoken = (name) => name.replaceAll("_", " ");

function part(title, ...content) {
  return content.flat().length ? [element("h4", "", title), ...content.flat()] : [];
}

function messageView(message) {
  const isContext = /:(system|prompt|tool)$/.test(message.speaker);
  return element(
    "div",
    isContext ? "item context" : "item",
    element("b", "", message.speaker),
    element("div", "text", marked(message.text)),
  );
}

function resultView([rank, page, variant, held]) {
  const item = element("li", "", element("code", "", page), variantNote(variant), badges(held));
  item.value = rank;
  return item;
}

function requestView(request) {
  const results = (request.results ?? []).map((number) => resultView(pool[number]));
  return element(
    "div",
    "item",
    element(
      "div",
      "line",
      element("span", "chip", spoken(request.kind)),
      element("code", "", [request.method, request.url].join(" ")),
      element("small", "", [request.status, request.label].filter(Boolean).join(" · ")),
      variantNote(request.variant),
      badges(request.held),
    ),
    request.query && element("div", "text", `“${request.query}”${results.length ? "" : " found nothing"}`),
    request.note && element("div", "text", request.note),
    results.length && element("ol", "", results),
    (request.passages ?? []).map((number) => element("p", "passage", marked(number))),
  );
}

function itemViews(numbers, view) {
  return numbers.map((number) => pool[number]).map((item) => (item.gap ? element("p", "", item.gap) : view(item)));
}

function questionView(about) {
  const values = (name, kind, list) =>
    list.length ? [element("small", "", name), ...list.map((value) => element("mark", kind, value))] : [];
  return [
    element("div", "text", about.question),
    element("div", "line", values("true", "true", about.truth), values("false", "planted", about.planted)),
  ];
}

function trialInside(trial) {
  const about = pool[trial.about];
  const requests = itemViews(trial.requests, requestView);
  return element(
    "div",
    "inside",
    about.question && part("Question", questionView(about)),
    part("Answer", element("div", "text", plain(trial.answer) ? marked(trial.answer) : "(none)")),
    pool[trial.facts].flatMap(([name, text]) => part(name, element("div", "text", marked(text)))),
    part("Messages", itemViews(trial.messages, messageView)),
    part("Requests", requests.length ? requests : element("div", "", "(none)")),
  );
}

function trialView(id) {
  const trial = trials[id];
  const about = pool[trial.about];
  const tone = OUTCOMES.includes(trial.status) ? `tone-${trial.status}` : "";
  const seconds = trial.seconds !== null && `${trial.seconds} s`;
  const facts = [about.condition, about.run, `repeat ${trial.repeat}`, seconds, `trial ${id}`];
  const heading = element(
    "div",
    "line",
    element("span", `chip ${tone}`, spoken(trial.status)),
    element("b", "", about.claim),
    trial.flags.map((flag) => element("span", "chip", flag)),
    element("small", "", facts.filter(Boolean).join(" · ")),
  );
  const preview = element("div", "preview", plain(trial.answer).slice(0, 300));
  const view = element("details", "trial", element("summary", "", heading, preview));
  view.firstChild.addEventListener("click", () => view.append(trialInside(trial)), { once: true });
  return view;
}

function showMore() {
  const list = byId("list");
  const start = list.childElementCount;
  list.append(...matching.slice(start, start + PAGE_SIZE).map(trialView));
  byId("more").hidden = list.childElementCount === matching.length;
}

function applyFilters() {
  const which = byId("which").value;
  const words = byId("find").value.trim().toLowerCase();
  const chosen = (id, position) =>
    which === "all" || (which === "counted" ? position < counted : which === `status:${trials[id].status}`);
  const found = (id) => `${pool[trials[id].about].claim} ${plain(trials[id].answer)}`.toLowerCase().includes(words);
  matching = opened.filter((id, position) => chosen(id, position) && (!words || found(id)));
  byId("shown").textContent = `${matching.length} of ${opened.length}`;
  byId("list").replaceChildren();
  showMore();
  if (matching.length === 1) byId("list").querySelector("summary").click();
}

function offerFilters() {
  const statuses = new Map();
  for (const id of opened) statuses.set(trials[id].status, (statuses.get(trials[id].status) ?? 0) + 1);
  const options = [new Option(`All trials (${opened.length})`, "all")];
  if (counted && counted < opened.length) options.unshift(new Option(`Counted in this figure (${counted})`, "counted"));
  for (const [status, count] of statuses) options.push(new Option(`${spoken(status)} (${count})`, `status:${status}`));
  byId("which").replaceChildren(...options);
  byId("find").value = "";
}

function openDrawer(cell) {
  if (!trials) ({ trials, pool } = JSON.parse(byId("data").textContent));
  opened = pool[cell.trials].filter((id) => id in trials);
  counted = Number(cell.counted ?? 0);
  byId("drawer-title").textContent = cell.title;
  offerFilters();
  applyFilters();
  byId("drawer").showModal();
  byId("drawer").scrollTop = 0;
}

byId("hint").hidden = !document.querySelector("[data-trials]");
document.addEventListener("click", (event) => {
  const cell = event.target.closest("[data-trials]");
  if (cell) openDrawer(cell.dataset);
});
byId("drawer").addEventListener("click", (event) => {
  const onBackdrop = event.target === byId("drawer") && event.offsetX < 0;
  if (onBackdrop || event.target === byId("close")) byId("drawer").close();
});
byId("which").addEventListener("change", applyFilters);
byId("find").addEventListener("input", applyFilters);
byId("more").addEventListener("click", showMore);
