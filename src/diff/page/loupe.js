// The magnifier. It follows the mouse, or is pinned to a pixel by a tap or by going to a change.
/* global meaningOf */
/* exported Loupe */

/** @typedef {{viewer: Viewer, x: number, y: number}} Spot A pixel of a viewer's images. */

/**
 * The pixels about one, and its values as the file has them.
 * @param {string} role @param {Pixels} pixels @param {Spot} spot @returns {HTMLElement}
 */
function magnified(role, pixels, {x, y}) {
  const reach = 5, side = 2 * reach + 1, scale = 12;
  const figure = document.createElement("figure");
  const [canvas, caption, output] =
      ["canvas", "figcaption", "output"].map(tag => figure.appendChild(document.createElement(tag)));
  canvas.width = canvas.height = side * scale;
  const pen = canvas.getContext("2d");
  for (let j = 0; j < side; ++j) {
    for (let i = 0; i < side; ++i) {
      const [r, g, b, a] = pixels.at(x - reach + i, y - reach + j)?.map(v => v / pixels.full) ??
                           [0.5, 0.5, 0.5, 1];
      pen.fillStyle = `rgba(${255 * r}, ${255 * g}, ${255 * b}, ${a})`;
      pen.fillRect(i * scale, j * scale, scale, scale);
    }
  }
  for (const [color, gap] of [["white", 0.5], ["black", 1.5]]) {
    pen.strokeStyle = color;
    pen.strokeRect(reach * scale - gap, reach * scale - gap, scale + 2 * gap, scale + 2 * gap);
  }
  const value = pixels.at(x, y);
  figure.className = role;
  caption.textContent = pixels.full > 255 ? `${role}, 16-bit` : role;
  if (!value) output.textContent = "outside";
  else output.textContent = role === "difference" ? meaningOf(value) : value.join(" ");
  return figure;
}

class Loupe {
  /** @param {function(Element): ?Viewer} viewerOf */
  constructor(viewerOf) {
    this.element = document.getElementById("loupe");
    this.viewerOf = viewerOf;
    /** @type {?{clientX: number, clientY: number}} */
    this.mouse = null;
    /** @type {?Spot} */
    this.pinned = null;
    this.turn = 0;

    const follow = mouse => {
      this.mouse = mouse;
      this.pin(null);
    };
    document.addEventListener("pointermove", event => {
      if (event.pointerType !== "touch") follow(event);
    });
    document.documentElement.addEventListener("pointerleave", event => {
      if (event.pointerType !== "touch") follow(null);
    });
    let down;
    document.addEventListener("pointerdown", event => { down = event; });
    document.addEventListener("pointerup", event => {
      if (event.pointerType !== "touch") return;
      const isTap = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < 10;
      this.mouse = null;
      this.pin(isTap ? this.spotAt(event) : null);
    });
    document.addEventListener("scroll", () => this.refresh(), {capture: true, passive: true});
  }

  /** @param {{clientX: number, clientY: number}} point @returns {?Spot} */
  spotAt({clientX, clientY}) {
    const stage = document.elementsFromPoint(clientX, clientY).find(each => each.matches(".stage"));
    if (!stage) return null;
    const viewer = this.viewerOf(stage);
    const {left, top} = stage.getBoundingClientRect();
    const pixel = (offset, size) => Math.max(0, Math.min(Math.floor(offset / viewer.scale), size - 1));
    return {viewer, x: pixel(clientX - left, viewer.width), y: pixel(clientY - top, viewer.height)};
  }

  /** @param {?Spot} spot */
  pin(spot) {
    this.pinned?.viewer.showPin(null);
    this.pinned = spot;
    spot?.viewer.showPin(spot);
    this.refresh();
  }

  async refresh() {
    const turn = ++this.turn;
    const spot = this.pinned ?? (this.mouse && this.spotAt(this.mouse));
    const clientY = this.pinned ? spot.viewer.screenYOf(spot) : this.mouse?.clientY;
    if (!spot || clientY === undefined) {
      this.element.hidden = true;
      return;
    }
    const {viewer} = spot;
    const pixels = await Promise.all(viewer.roles.map(role => viewer.pixels(role)));
    if (turn !== this.turn) return;
    this.element.firstChild.textContent = `x ${spot.x}, y ${spot.y}`;
    this.element.lastChild.replaceChildren(
        ...viewer.roles.map((role, i) => magnified(role, pixels[i], spot)));
    this.element.hidden = false;
    this.element.classList.toggle("above", clientY > innerHeight - this.element.offsetHeight - 48);
  }
}
