// files has the path, the four counts and the number of gaps of each file.
const $ = selector => document.querySelector(selector);
const metrics = [...document.querySelectorAll(".card h2")].map(h => h.textContent);
const headers = [...document.querySelectorAll("#tree th")];
const folded = new Set();
let order = { column: 0, sign: 1 };
let overviewScroll = 0;
let gaps = [], current = -1;

function element(tag, properties, ...children) {
  const e = Object.assign(document.createElement(tag), properties);
  e.append(...children);
  return e;
}

const share = count => (count.Total ? count.Covered / count.Total : 1);

// A percentage is never rounded up.
function figure(count) {
  if (!count.Total) return "-";
  const percent = (Math.floor((count.Covered * 10000) / count.Total) / 100).toFixed(2);
  return (count.Unknown ? "≥" : "") + percent.replace(".00", "") + "%";
}

function bar(count) {
  const fill = element("div");
  fill.style.width = 100 * share(count) + "%";
  const tone = share(count) === 1 ? "covered" : share(count) < 0.5 ? "missed" : "partial";
  return count.Total ? element("div", { className: "bar " + tone }, fill) : "";
}

function directory(path, name) {
  return { path, name, gaps: 0, children: new Map(), counts: metrics.map(() => ({ Covered: 0, Total: 0, Unknown: 0 })) };
}

// treeOf gives the directories of the files, each with the sums of its own.
function treeOf(chosen) {
  const root = directory("", "");
  for (const file of chosen) {
    let dir = root;
    const names = file.path.split("/");
    for (const [depth, name] of names.entries()) {
      dir.gaps += file.gaps;
      dir.counts.forEach((sum, m) => Object.keys(sum).forEach(key => (sum[key] += file.counts[m][key])));
      if (!dir.children.has(name)) {
        dir.children.set(name, depth === names.length - 1 ? { ...file, name } : directory(dir.path + name + "/", name + "/"));
      }
      dir = dir.children.get(name);
    }
  }
  return root;
}

function compare(a, b) {
  const byName = !a.children - !b.children || (a.name < b.name ? -1 : 1) * (order.column ? 1 : order.sign);
  const key = node => (order.column > metrics.length ? node.gaps : share(node.counts[order.column - 1]));
  return (order.column && order.sign * (key(a) - key(b))) || byName;
}

// A search looks into every directory.
const unfolded = dir => !folded.has(dir.path) || $("#filter").value !== "";

function label(node) {
  if (!node.children) return element("a", { href: "#" + encodeURIComponent(node.path).replaceAll("%2F", "/") }, node.name);
  const onclick = () => {
    if (!folded.delete(node.path)) folded.add(node.path);
    drawTree();
  };
  return element("button", { onclick, ariaExpanded: unfolded(node) }, node.name);
}

function* rows(dir, depth) {
  for (let node of [...dir.children.values()].sort(compare)) {
    // A directory that holds only another shares a row with it.
    for (let only; node.children?.size === 1 && (only = [...node.children.values()][0]).children; ) {
      node = { ...only, name: node.name + only.name };
    }
    const name = element("td", {}, label(node));
    name.style.paddingLeft = 14 + 18 * depth + "px";
    const cells = node.counts.map(c => element("td", {}, element("small", {}, c.Total ? `${c.Covered}/${c.Total}` : ""), figure(c), bar(c)));
    yield element("tr", {}, name, ...cells, element("td", {}, node.gaps || ""));
    if (node.children && unfolded(node)) yield* rows(node, depth + 1);
  }
}

function drawTree() {
  const chosen = files.filter(f => f.path.includes($("#filter").value.trim()) && (f.gaps || !$("#open").checked));
  headers.forEach((th, column) => (th.ariaSort = column !== order.column ? null : order.sign > 0 ? "ascending" : "descending"));
  $("#tree tbody").replaceChildren(...rows(treeOf(chosen), 0));
}

// step moves on by some gaps, and round at the ends.
function step(by) {
  $(".current")?.classList.remove("current");
  if (by && gaps.length) {
    current = (Math.max(current, by < 0 ? 0 : -1) + by + gaps.length) % gaps.length;
    const line = gaps[current].parentElement;
    line.classList.add("current");
    line.scrollIntoView();
  }
  $("#position").textContent = current < 0 ? `${gaps.length} ${gaps.length === 1 ? "gap" : "gaps"}` : `gap ${current + 1} of ${gaps.length}`;
}

// route shows the file that the address names, or else the overview.
function route() {
  const index = files.findIndex(f => "#" + encodeURIComponent(f.path) === location.hash.replaceAll("/", "%2F"));
  if (!$("#overview").hidden) overviewScroll = scrollY;
  $("#overview").hidden = index >= 0;
  $("#file").hidden = index < 0;
  $("#listing").replaceChildren(index < 0 ? "" : document.querySelectorAll("template")[index].content.cloneNode(true));
  [gaps, current] = [[...document.querySelectorAll(".gap")], -1];
  step(0);
  if (index >= 0) {
    $("nav h1").textContent = files[index].path;
    $("#figures").textContent = metrics.map((name, m) => `${name} ${figure(files[index].counts[m])}`).join(" · ");
  }
  scrollTo(0, index < 0 ? overviewScroll : 0);
}

headers.forEach((th, column) => {
  // The first click brings the worst to the top.
  th.firstChild.onclick = () => {
    order = { column, sign: column === order.column ? -order.sign : column > metrics.length ? -1 : 1 };
    drawTree();
  };
});
$("#filter").oninput = $("#open").onchange = drawTree;
$("#listing").onclick = ({ target }) => {
  if (!target.matches(".tests")) return;
  const list = target.parentElement.querySelector("ul");
  target.ariaExpanded = !list;
  if (list) return list.remove();
  const rows = tests.sets[target.dataset.tests].map(i => tests.names[i].split(" "));
  target.parentElement.append(element("ul", {}, ...rows.map(([pkg, name]) => element("li", {}, name + " ", element("small", {}, pkg)))));
};
$("#next").onclick = () => step(1);
$("#previous").onclick = () => step(-1);
onkeydown = e => {
  if (!e.ctrlKey && !e.metaKey && !e.altKey && gaps.length && (e.key === "n" || e.key === "p")) step(e.key === "n" ? 1 : -1);
};
onhashchange = route;

const whole = treeOf(files);
document.querySelectorAll(".card").forEach((card, m) => card.append(bar(whole.counts[m])));
// A large project opens with its directories folded.
if (files.length > 100) {
  for (const { path } of files) for (const slash of path.matchAll("/")) folded.add(path.slice(0, slash.index + 1));
}
drawTree();
route();
