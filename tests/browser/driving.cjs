// What the tests do to the page, and how they see it.
const assert = require("node:assert/strict");
const zlib = require("node:zlib");
const {pairs} = require("./fixtures.cjs");

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */
/** @typedef {{x: number, y: number}} Point */

/** Tries until `check` stops throwing. @param {function(): Promise<void>} check */
async function eventually(check) {
  for (const deadline = Date.now() + 10000; ;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise(resolve => setTimeout(resolve, 40));
    }
  }
}

/** Goes to an image by the list of names. @param {Page} page @param {string} name @returns {Promise<Locator>} */
async function open(page, name) {
  await page.locator("#index a", {hasText: name}).evaluate(link => link.click());
  const section = page.locator("section.current", {hasText: name});
  await section.locator(".stepper").waitFor();
  return section;
}

/** @param {Locator} section @param {string} role @returns {Locator} */
const imageOf = (section, role) => section.locator(`img[alt=${role}]:visible`);

/** @param {{x: number, y: number, width: number, height: number}} box @returns {Point} */
const within = (box, across, down) => ({x: Math.round(box.x + across * box.width), y: Math.round(box.y + down * box.height)});

/** The colour on the screen. A PNG's first pixel is stored as it is. @returns {Promise<number[]>} */
async function colorAt(page, {x, y}) {
  const file = await page.screenshot({clip: {x, y, width: 1, height: 1}});
  const stream = [];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) {
    const data = file.subarray(at + 8, at + 8 + file.readUInt32BE(at));
    if (file.toString("latin1", at + 4, at + 8) === "IDAT") stream.push(data);
  }
  return [...zlib.inflateSync(Buffer.concat(stream)).subarray(1, 4)];
}

/** Checks that the magnifier shows a pixel with the values that its files have. */
async function expectValues(page, name, x, y) {
  const values = pairs[name].map(side => x < side.width && y < side.height ? side.at(x, y).join(" ") : "outside");
  await eventually(async () => {
    assert.ok(await page.locator("#loupe").isVisible());
    const shown = await page.locator("#loupe :is(p, .golden output, .actual output)").allTextContents();
    assert.deepEqual(shown, [`x ${x}, y ${y}`, ...values]);
  });
}

/** The same for whichever pixel is drawn at a point of the screen. */
async function expectValuesAt(page, name, image, point) {
  const box = await image.boundingBox();
  const scale = box.width / pairs[name][0].width;
  await expectValues(page, name, Math.floor((point.x - box.x) / scale), Math.floor((point.y - box.y) / scale));
}

/** @param {Page} page @param {Point} from @param {Point} to */
async function dragMouse(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, {steps: 3});
  await page.mouse.up();
}

/** @param {Page} page @param {Point} from @param {Point} to */
async function dragFinger(page, from, to) {
  const browser = await page.context().newCDPSession(page);
  const send = (type, touchPoints) => browser.send("Input.dispatchTouchEvent", {type, touchPoints});
  await send("touchStart", [from]);
  for (const share of [0.2, 0.4, 0.6, 0.8, 1]) {
    await send("touchMove", [{x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y)}]);
  }
  await send("touchEnd", []);
}

module.exports = {colorAt, dragFinger, dragMouse, eventually, expectValues, expectValuesAt, imageOf, open, within};
