// @ts-check

/** @typedef {{x: number, y: number, w: number, h: number}} Rect */
/** @typedef {{dir: string, label: string, rule: string, findings: number}} Tile */

/** @type {(numbers: number[]) => number} */
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/**
 * squarify divides a rectangle in proportion to weights, into tiles as near to squares as a
 * greedy pass can make them.
 * @type {(weights: number[], free: Rect) => Rect[]}
 */
function squarify(weights, { x, y, w, h }) {
  const areas = weights.map((weight) => (weight * w * h) / sum(weights));
  const rects = [];
  while (areas.length) {
    // A strip lies along the shorter side, and grows while that improves it.
    const side = Math.min(w, h);
    /** @type {(n: number) => number} */
    const worst = (n) => {
      const depth = sum(areas.slice(0, n)) / side;
      return Math.max(...areas.slice(0, n).flatMap((area) => [area / depth ** 2, depth ** 2 / area]));
    };
    let n = 1;
    while (n < areas.length && worst(n + 1) <= worst(n)) n++;

    const strip = areas.splice(0, n), depth = sum(strip) / side, upright = w >= h;
    let along = 0;
    for (const area of strip) {
      rects.push(upright ? { x, y: y + along, w: depth, h: area / depth } : { x: x + along, y, w: area / depth, h: depth });
      along += area / depth;
    }
    if (upright) [x, w] = [x + depth, w - depth];
    else [y, h] = [y + depth, h - depth];
  }
  return rects;
}

/**
 * layOut keeps as many of the largest tiles as have room for their labels. One more stands for
 * the rest. It gets a fifth of the map at most, and no tile gets less than a label needs.
 * @type {(tiles: Tile[], area: Rect) => [Tile, Rect][]}
 */
function layOut(tiles, area) {
  for (let n = Math.min(tiles.length, 40); ; n--) {
    const shown = tiles.slice(0, n), weights = shown.map((tile) => tile.findings);
    const least = (sum(weights) * 8000) / (area.w * area.h);
    if (n < tiles.length) {
      const findings = sum(tiles.slice(n).map((tile) => tile.findings));
      shown.push({ dir: "", label: `${tiles.length - n} more`, rule: "", findings });
      weights.push(Math.min(findings, sum(weights) / 4));
    }
    const rects = squarify(weights.map((weight) => Math.max(weight, least)), area);
    // Only a long label may break, into lines of 15 pixels above a count.
    const fits = rects.every(({ w, h }, i) => {
      const letters = shown[i].label.length, room = Math.floor((w - 16) / 7.3);
      return room >= Math.min(letters, 14) && h >= 26 + 15 * Math.ceil(letters / room);
    });
    if (fits || n <= 1) return shown.map((tile, i) => [tile, rects[i]]);
  }
}

/** @type {(tiles: Tile[]) => void} */
function drawMap(tiles) {
  const map = $("#map"), focused = map.contains(document.activeElement);
  const area = { x: 0, y: 0, w: map.clientWidth, h: map.clientHeight };
  map.replaceChildren(...layOut(tiles, area).map(([tile, { x, y, w, h }]) => {
    const chosen = tile.dir === currentView().package;
    const onclick = () => (tile.dir ? go({ package: chosen ? "" : tile.dir, place: "" }) : $("[name=package]").focus());
    const title = `${tile.dir || tile.label}: ${count(tile.findings, "finding")}`;
    const button = element("button", { onclick, title, ariaPressed: chosen }, element("span", {}, tile.label), element("b", {}, String(tile.findings)));
    button.dataset.rule = tile.rule;
    button.style.cssText = `left:${x}px;top:${y}px;width:${w}px;height:${h}px`;
    return button;
  }));
  if (focused) map.firstChild?.focus();
}
