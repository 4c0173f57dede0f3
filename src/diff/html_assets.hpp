#pragma once

#include <string_view>

// The fixed parts of the HTML report. Where scripts are blocked, it still shows the images.
namespace pinhole {

inline constexpr std::string_view kReportStyle = R"css(
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif; }
body { margin: 1.5rem; }
h1 { font-size: 1.4rem; }
h2 { font-size: 1.05rem; margin: 0; }
h2, p, li { overflow-wrap: anywhere; }
p { margin: .4rem 0; }
small, figcaption { opacity: .75; }
section, details { border-top: 1px solid #8886; padding: 1rem 0; }
.badge { border-radius: 4px; padding: .1rem .45rem; color: white; background: #c62828; }
.badge.error { background: #6a1b9a; }
.badge.missing { background: #a85400; }
.badge.updated { background: #1565c0; }
nav { display: flex; flex-wrap: wrap; align-items: center; gap: .4rem; margin: .6rem 0; }
button, select { font: inherit; padding: .15rem .7rem; }
[aria-pressed=true] { font-weight: bold; box-shadow: 0 0 0 2px #1565c0; }
[hidden] { display: none !important; }
.viewer { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: .6rem; }
figure { margin: 0; }
.pane { overflow: auto; max-height: 80vh; }
img, canvas { background: repeating-conic-gradient(#ccc 0 25%, white 0 50%) 0 0 / 16px 16px; }
img { display: block; max-width: calc(100% - 2px); border: 1px solid #888; cursor: crosshair; }
.zoomed img { max-width: none; image-rendering: pixelated; }
.stacked { grid-template-columns: minmax(0, max-content); }
.stacked figure { grid-area: 1 / 1; }
.stacked .actual figcaption { text-align: right; }
.stacked .difference { display: none; }
[data-view=slider] .actual .pane { clip-path: inset(0 0 0 var(--split, 50%)); }
[data-view=slider] .actual { position: relative; }
[data-view=slider] .actual::after { content: ""; position: absolute; inset: 0 auto 0 var(--split, 50%);
  border-left: 1px solid #1565c0; pointer-events: none; }
[data-view=blink] figure { animation: blink 1s step-end infinite; }
[data-view=blink] .actual { animation-direction: reverse; }
@keyframes blink { 50%, to { opacity: 0; } }
#loupe { position: fixed; right: 1rem; padding: .6rem; border: 1px solid #888; border-radius: 6px;
  background: Canvas; font: 12px ui-monospace, monospace; pointer-events: none; }
#loupe div { display: flex; gap: .6rem; }
)css";

inline constexpr std::string_view kReportViewer = R"html(
<template id="controls"><nav>
<button value="side" aria-pressed="true">Side by side</button>
<button value="slider">Slider</button>
<button value="blink">Blink</button>
<label>Zoom <select><option value="0">fit<option value="1">1×<option value="2">2×
<option value="4">4×<option value="8">8×<option value="16">16×</select></label>
<input type="range" aria-label="Split between golden and actual" step="any" hidden>
<small>Point at an image to see its pixels.</small>
</nav></template>
<aside id="loupe" hidden><p></p><div></div></aside>
<script>
"use strict";
const loupe = document.getElementById("loupe");

// The 15×15 pixels about (x, y), and the value of the middle one.
function magnified(image, x, y) {
  const reach = 7, scale = 10, middle = reach * scale, side = 2 * reach + 1;
  const figure = document.createElement("figure");
  const canvas = figure.appendChild(document.createElement("canvas"));
  canvas.width = canvas.height = side * scale;
  const pen = canvas.getContext("2d", {willReadFrequently: true});
  pen.imageSmoothingEnabled = false;
  pen.drawImage(image, x - reach, y - reach, side, side, 0, 0, canvas.width, canvas.height);
  const value = pen.getImageData(middle + 1, middle + 1, 1, 1).data.join(" ");
  pen.strokeStyle = "#1565c0";
  pen.strokeRect(middle - 0.5, middle - 0.5, scale + 1, scale + 1);
  figure.append(document.createElement("br"), image.alt, document.createElement("br"),
                image.alt === "difference" ? "" : value);
  return figure;
}

function showLoupe(event, images) {
  const image = event.target;
  const box = image.getBoundingClientRect();
  const scale = image.naturalWidth / (box.width - 2);
  const pixel = (offset, size) => Math.max(0, Math.min(Math.floor((offset - 1) * scale), size - 1));
  const x = pixel(event.clientX - box.left, image.naturalWidth);
  const y = pixel(event.clientY - box.top, image.naturalHeight);
  loupe.firstChild.textContent = `x ${x}, y ${y}`;
  loupe.lastChild.replaceChildren(...images.map(each => magnified(each, x, y)));
  loupe.style.cssText = event.clientY > innerHeight / 2 ? "top: 1rem" : "bottom: 1rem";
  loupe.hidden = false;
}

// Keeps the middle of the view in the middle.
function setZoom(viewer, images, zoom) {
  const pane = images[0].parentNode;
  const x = (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth;
  const y = (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight;
  viewer.classList.toggle("zoomed", zoom > 0);
  for (const image of images) image.style.width = zoom ? `${image.naturalWidth * zoom}px` : "";
  pane.scrollTo(x * pane.scrollWidth - pane.clientWidth / 2,
                y * pane.scrollHeight - pane.clientHeight / 2);
}

for (const viewer of document.querySelectorAll(".viewer")) {
  const controls = document.getElementById("controls").content.firstChild.cloneNode(true);
  const images = [...viewer.querySelectorAll("img")];
  const buttons = controls.querySelectorAll("button");
  const split = controls.querySelector("input");
  viewer.before(controls);
  for (const button of buttons) {
    button.hidden = images.length < 2;
    button.onclick = () => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === button);
      viewer.dataset.view = button.value;
      viewer.classList.toggle("stacked", button.value !== "side");
      split.hidden = button.value !== "slider";
    };
  }
  split.oninput = () => viewer.style.setProperty("--split", `${split.value}%`);
  controls.querySelector("select").onchange = event => setZoom(viewer, images, +event.target.value);
  for (const image of images) {
    const pane = image.parentNode;
    image.onpointerleave = () => { loupe.hidden = true; };
    image.onpointermove = event => {
      showLoupe(event, images);
      if (split.hidden || !event.buttons) return;
      const box = pane.getBoundingClientRect();
      split.value = 100 * (event.clientX - box.left) / box.width;
      split.oninput();
    };
    pane.onscroll = () => {
      for (const other of images) {
        if (other !== image) other.parentNode.scrollTo(pane.scrollLeft, pane.scrollTop);
      }
    };
  }
}
</script>)html";

}  // namespace pinhole
