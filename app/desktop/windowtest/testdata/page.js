// What the window's tests and benchmarks do inside the page.

const part = (id) => document.querySelector(`[data-testid=${id}]`);
const frame = () => new Promise(requestAnimationFrame);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Waits until `find` gives something, and then until the frame that shows it has been drawn. */
async function shown(find) {
  for (;;) {
    await frame();
    const found = find();
    if (found) return sleep(0).then(() => found);
  }
}

/** Waits until no element has come or gone for 40 frames. */
async function settled() {
  let quiet = 0;
  const observer = new MutationObserver(() => (quiet = 0));
  observer.observe(document.body, { childList: true, subtree: true });
  while (quiet++ < 40) await frame();
  observer.disconnect();
}

/** Milliseconds from doing something until what it leads to is on the screen. */
async function timed(act, find) {
  const began = performance.now();
  act();
  await shown(find);
  return performance.now() - began;
}

/** The lengths of the frames in which an element moved, until the mouse button is let go. */
async function movingFrames(element) {
  let held = true;
  addEventListener("pointerup", () => (held = false), true);
  const lengths = [];
  for (let last, place = element.style.transform; held; ) {
    const now = await frame();
    if (element.style.transform !== place && last) lengths.push(now - last);
    [last, place] = [now, element.style.transform];
  }
  return lengths;
}

/** For each word of the form t1700000000000 that appears in the transcript, its age when it is drawn. */
async function wordAges(ms) {
  const stamps = () => [...(part("transcript")?.textContent.slice(-4000) ?? "").matchAll(/t(\d{13})/g)].map(([, at]) => +at);
  let newest = await shown(() => stamps().at(-1));
  const ages = [];
  for (const end = Date.now() + ms; Date.now() < end; ) {
    const fresh = await shown(() => stamps().at(-1) > newest && stamps().filter((at) => at > newest));
    ages.push(...fresh.map((at) => Date.now() - at));
    newest = fresh.at(-1);
  }
  return ages;
}

/** Where to press on the canvas to "pan" it or to "drag" the node nearest its middle, and what then moves. */
async function handle(gesture) {
  const nodes = () => [...document.querySelectorAll(".react-flow__node")];
  await shown(() => nodes().length > 0);
  await sleep(2000);
  const pane = document.querySelector(".react-flow__pane");
  const middleOf = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  };
  const middle = middleOf(pane);
  const distance = (node) => Math.hypot(middleOf(node).x - middle.x, middleOf(node).y - middle.y);
  const [nearest] = nodes().sort((a, b) => distance(a) - distance(b));
  if (gesture === "drag") return { ...middleOf(nearest), moved: nearest };
  while (middle.y > 0 && document.elementFromPoint(middle.x, middle.y) !== pane) middle.y--;
  return { ...middle, moved: document.querySelector(".react-flow__viewport") };
}
