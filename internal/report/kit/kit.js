// @ts-check
"use strict";

/**
 * A view is all that a page shows, as its address has it: #place?key=value&key=value.
 * @typedef {Record<string, string>} View
 */

/** @type {(selector: string, root?: ParentNode) => any} */
const $ = (selector, root = document) => root.querySelector(selector);
/** @type {(selector: string, root?: ParentNode) => any[]} */
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/** @type {(tag: string, properties?: object, ...children: (Node | string)[]) => any} */
function element(tag, properties, ...children) {
  const e = Object.assign(document.createElement(tag), properties);
  e.append(...children);
  return e;
}

/** @type {(n: number, noun: string) => string} */
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** @type {(text: string, search?: string) => boolean} */
const matches = (text, search = "") => search.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().includes(word));

/** @type {(path: string) => string} */
const folderOf = (path) => path.slice(0, Math.max(path.lastIndexOf("/"), 0)) || ".";

/** @type {() => View} */
function currentView() {
  const [place, query] = location.hash.slice(1).split("?");
  return Object.fromEntries(new URLSearchParams(`${query ?? ""}&place=${place.replaceAll("+", "%2B")}`));
}

/** @type {(changes: View) => string} */
function addressWith(changes) {
  const { place, ...filters } = { ...currentView(), ...changes };
  const query = String(new URLSearchParams(Object.entries(filters).filter(([, value]) => value)));
  return ("#" + encodeURIComponent(place) + (query && "?" + query)).replaceAll("%2F", "/").replaceAll("%3A", ":");
}

/**
 * The page's own part. render shows a view, and gives the element that its place names.
 * @type {(view: View) => Element | undefined}
 */
let render;

/** @type {(reveal: boolean) => void} */
function show(reveal) {
  const view = currentView();
  for (const control of $$(".toolbar [name]")) {
    if (control.type === "checkbox") control.checked = Boolean(view[control.name]);
    else if (control.value !== (view[control.name] ?? "")) control.value = view[control.name] ?? "";
  }
  const target = render(view);
  measureBar();
  if (reveal && target instanceof HTMLElement) {
    target.scrollIntoView({ block: target.offsetHeight > innerHeight / 3 ? "start" : "center" });
    (target.querySelector("summary") ?? target).focus({ preventScroll: true });
  }
}

/**
 * go changes the view. A small step, such as a letter typed, is no stop for Back.
 * @type {(changes: View, small?: boolean) => void}
 */
function go(changes, small = false) {
  history.replaceState({ scrollY }, "");
  history[small ? "replaceState" : "pushState"](null, "", addressWith(changes));
  show(Boolean(changes.place));
}

function measureBar() {
  const bar = $$(".toolbar").find((e) => e.offsetHeight);
  document.documentElement.style.setProperty("--bar", (bar?.offsetHeight ?? 0) + "px");
}

function restore() {
  show(!history.state);
  if (history.state) scrollTo(0, history.state.scrollY);
}

/** @type {(own: typeof render) => void} */
function start(own) {
  render = own;
  for (const control of $$(".toolbar [name]")) {
    control.oninput = () => {
      const value = control.type === "checkbox" ? (control.checked ? "1" : "") : control.value;
      go({ [control.name]: value, place: "" }, control.type === "search" && Boolean(currentView()[control.name]));
    };
  }

  addEventListener("click", (e) => {
    const link = /** @type {Element} */ (e.target).closest("a[data-place]");
    if (!(link instanceof HTMLElement) || e.ctrlKey || e.metaKey || e.shiftKey) return;
    e.preventDefault();
    go({ place: link.dataset.place ?? "" });
  });
  addEventListener("keydown", (e) => {
    if (e.key !== "/" || e.target instanceof HTMLInputElement || !$("[type=search]").offsetHeight) return;
    e.preventDefault();
    $("[type=search]").focus();
  });
  // A browser brings focus into view by the window's edge, and knows nothing of the bar.
  addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target.matches(":focus-visible:not(.toolbar *)")) target.scrollIntoView({ block: "nearest" });
  });
  addEventListener("resize", () => show(false));
  addEventListener("popstate", restore);
  addEventListener("load", restore); // after the browser's own jump to an id, which takes the focus

  history.scrollRestoration = "manual";
  restore();
}
