// The HTML report in Chromium. ./run starts it.
const assert = require("node:assert/strict");
const {spawnSync} = require("node:child_process");
const {pathToFileURL} = require("node:url");
const {chromium} = require("playwright-core");
const {colorAt, dragFinger, dragMouse, eventually, expectValues, expectValuesAt, imageOf, open, within} =
    require("./driving.cjs");
const {ODD_NAME, SPOTS, writeFolders} = require("./fixtures.cjs");

const {PINHOLE, CHROMIUM, WORK} = process.env;
const ADDRESS = pathToFileURL(`${WORK}/report.html`).href;
const LARGE = "a-three-pixels.png";
const [GREEN, BLUE] = [[0, 255, 0], [0, 0, 255]];

const shoot = (page, name) => page.screenshot({path: `${WORK}/${name}.png`});
const choose = (section, name) => section.getByRole("button", {name}).click();
const paneOf = section => section.locator(".pane:visible").first();
const scrolls = section =>
  section.locator(".pane:visible").evaluateAll(panes => panes.map(pane => `${pane.scrollLeft},${pane.scrollTop}`));

const desktop = {
  async "the failures come first, with the commands that accept them"(page) {
    assert.match(await page.locator("h1").innerText(), /^1 error, 6 different, 1 missing, 1 same/);
    assert.equal(await page.locator("h2").first().innerText(), "error i-corrupt.png");
    const section = await open(page, LARGE);
    const command = `pinhole diff golden actual --update --only ${LARGE}`;
    assert.equal(await section.locator("code").innerText(), command);
    await page.keyboard.press("c");
    await page.keyboard.press("/");
    await page.keyboard.press("Control+v");
    assert.equal(await page.getByRole("searchbox").inputValue(), command);
  },

  async "three changed pixels are marked, and gone to in turn"(page) {
    const section = await open(page, LARGE);
    const marks = section.locator(".actual .mark");
    assert.equal(await marks.count(), 3);
    const mark = await marks.nth(1).boundingBox();
    assert.deepEqual(await colorAt(page, {x: Math.round(mark.x) - 8, y: Math.round(mark.y)}), [255, 0, 255]);
    await shoot(page, "side");
    for (const [index, [x, y]] of SPOTS.entries()) {
      await page.keyboard.press("n");
      await expectValues(page, LARGE, x, y);
      assert.deepEqual(await colorAt(page, within(await marks.nth(index).boundingBox(), 0.5, 0.5)), [1, 2, 3]);
      if (index === 1) await shoot(page, "change");
    }
    await page.keyboard.press("p");
    await expectValues(page, LARGE, ...SPOTS[1]);
  },

  async "zoom goes to a change, and so does a tall image"(page) {
    for (const name of [LARGE, "e-tall.png"]) {
      const section = await open(page, name);
      if (name === LARGE) await section.getByRole("combobox").selectOption("8");
      const [pane, mark] = [await paneOf(section).boundingBox(), await section.locator(".mark").first().boundingBox()];
      assert.ok(mark.x > pane.x && mark.x < pane.x + pane.width && mark.y > pane.y && mark.y < pane.y + pane.height);
    }
  },

  async "the values shown are those in the files"(page) {
    for (const [name, width, height] of [["b-alpha.png", 16, 12], ["c-16-bit.png", 15, 9]]) {
      const box = await imageOf(await open(page, name), "actual").boundingBox();
      assert.ok(box.width > 200, "a small image is enlarged");
      for (let x = 0; x < width; ++x) {
        const y = x * 5 % height;
        const point = within(box, (x + 0.5) / width, (y + 0.5) / height);
        await page.mouse.move(point.x, point.y);
        await expectValues(page, name, x, y);
      }
    }
    await shoot(page, "values");
  },

  async "the values keep up with scrolling"(page) {
    const section = await open(page, LARGE);
    await section.getByRole("combobox").selectOption("4");
    const point = within(await paneOf(section).boundingBox(), 0.5, 0.5);
    await page.mouse.move(point.x, point.y);
    for (const scroll of [pane => pane.scrollBy(-500, 300), () => window.scrollBy(0, 64)]) {
      await paneOf(section).evaluate(scroll);
      await expectValuesAt(page, LARGE, imageOf(section, "golden"), point);
    }
  },

  async "unequal images share a scale, and the golden never shows as the actual"(page) {
    const section = await open(page, "d-resized.png");
    const [golden, actual] = [await imageOf(section, "golden").boundingBox(), await imageOf(section, "actual").boundingBox()];
    assert.equal(golden.width / 200, actual.width / 100);
    await choose(section, "Slider");
    await page.keyboard.press("m");
    const pane = await paneOf(section).boundingBox();
    await dragMouse(page, within(pane, 0.5, 0.1), within(pane, 0.2, 0.1));
    assert.deepEqual(await colorAt(page, within(pane, 0.1, 0.2)), GREEN);
    for (const across of [0.4, 0.8]) {  // Where the actual is clear, and where it has ended.
      const [red, green] = await colorAt(page, within(pane, across, 0.2));
      assert.equal(red, green);
    }
    const point = within(pane, 0.8, 0.2);
    await page.mouse.move(point.x, point.y);
    await expectValuesAt(page, "d-resized.png", imageOf(section, "golden"), point);
    await shoot(page, "resized");
  },

  async "the slider follows the mouse from either side"(page) {
    const section = await open(page, ODD_NAME);
    await choose(section, "Slider");
    const pane = await paneOf(section).boundingBox();
    for (const [from, to] of [[0.1, 0.3], [0.9, 0.7]]) {
      await dragMouse(page, within(pane, from, 0.3), within(pane, to, 0.3));
      assert.deepEqual(await colorAt(page, within(pane, to - 0.02, 0.2)), GREEN);
      assert.deepEqual(await colorAt(page, within(pane, to + 0.02, 0.2)), BLUE);
    }
  },

  async "blink shows each image under its own label"(page) {
    const section = await open(page, ODD_NAME);
    await choose(section, "Blink");
    for (const [time, color, opacities] of [[250, GREEN, ["1", "0"]], [750, BLUE, ["0", "1"]]]) {
      await page.evaluate(now => document.getAnimations().forEach(animation => {
        animation.pause();
        animation.currentTime = now;
      }), time);
      assert.deepEqual(await colorAt(page, within(await paneOf(section).boundingBox(), 0.2, 0.2)), color);
      assert.deepEqual(await section.locator(".overlay figcaption span")
          .evaluateAll(labels => labels.map(label => getComputedStyle(label).opacity)), opacities);
    }
  },

  async "the panes stay in step, whichever view they are moved in"(page) {
    const section = await open(page, LARGE);
    await section.getByRole("combobox").selectOption("4");
    const seen = new Set(await scrolls(section));
    for (const view of ["Blink", "Side by side"]) {
      await choose(section, view);
      const pane = await section.locator(".pane:visible").last().boundingBox();
      await dragMouse(page, within(pane, 0.2, 0.7), within(pane, 0.8, 0.2));
      await choose(section, "Side by side");
      await eventually(async () => assert.equal(new Set(await scrolls(section)).size, 1));
      seen.add((await scrolls(section))[0]);
    }
    assert.equal(seen.size, 3);
  },

  async "names are filtered, stepped through and linked to"(page) {
    const current = () => page.locator("section.current bdi").innerText();
    for (const key of "jjjk") await page.keyboard.press(key);
    assert.equal(await current(), LARGE);
    await page.keyboard.press("/");
    await page.keyboard.type("DIFFERENT img");
    assert.deepEqual(await page.locator("bdi:visible").allTextContents(), [ODD_NAME, ODD_NAME]);
    await page.keyboard.press("Enter");
    await page.reload();
    assert.equal(await current(), ODD_NAME);
    assert.ok(Math.abs((await page.locator("section.current").boundingBox()).y) < 400);
    await page.getByRole("searchbox").fill("h-same");
    assert.deepEqual(await page.locator("bdi:visible").allTextContents(), ["h-same.png"]);
  },
};

const phone = {
  async "at 390 px nothing is off the screen, and a tap shows values"(page) {
    await shoot(page, "phone-top");
    const image = imageOf(await open(page, "c-16-bit.png"), "golden");
    const point = within(await image.boundingBox(), 0.9, 0.5);
    await page.touchscreen.tap(point.x, point.y);
    await expectValues(page, "c-16-bit.png", 13, 4);
    await shoot(page, "phone-values");
    const loupe = await page.locator("#loupe").boundingBox();
    assert.ok(loupe.x >= 0 && loupe.x + loupe.width <= 390 && loupe.y >= 0 && loupe.y + loupe.height <= 844);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  },

  async "the slider follows a finger"(page) {
    const section = await open(page, ODD_NAME);
    await choose(section, "Slider");
    for (const [zoom, from, to] of [["0", 0.2, 0.9], ["4", 0.9, 0.3]]) {
      await section.getByRole("combobox").selectOption(zoom);
      const pane = await paneOf(section).boundingBox();
      await dragFinger(page, within(pane, from, 0.4), within(pane, to, 0.45));
      await eventually(async () => {
        assert.deepEqual(await colorAt(page, within(pane, to - 0.04, 0.45)), GREEN);
        assert.deepEqual(await colorAt(page, within(pane, to + 0.04, 0.45)), BLUE);
      });
    }
    await shoot(page, "phone-slider");
  },
};

const withoutScripts = {
  async "without scripts the images and the links are there"(page) {
    await page.locator("#index a", {hasText: ODD_NAME}).click();
    const image = page.locator("section:target img[alt=actual]");
    await eventually(async () => assert.deepEqual(await colorAt(page, within(await image.boundingBox(), 0.5, 0.5)), BLUE));
  },
};

/** @returns {Promise<number>} How many failed. */
async function runTests(browser, tests, options) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const surprises = [];
  page.setDefaultTimeout(20000);
  page.on("pageerror", error => surprises.push(error));
  page.on("dialog", dialog => surprises.push(dialog.message()));
  page.on("request", request => {
    if (!request.url().startsWith(ADDRESS) && !request.url().startsWith("data:")) surprises.push(request.url());
  });
  let failures = 0;
  for (const [name, test] of Object.entries(tests).filter(([each]) => each.match(process.argv[2]))) {
    try {
      await page.goto(ADDRESS);
      await test(page);
      assert.deepEqual(surprises.splice(0), []);
      console.log(`ok      ${name}`);
    } catch (error) {
      console.log(`FAILED  ${name}\n${error.stack}`);
      ++failures;
    }
  }
  await context.close();
  return failures;
}

(async () => {
  writeFolders(WORK);
  assert.equal(spawnSync(PINHOLE, ["diff", "golden", "actual", "--report", "report.html"], {cwd: WORK}).status, 2);
  const browser = await chromium.launch({
    executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"], ignoreDefaultArgs: ["--hide-scrollbars"]});
  try {
    const viewport = {width: 1400, height: 860};
    const failures = await runTests(browser, desktop, {viewport}) +
        await runTests(browser, phone, {viewport: {width: 390, height: 844}, isMobile: true, hasTouch: true}) +
        await runTests(browser, withoutScripts, {viewport, javaScriptEnabled: false});
    process.exitCode = failures > 0 ? 1 : 0;
  } finally {
    await browser.close();
  }
})();
