// Drives the report that ./run makes. Arguments: the browser, and the folder of the report.
const assert = require("node:assert/strict");
const {pathToFileURL} = require("node:url");
const {chromium} = require("playwright-core");

async function test(page, folder) {
  const address = pathToFileURL(`${folder}/report.html`).href;
  const surprises = [];
  page.on("pageerror", error => surprises.push(error));
  page.on("dialog", dialog => surprises.push(dialog.message()));
  page.on("request", request => {
    if (request.url() !== address && !request.url().startsWith("data:")) surprises.push(request.url());
  });
  await page.goto(address);
  assert.deepEqual(await page.locator("h2").allTextContents(), [
    "error d-corrupt.png", 'different b <img src=x onerror=alert(1)> & "é".png',
    "different c-resized.png", "missing e-new.png",
  ]);
  await page.screenshot({path: `${folder}/side.png`, fullPage: true});

  const section = page.locator("section").nth(1);
  const viewer = section.locator(".viewer");
  const picture = () => viewer.screenshot();
  const choose = name => section.getByRole("button", {name}).click();

  await choose("Slider");
  assert.deepEqual(await section.locator(".golden img").boundingBox(),
                   await section.locator(".actual img").boundingBox());
  await section.getByRole("slider").fill("10");
  const mostlyActual = await picture();
  await section.getByRole("slider").fill("60");
  assert.notDeepEqual(await picture(), mostlyActual);

  await section.getByRole("combobox").selectOption("8");
  const panes = await viewer.locator(".pane").elementHandles();
  await page.waitForFunction(([a, b]) => a.scrollLeft > 0 && a.scrollLeft === b.scrollLeft, panes);
  assert.equal(await section.locator(".actual img").evaluate(i => i.width / i.naturalWidth), 8);
  await page.screenshot({path: `${folder}/slider.png`});
  await section.getByRole("combobox").selectOption("0");

  await choose("Blink");
  for (const shown of ["10", "01", "10"]) {
    await page.waitForFunction(([element, expected]) => [...element.children].slice(0, 2)
        .map(figure => getComputedStyle(figure).opacity).join("") === expected,
        [await viewer.elementHandle(), shown]);
  }

  await choose("Side by side");
  await section.locator(".golden img").hover({position: {x: 0, y: 0}});
  assert.match(await page.locator("#loupe").innerText(), /x 0, y 0\s+golden\s+\d+ \d+ \d+ 255/);
  await section.locator(".golden img").hover();
  await page.screenshot({path: `${folder}/loupe.png`});
  assert.deepEqual(surprises, []);
}

(async () => {
  const [executablePath, folder] = process.argv.slice(2);
  const browser = await chromium.launch({executablePath, args: ["--disable-gpu", "--disable-quic"]});
  try {
    await test(await browser.newPage({viewport: {width: 1280, height: 900}}), folder);
    console.log("The report works.");
  } finally {
    await browser.close();
  }
})();
