"use strict";
const $ = (id) => document.getElementById(id);
const buttons = [...$("rules").children];
const packages = [...document.querySelectorAll("main > section")].map((section, i) => ({
  section,
  tile: $("map").children[i],
  findings: [...section.querySelectorAll("details")].map((node) => ({
    node,
    text: node.firstElementChild.textContent.toLowerCase(),
  })),
}));
const findings = packages.flatMap((p) => p.findings);
let rule = "";

function filter() {
  const words = $("search").value.toLowerCase().split(/\s+/);
  for (const { node, text } of findings) {
    node.hidden = (rule !== "" && node.dataset.rule !== rule) || !words.every((word) => text.includes(word));
  }
  for (const p of packages) {
    p.section.hidden = p.findings.every((f) => f.node.hidden);
    p.tile.classList.toggle("off", p.section.hidden);
  }
  for (const button of buttons) {
    button.setAttribute("aria-pressed", button.dataset.rule === rule);
  }
  $("shown").value = `${findings.filter((f) => !f.node.hidden).length} of ${findings.length} shown`;
}

for (const button of buttons) {
  button.onclick = () => {
    rule = rule === button.dataset.rule ? "" : button.dataset.rule;
    filter();
  };
}
$("search").oninput = filter;
$("expand").onclick = () => findings.forEach((f) => (f.node.open ||= !f.node.hidden));
$("collapse").onclick = () => findings.forEach((f) => (f.node.open = false));
$("tools").hidden = false;
filter();
