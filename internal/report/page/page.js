// @ts-check

const sections = $$("main > section[data-dir]");
const findings = $$("main details").map((node, order) => {
  const [, file, line] = /^(.*?)(?::(\d+))?$/.exec($("summary a", node).dataset.place) ?? [];
  return {
    node, order, file, line: Number(line), section: node.parentElement,
    rule: String(node.dataset.rule), score: Number(node.dataset.score), text: String(node.firstElementChild.textContent),
  };
});
/** @typedef {typeof findings[number]} Finding */

/** @type {Record<string, (a: Finding, b: Finding) => number>} */
const orders = {
  score: (a, b) => b.score - a.score || a.order - b.order,
  file: (a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1),
};

/**
 * ranked groups findings, the largest group first.
 * @type {<K>(list: Finding[], key: (f: Finding) => K) => [K, Finding[]][]}
 */
const ranked = (list, key) => [...Map.groupBy(list, key)].sort((a, b) => b[1].length - a[1].length);

/**
 * arrange moves nodes only if it must, since that takes the focus from them.
 * @type {(parent: Element, nodes: Element[]) => void}
 */
function arrange(parent, nodes) {
  if (nodes.every((node, i) => node.parentElement === parent && (i === 0 || nodes[i - 1].nextElementSibling === node))) return;
  for (const node of nodes) parent.append(node);
}

/** @type {(list: Finding[], chosen?: string) => void} */
function drawRules(list, chosen) {
  const rules = new Map(ranked(list, (f) => f.rule)), most = Math.max(1, ...[...rules.values()].map((own) => own.length));
  /** @type {(button: HTMLElement) => number} */
  const size = (button) => rules.get(button.dataset.rule ?? "")?.length ?? 0;
  const focused = document.activeElement;
  const buttons = $$("#rules button").sort((a, b) => size(b) - size(a) || (a.dataset.rule < b.dataset.rule ? -1 : 1));
  for (const button of buttons) {
    button.ariaPressed = button.dataset.rule === chosen;
    button.hidden = !size(button) && button.dataset.rule !== chosen;
    $("b", button).textContent = size(button);
    $("i", button).style.width = (100 * size(button)) / most + "%";
  }
  arrange($("#rules"), buttons);
  if (focused instanceof HTMLElement && buttons.includes(focused)) focused.focus();
}

/** @type {(shown: Finding[], sort: string) => void} */
function drawFindings(shown, sort) {
  const visible = new Set(shown), packages = ranked(shown, (f) => f.section);
  for (const f of findings) f.node.hidden = !visible.has(f);
  for (const section of sections) section.hidden = true;
  $("#shown").value = `${shown.length} of ${findings.length} shown`;

  $("#sorted").hidden = !Object.hasOwn(orders, sort);
  if (!$("#sorted").hidden) return arrange($("#sorted"), findings.toSorted(orders[sort]).map((f) => f.node));
  for (const [section, own] of ranked(findings, (f) => f.section)) arrange(section, own.map((f) => f.node));
  for (const [section, own] of packages) {
    section.hidden = false;
    $("small", section).textContent = count(own.length, "finding");
  }
  arrange($("main"), packages.map(([section]) => section));
}

/**
 * A place is a finding, a line or a file, or a package with a slash at its end.
 * @type {(shown: Finding[], place: string) => Element | undefined}
 */
function pointAt(shown, place) {
  for (const old of $$(".target")) old.classList.remove("target");
  const meant = shown.filter((f) => place && [f.node.id, f.file, `${f.file}:${f.line}`].includes(place));
  for (const { node } of meant) {
    node.open = true;
    node.classList.add("target");
  }
  return meant[0]?.node ?? shown.find((f) => f.section.dataset.dir + "/" === place)?.node.parentElement;
}

/**
 * shortest gives the end of a package's path that tells it from all others.
 * @type {(section: HTMLElement) => string}
 */
function shortest(section) {
  const dir = section.dataset.dir ?? "", names = dir.split("/");
  for (let n = 1; n < names.length; n++) {
    const end = "/" + names.slice(-n).join("/");
    if (!sections.some((other) => other !== section && ("/" + other.dataset.dir).endsWith(end))) return end.slice(1);
  }
  return $("h2 a", section).textContent;
}
const labels = new Map(sections.map((section) => [section, shortest(section)]));

for (const button of $$("#rules button")) {
  button.onclick = () => go({ rule: button.ariaPressed === "true" ? "" : button.dataset.rule, place: "" });
}
for (const { dataset } of sections.toSorted((a, b) => (a.dataset.dir < b.dataset.dir ? -1 : 1))) {
  $("[name=package]").append(new Option(dataset.dir, dataset.dir));
}
$("#expand").onclick = () => findings.forEach((f) => (f.node.open ||= !f.node.hidden));
$("#collapse").onclick = () => findings.forEach((f) => (f.node.open = false));
$("main").onclick = (/** @type {{target: any}} */ { target }) => {
  if (!target.matches(".fold button")) return;
  const folded = target.closest("tbody").nextElementSibling;
  folded.hidden = !folded.hidden;
  target.ariaExpanded = !folded.hidden;
};
for (const part of $$(".toolbar, .overview")) part.hidden = false;

start((view) => {
  const ofAnyRule = findings.filter((f) => (!view.package || f.section.dataset.dir === view.package) && matches(f.text, view.q));
  const shown = ofAnyRule.filter((f) => !view.rule || f.rule === view.rule);
  drawRules(ofAnyRule, view.rule);
  drawFindings(shown, view.sort);
  drawMap(ranked(shown, (f) => f.section).map(([section, own]) => (
    { dir: section.dataset.dir, label: labels.get(section) ?? "", rule: ranked(own, (f) => f.rule)[0][0], findings: own.length })));
  return pointAt(shown, view.place);
});
