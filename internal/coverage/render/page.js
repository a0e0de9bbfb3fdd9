// @ts-check

/** @typedef {{Covered: number, Total: number, Unknown: number}} Count */
/** @typedef {{path: string, name: string, counts: Count[], gaps: number, children?: Map<string, Entry>}} Entry */

/** @type {Entry[]} */
const files = JSON.parse($("#files").textContent);
/** @type {{names: string[], sets: number[][]}} */
const tests = JSON.parse($("#tests").textContent);
const headers = $$("#tree th"), columns = headers.map((th) => String(th.textContent)), metrics = columns.slice(1, -1);

/** @type {(count: Count) => number} */
const share = (count) => (count.Total ? count.Covered / count.Total : 1);

/**
 * A percentage is never rounded up.
 * @type {(count: Count) => string}
 */
function figure(count) {
  if (!count.Total) return "-";
  const percent = (Math.floor((count.Covered * 10000) / count.Total) / 100).toFixed(2);
  return (count.Unknown ? "≥" : "") + percent.replace(".00", "") + "%";
}

/** @type {(count: Count) => Element} */
function bar(count) {
  const fill = element("div");
  fill.style.width = 100 * share(count) + "%";
  const tone = share(count) === 1 ? "covered" : share(count) < 0.5 ? "missed" : "partial";
  return element("div", { className: "bar " + tone, hidden: !count.Total }, fill);
}

/** @type {(path: string, name: string) => Entry} */
const directory = (path, name) => ({ path, name, gaps: 0, children: new Map(), counts: metrics.map(() => ({ Covered: 0, Total: 0, Unknown: 0 })) });

/**
 * treeOf gives the directories of the files, each with the sums of its own.
 * @type {(chosen: Entry[], flat: boolean) => Entry}
 */
function treeOf(chosen, flat) {
  const root = directory("", "");
  for (const file of chosen) {
    /** @type {any} */
    let dir = root;
    const names = flat ? [file.path] : file.path.split("/");
    for (const [depth, name] of names.entries()) {
      dir.gaps += file.gaps;
      file.counts.forEach((own, m) => Object.entries(own).forEach(([key, n]) => (dir.counts[m][key] += n)));
      if (!dir.children.has(name)) {
        dir.children.set(name, depth === names.length - 1 ? { ...file, name } : directory(dir.path + name + "/", name + "/"));
      }
      dir = dir.children.get(name);
    }
  }
  return root;
}

/**
 * A column's name brings the worst to the top, and a minus before it the best.
 * @type {(sort?: string) => {column: number, sign: number}}
 */
function orderOf(sort = "") {
  const column = Math.max(columns.indexOf(sort.replace(/^-/, "")), 0);
  return { column, sign: sort.startsWith("-") === column > metrics.length ? 1 : -1 };
}

/** @type {(sort: string) => (a: Entry, b: Entry) => number} */
function comparing(sort) {
  const { column, sign } = orderOf(sort);
  /** @type {(e: Entry) => number} */
  const key = (e) => (column > metrics.length ? e.gaps : share(e.counts[column - 1]));
  return (a, b) => (column && sign * (key(a) - key(b))) || Number(!a.children) - Number(!b.children) || (a.name < b.name ? -1 : 1) * (column ? 1 : sign);
}

/**
 * A large project opens with its directories folded, unless it is filtered. The view lists those
 * that the reader has turned the other way.
 * @type {(view: View, dir: Entry) => {unfolded: boolean, onclick: () => void}}
 */
function folding(view, dir) {
  const turned = view.turned?.split("|") ?? [], others = turned.filter((path) => path !== dir.path);
  const onclick = () => go({ turned: (turned.includes(dir.path) ? others : [...turned, dir.path]).join("|") }, true);
  const searching = Boolean(view.q || view.package);
  return { unfolded: searching || turned.includes(dir.path) === files.length > 100, onclick };
}

/** @type {(view: View, dir: Entry, depth: number) => Generator<Element>} */
function* rows(view, dir, depth) {
  for (let entry of [...(dir.children?.values() ?? [])].sort(comparing(view.sort))) {
    // A directory that holds only another shares a row with it.
    for (let only; entry.children?.size === 1 && (only = [...entry.children.values()][0]).children; ) {
      entry = { ...only, name: entry.name + only.name };
    }
    const { unfolded, onclick } = folding(view, entry);
    const label = element(entry.children ? "button" : "a", entry.children ? { onclick, ariaExpanded: unfolded } : { href: addressWith({ place: entry.path }) }, entry.name);
    label.dataset.place = entry.path;
    const name = element("td", {}, label);
    name.style.setProperty("--depth", depth);

    const cells = entry.counts.map((c) => element("td", {}, element("span", {}, figure(c)), element("small", {}, c.Total ? `${c.Covered}/${c.Total}` : ""), bar(c)));
    yield element("tr", {}, name, ...cells, element("td", {}, String(entry.gaps || "")));
    if (unfolded) yield* rows(view, entry, depth + 1);
  }
}

/** @type {(view: View, focus?: string) => void} */
function drawOverview(view, focus) {
  const folder = view.place.endsWith("/") ? view.place.slice(0, -1) : view.package;
  const chosen = files.filter((f) => matches(f.path, view.q) && (f.gaps || !view.gaps) && (!folder || folderOf(f.path) === folder));
  const tree = treeOf(chosen, Boolean(view.flat)), { column, sign } = orderOf(view.sort);
  $("[name=package]").value = folder ?? "";
  $("#shown").value = `${chosen.length} of ${count(files.length, "file")}`;
  $$(".card").forEach((card, m) => {
    const c = tree.counts[m];
    $("strong", card).textContent = figure(c);
    $("span", card).textContent = `${c.Covered} of ${c.Total}` + (c.Unknown ? `, ${c.Unknown} unknown` : "");
    card.lastElementChild.replaceWith(bar(c));
  });

  headers.forEach((th, i) => (th.ariaSort = i !== column ? null : sign > 0 ? "ascending" : "descending"));
  $("#tree tbody").replaceChildren(...rows({ ...view, package: folder }, tree, 0));
  $$("#tree [data-place]").find((label) => label.dataset.place === focus)?.focus({ preventScroll: true });
}

/** The path of the file that is showing. */
let listed = "";

/** @type {(index: number) => void} */
function drawListing(index) {
  const { path, counts } = files[index];
  $("nav h1").textContent = path;
  $("#figures").textContent = metrics.map((name, m) => `${name} ${figure(counts[m])}`).join(" · ");
  $("#listing").replaceChildren($$("template")[index].content.cloneNode(true));
  for (const line of $$(".line")) {
    const place = `${path}:${line.dataset.line}`, number = element("a", { href: addressWith({ place }), tabIndex: -1, ariaLabel: "line " + line.dataset.line });
    Object.assign(number.dataset, { place, line: line.dataset.line });
    line.prepend(number);
  }

  // The second gap of a line has the address path:line:2.
  for (const gap of $$(".gap")) {
    const nth = $$(".gap", gap.parentElement).indexOf(gap) + 1;
    gap.dataset.place = `${path}:${gap.parentElement.dataset.line}` + (nth > 1 ? ":" + nth : "");
  }
  scrollTo(0, 0);
}

/** @type {(place: string, number?: string) => Element | undefined} */
function pointAt(place, number) {
  for (const old of $$(".current")) old.classList.remove("current");
  const gaps = $$(".gap"), current = gaps.findIndex((gap) => gap.dataset.place === place), line = $$(".line")[Number(number) - 1];
  $("#position").textContent = current < 0 ? count(gaps.length, "gap") : `gap ${current + 1} of ${gaps.length}`;
  for (const e of [line, gaps[current]].filter(Boolean)) {
    e.classList.add("current");
    e.tabIndex = -1;
  }
  return gaps[current] ?? line ?? $("nav h1");
}

/**
 * step moves to the next gap or the one before, and round at the ends.
 * @type {(by: 1 | -1) => void}
 */
function step(by) {
  const gaps = by > 0 ? $$(".gap") : $$(".gap").reverse(), line = Number($(".line.current")?.dataset.line);
  const next = $(".gap.current") ? gaps[gaps.indexOf($(".gap.current")) + 1] : gaps.find((gap) => by * (gap.parentElement.dataset.line - line) > 0);
  if (gaps.length) go({ place: (next ?? gaps[0]).dataset.place }, true);
}

headers.forEach((th, i) => {
  th.firstChild.onclick = () => go({ sort: ((currentView().sort ?? "path") === columns[i] ? "-" : "") + columns[i] });
});
for (const folder of [...new Set(files.map((f) => folderOf(f.path)))].sort()) $("[name=package]").append(new Option(folder, folder));
$("#listing").onclick = (/** @type {{target: any}} */ { target }) => {
  if (!target.matches(".tests")) return;
  const list = $("ul", target.parentElement);
  target.ariaExpanded = !list;
  if (list) return list.remove();
  const names = tests.sets[target.dataset.tests].map((i) => tests.names[i].split(" "));
  target.parentElement.append(element("ul", {}, ...names.map(([pkg, name]) => element("li", {}, name + " ", element("small", {}, pkg)))));
};
$("#next").onclick = () => step(1);
$("#previous").onclick = () => step(-1);
addEventListener("keydown", (e) => {
  if (listed && !e.ctrlKey && !e.metaKey && !e.altKey && (e.key === "n" || e.key === "p")) step(e.key === "n" ? 1 : -1);
});

start((view) => {
  const [, path, line] = /^(.*?)(?::(\d+))?(?::\d+)?$/s.exec(view.place) ?? [];
  const index = files.findIndex((f) => f.path === path), before = listed;
  listed = index < 0 ? "" : path;
  $("#overview").hidden = index >= 0;
  $("#file").hidden = index < 0;
  if (index < 0) return void drawOverview(view, before || $("#tree :focus")?.dataset.place);
  if (listed !== before) drawListing(index);
  return pointAt(view.place, line);
});
