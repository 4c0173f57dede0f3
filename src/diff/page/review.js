// The page as a whole: the list of names, its filter, the keys and the commands to copy.
/* global Loupe, Viewer */

const index = document.getElementById("index");
const sections = [...document.querySelectorAll("section")];
const entries = new Map([...index.querySelectorAll("li")].map((entry, i) => [sections[i], entry]));
/** @type {Map<HTMLElement, Viewer>} By section. */
const viewers = new Map();
const loupe = new Loupe(element => viewers.get(element.closest("section")));
/** @type {HTMLElement|undefined} The section that the keys act on. */
let current;
/** Whether that was chosen, as against being the first. */
let isChosen = false;

/**
 * Made when first needed, so that a page of a thousand failures opens at once.
 * @param {HTMLElement|undefined} section @returns {Viewer|undefined}
 */
function viewerOf(section) {
  const element = section?.querySelector(".viewer");
  if (element && !viewers.has(section)) viewers.set(section, new Viewer(element, loupe));
  return viewers.get(section);
}

/** @param {HTMLElement|undefined} section */
function setCurrent(section) {
  if (section === current) return;
  for (const [each, isCurrent] of [[current, false], [section, true]]) {
    each?.classList.toggle("current", isCurrent);
    entries.get(each)?.classList.toggle("current", isCurrent);
  }
  current = section;
  const entry = entries.get(section);
  entry?.parentNode.scrollTo(0, entry.offsetTop - entry.parentNode.clientHeight / 2);
}

/** @param {HTMLElement|undefined} section */
function goTo(section) {
  if (!section) return;
  if (section.hidden) applyFilter(filter.value = "");
  setCurrent(section);
  isChosen = true;
  // This raises no `hashchange`, which could arrive late and undo a filter typed meanwhile.
  if (location.hash !== `#${section.id}`) history.replaceState(null, "", `#${section.id}`);
  // Its neighbours take their final heights first, so that it stays where it is put.
  const place = sections.indexOf(section);
  for (const each of sections.slice(Math.max(place - 3, 0), place + 4).filter(({hidden}) => !hidden)) {
    each.classList.add("near");
    viewerOf(each)?.refit();
  }
  section.scrollIntoView();
  // Those that it has scrolled away from may still grow in the next frame.
  requestAnimationFrame(() => requestAnimationFrame(() => {
    if (location.hash !== `#${section.id}` || section.hidden) return;
    const {top, bottom} = section.getBoundingClientRect();
    if (top < innerHeight / 2 && bottom > 0) return;
    setCurrent(section);
    section.scrollIntoView();
  }));
}

/** @param {number} step 1 or -1 */
function stepSection(step) {
  const shown = sections.filter(section => !section.hidden);
  goTo(isChosen ? shown[shown.indexOf(current) + step] : current);
}

/** After a scroll by hand, the keys act on what is in sight. */
function followScroll() {
  const isInSight = section => {
    const {top, bottom} = section.getBoundingClientRect();
    return bottom > Math.min(innerHeight / 4, (bottom - top) / 2) && top < 0.75 * innerHeight;
  };
  const isWhole = current && !current.hidden && current.getBoundingClientRect().top >= 0 &&
                  current.getBoundingClientRect().bottom <= innerHeight + 1;
  if (!current || isWhole || isInSight(current)) return;
  setCurrent(sections.find(section => !section.hidden && isInSight(section)) ?? current);
  isChosen = true;
}

/** Keeps the names that have every word of the text. @param {string} text */
function applyFilter(text) {
  const words = text.toLowerCase().split(/\s+/);
  const matches = label => words.every(word => label.toLowerCase().includes(word));
  for (const [section, entry] of entries) section.hidden = entry.hidden = !matches(entry.textContent);
  const passes = [...document.querySelectorAll("#passes li")];
  for (const pass of passes) pass.hidden = !matches(`same ${pass.firstChild.textContent}`);
  const all = [...sections, ...passes];
  const shown = all.filter(each => !each.hidden);
  index.querySelector("output").textContent = text ? `${shown.length} of ${all.length}` : "";
  if (passes.length > 0) document.getElementById("passes").open = text !== "";
  setCurrent(sections.find(section => !section.hidden));
  isChosen = false;
  scrollTo(0, Math.min(scrollY, document.querySelector("main").offsetTop));
}

/** @param {HTMLElement} code */
function addCopyButton(code) {
  const button = code.parentNode.appendChild(document.createElement("button"));
  button.textContent = "Copy";
  // The clipboard's own interface is withheld from pages that a CI server sends over plain HTTP.
  button.onclick = () => {
    getSelection().selectAllChildren(code);
    if (!document.execCommand("copy")) return;
    button.textContent = "Copied";
    setTimeout(() => { button.textContent = "Copy"; }, 1500);
  };
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === filter) {
    if (event.key === "Enter" || event.key === "Escape") filter.blur();
    if (event.key === "Enter") goTo(current);
    return;
  }
  const viewer = viewerOf(current);
  const action = {
    "j": () => stepSection(1),
    "k": () => stepSection(-1),
    "n": () => viewer?.stepChange(1),
    "p": () => viewer?.stepChange(-1),
    "1": () => viewer?.setView("side"),
    "2": () => viewer?.setView("slider"),
    "3": () => viewer?.setView("blink"),
    "+": () => viewer?.stepZoom(1),
    "=": () => viewer?.stepZoom(1),
    "-": () => viewer?.stepZoom(-1),
    "0": () => viewer?.setZoom(0),
    "m": () => viewer?.marksBox.click(),
    "c": () => current?.querySelector(".accept button")?.click(),
    "/": () => filter.select(),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

index.prepend(document.getElementById("search").content);
const filter = index.querySelector("input");
filter.oninput = () => applyFilter(filter.value);
index.querySelector("[name=previous]").onclick = () => stepSection(-1);
index.querySelector("[name=next]").onclick = () => stepSection(1);
document.querySelectorAll(".accept code").forEach(addCopyButton);

// Images are read as they come near the screen, and forgotten when they leave it.
const nearScreen = new IntersectionObserver(sightings => {
  for (const {target, isIntersecting} of sightings) {
    const viewer = isIntersecting ? viewerOf(target) : viewers.get(target);
    target.classList.toggle("near", isIntersecting);
    if (isIntersecting) viewer?.refit().markChanges();
    else viewer?.decoded.clear();
  }
}, {rootMargin: "50% 0px"});
for (const section of sections) {
  section.addEventListener("pointerdown", () => {
    setCurrent(section);
    isChosen = true;
  });
  nearScreen.observe(section);
}

const followLink = () => goTo(sections.find(section => `#${section.id}` === location.hash));
history.scrollRestoration = "manual";  // A reload goes where the address says.
addEventListener("hashchange", followLink);
addEventListener("keydown", onKey);
addEventListener("scroll", followScroll, {passive: true});
addEventListener("resize", () => {
  for (const section of document.querySelectorAll("section.near")) viewers.get(section)?.refit();
});
document.body.classList.add("scripted");
setCurrent(sections[0]);
followLink();
