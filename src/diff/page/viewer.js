// The images of one finding. All its panes show one place at one scale.
/* global findChanges, pngSize, readPng */
/* exported Viewer */

const ZOOMS = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64];

/** @param {string} id @returns {HTMLElement} */
function fromTemplate(id) {
  return document.getElementById(id).content.firstElementChild.cloneNode(true);
}

/**
 * @param {string} className @param {Object<string, number>} variables For the style sheet.
 * @param {...Node} children @returns {HTMLElement}
 */
function box(className, variables, ...children) {
  const element = document.createElement("div");
  element.className = className;
  setVariables(element, variables);
  element.append(...children);
  return element;
}

/** @param {HTMLElement} element @param {Object<string, number|string>} variables */
function setVariables(element, variables) {
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(`--${name}`, value);
}

class Viewer {
  /** @param {HTMLElement} element @param {Loupe} loupe */
  constructor(element, loupe) {
    this.element = element;
    this.loupe = loupe;
    /** @type {Map<string, HTMLImageElement>} */
    this.images = new Map([...element.querySelectorAll("img")].map(image => [image.alt, image]));
    this.roles = [...this.images.keys()];
    /** @type {Map<string, Promise<Pixels>>} */
    this.decoded = new Map();
    this.zoom = 0;  // 0 to fit.
    this.scale = 1;
    this.split = 0.5;
    this.scroll = {left: 0, top: 0};
    this.changeIndex = -1;
    this.buildPanes();
    this.buildTools();
    for (const pane of element.querySelectorAll(".pane")) this.listenTo(pane);
    this.refit();
  }

  buildPanes() {
    this.width = this.height = 0;
    const layers = new Map();
    for (const [role, image] of this.images) {
      const size = pngSize(image);
      this.width = Math.max(this.width, size.width);
      this.height = Math.max(this.height, size.height);
      const figure = image.parentNode;
      if (role !== "difference") figure.firstChild.append(` ${size.width}×${size.height}`);
      layers.set(role, box(`layer ${role}`, size, image));
      figure.append(box("frame", {}, box("pane", {}, box("stage", {}, layers.get(role)))));
    }
    setVariables(this.element, {width: this.width, height: this.height, scale: 0});
    if (!layers.has("golden") || !layers.has("actual")) return;
    this.overlay = this.element.appendChild(fromTemplate("overlay"));
    this.overlay.querySelector(".stage")
        .append(layers.get("golden").cloneNode(true), layers.get("actual").cloneNode(true));
    this.handle = this.overlay.querySelector(".handle");
    this.listenTo(this.handle);
    this.handle.onkeydown = event => {
      const step = {ArrowLeft: -0.02, ArrowRight: 0.02}[event.key];
      if (step) this.setSplit(this.split + step);
    };
  }

  buildTools() {
    const tools = fromTemplate("tools");
    this.element.before(tools);
    tools.querySelector(".views").hidden = !this.overlay;
    this.viewButtons = [...tools.querySelectorAll(".views button")];
    for (const button of this.viewButtons) button.onclick = () => this.setView(button.value);
    this.zoomMenu = tools.querySelector("select");
    this.zoomMenu.append(new Option("fit", 0), ...ZOOMS.map(zoom => new Option(`${zoom}×`, zoom)));
    this.zoomMenu.onchange = () => this.setZoom(Number(this.zoomMenu.value));
    this.stepper = tools.querySelector(".stepper");
    this.stepper.querySelector("[name=previous]").onclick = () => this.stepChange(-1);
    this.stepper.querySelector("[name=next]").onclick = () => this.stepChange(1);
    this.marksBox = this.stepper.querySelector("input");
    this.marksBox.onchange = () => this.element.classList.toggle("unmarked", !this.marksBox.checked);
  }

  /** A drag moves the slider if there is one, and otherwise the images. @param {HTMLElement} target */
  listenTo(target) {
    let last = null;
    const drag = event => {
      if (this.element.dataset.view === "slider") {
        const pane = this.pane;
        this.setSplit((event.clientX - pane.getBoundingClientRect().left) / pane.clientWidth);
      } else if (event.pointerType === "mouse") {
        target.scrollBy(last.clientX - event.clientX, last.clientY - event.clientY);
      }
      last = event;
    };
    target.onpointerdown = event => {
      const isOnScrollBar = event.target.matches(".pane");
      if (event.button !== 0 || isOnScrollBar) return;
      target.setPointerCapture(event.pointerId);
      last = event;
      if (event.pointerType === "mouse") drag(event);
    };
    target.onpointermove = event => last && drag(event);
    target.onlostpointercapture = () => { last = null; };
    target.ondblclick = event => this.stepZoom(1, this.loupe.spotAt(event));
    target.onscroll = () => {
      const {scrollLeft: left, scrollTop: top} = target;
      const isEcho = left === this.scroll.left && top === this.scroll.top;
      if (!isEcho && this.panes.includes(target)) this.followPane(target);
    };
  }

  /** @returns {HTMLElement[]} Those of the present view. */
  get panes() {
    const selector = this.element.dataset.view === "side" ? ":not(.overlay)" : ".overlay";
    return [...this.element.querySelectorAll(`figure${selector} .pane`)];
  }

  /** @returns {HTMLElement} */
  get pane() {
    return this.panes[0];
  }

  /** @param {string} role @returns {Promise<Pixels>} */
  pixels(role) {
    if (!this.decoded.has(role)) this.decoded.set(role, readPng(this.images.get(role)));
    return this.decoded.get(role);
  }

  /** @returns {number} The scale that shows everything; of a long strip, its whole breadth. */
  get fit() {
    const scales = [this.room.width / this.width, this.room.height / this.height];
    const [whole, breadth] = [Math.min(...scales), Math.min(Math.max(...scales), 1)];
    if (whole >= 1) return Math.min(Math.floor(whole), 32);
    const isStrip = Math.max(this.width, this.height) > 6 * Math.min(this.width, this.height);
    return isStrip ? breadth : whole;
  }

  /** Sets the scale for the room that there is now. @returns {Viewer} */
  refit() {
    const pane = this.pane;
    this.room = {width: Math.floor(pane.closest("figure").getBoundingClientRect().width),
                 height: Math.floor(parseFloat(getComputedStyle(pane).maxHeight))};
    this.scale = this.zoom || this.fit;
    setVariables(this.element, {scale: this.scale});
    this.element.classList.toggle("enlarged", this.scale >= 1);
    this.element.classList.toggle("wide", this.scale * this.width > this.room.width + 1);
    this.followPane(pane);
    return this;
  }

  /** @returns {{x: number, y: number}} The place in the images that is in the middle of a pane. */
  get centre() {
    const pane = this.pane;
    return {x: (pane.scrollLeft + pane.clientWidth / 2) / this.scale,
            y: (pane.scrollTop + pane.clientHeight / 2) / this.scale};
  }

  /** @param {{x: number, y: number}} centre */
  show(centre) {
    this.refit();
    const pane = this.pane;
    pane.scrollTo(centre.x * this.scale - pane.clientWidth / 2,
                  centre.y * this.scale - pane.clientHeight / 2);
    this.followPane(pane);
    this.loupe.refresh();
  }

  /** @param {HTMLElement} leader */
  followPane(leader) {
    this.scroll = {left: leader.scrollLeft, top: leader.scrollTop};
    for (const pane of this.panes) {
      if (pane !== leader) pane.scrollTo(this.scroll);
    }
    if (this.element.dataset.view === "slider") this.setSplit(this.split);
  }

  /** @param {number} split The share of the pane that shows the golden. */
  setSplit(split) {
    this.split = Math.max(0, Math.min(split, 1));
    const across = this.split * this.pane.clientWidth;
    this.handle.style.left = `${across}px`;
    this.handle.setAttribute("aria-valuenow", Math.round(100 * this.split));
    setVariables(this.overlay, {split: `${this.scroll.left + across}px`});
  }

  /** @param {string} view */
  setView(view) {
    if (!this.overlay) return;
    const centre = this.centre;
    this.element.dataset.view = view;
    for (const button of this.viewButtons) button.setAttribute("aria-pressed", button.value === view);
    this.show(centre);
  }

  /**
   * From the whole picture, zooming goes to a change.
   * @param {number} zoom @param {?{x: number, y: number}} [centre]
   */
  setZoom(zoom, centre) {
    const change = this.zoom === 0 && this.changes?.[Math.max(this.changeIndex, 0)];
    const target = centre ?? (change ? this.focusOf(change, zoom) : this.centre);
    this.zoom = this.zoomMenu.value = zoom;
    this.show(target);
  }

  /** @param {number} step 1 or -1 @param {?{x: number, y: number}} [centre] */
  stepZoom(step, centre) {
    const zoom = step > 0 ? ZOOMS.find(each => each > this.scale) ?? this.zoom
                          : ZOOMS.filter(each => each < this.scale && each > this.fit).pop() ?? 0;
    this.setZoom(zoom, centre);
  }

  /**
   * The middle of a change, or a pixel of it if a pane cannot hold it all.
   * @param {Change} change @param {number} scale @returns {{x: number, y: number}}
   */
  focusOf({left, top, right, bottom, first}, scale) {
    const fits = (right - left) * scale <= this.room.width && (bottom - top) * scale <= this.room.height;
    return fits ? {x: (left + right) / 2, y: (top + bottom) / 2} : first;
  }

  /** Does its work once. @returns {Promise<void>} */
  markChanges() {
    this.marked = this.marked ?? (async () => {
      this.changes = this.images.has("difference") ? findChanges(await this.pixels("difference")) : [];
      if (this.changes.length === 0) return;
      for (const stage of this.element.querySelectorAll(".stage")) {
        stage.append(box("marks", {}, ...this.changes.map(({left, top, right, bottom}) =>
          box("mark", {x: left, y: top, width: right - left, height: bottom - top}))));
      }
      const count = this.changes.length;
      this.stepper.querySelector("output").textContent = `${count} ${count > 1 ? "places" : "place"}`;
      this.stepper.hidden = false;
      if (this.zoom === 0) this.show(this.focusOf(this.changes[0], this.scale));
    })();
    return this.marked;
  }

  /** @param {number} step 1 or -1 */
  async stepChange(step) {
    await this.markChanges();
    const count = this.changes.length;
    if (count === 0) return;
    this.changeIndex = (Math.max(this.changeIndex, step > 0 ? -1 : 0) + step + count) % count;
    const change = this.changes[this.changeIndex];
    for (const marks of this.element.querySelectorAll(".marks")) {
      [...marks.children].forEach((mark, i) => mark.classList.toggle("current", i === this.changeIndex));
    }
    this.stepper.querySelector("output").textContent =
        `${this.changeIndex + 1} of ${count}: ${change.count} px at ${change.left},${change.top}`;
    const most = 0.8 * Math.min(this.room.width / (change.right - change.left),
                                this.room.height / (change.bottom - change.top));
    const zoom = ZOOMS.filter(each => each > this.fit && each <= Math.min(most, 16)).pop() ?? 0;
    this.setZoom(zoom, this.focusOf(change, zoom || this.fit));
    this.element.scrollIntoView({block: "nearest"});
    this.loupe.pin({viewer: this, ...change.first});
  }

  /** Outlines one pixel in every pane, or none. @param {?{x: number, y: number}} pixel */
  showPin(pixel) {
    for (const pin of this.element.querySelectorAll(".pin")) pin.remove();
    if (!pixel) return;
    for (const stage of this.element.querySelectorAll(".stage")) {
      stage.append(box("pin", {x: pixel.x, y: pixel.y, width: 1, height: 1}));
    }
  }

  /** @param {{x: number, y: number}} pixel @returns {number|undefined} Undefined if it is out of sight. */
  screenYOf({x, y}) {
    return this.panes.map(pane => {
      const [across, down] = [(x + 0.5) * this.scale - pane.scrollLeft, (y + 0.5) * this.scale - pane.scrollTop];
      const isInPane = across >= 0 && across <= pane.clientWidth && down >= 0 && down <= pane.clientHeight;
      return isInPane ? pane.getBoundingClientRect().top + down : -1;
    }).find(clientY => clientY >= 0 && clientY <= innerHeight);
  }
}
