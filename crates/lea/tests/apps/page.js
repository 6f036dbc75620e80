// What each page needs: posting to its server, and telling the test where its controls are.
const all = (selector) => [...document.querySelectorAll(selector)];
const post = async (path, body) => (await fetch(path, { method: "POST", body: JSON.stringify(body) })).text();

// Requests are costly, so only changes are posted; one at a time, so that the last to arrive is the latest.
async function keepPosting(path, read) {
  for (let told; ; ) {
    await new Promise((resume) => setTimeout(resume, 100));
    const now = read();
    if (now && JSON.stringify(now) !== told) await post(path, now).then(() => { told = JSON.stringify(now) }, () => {});
  }
}

// Pointer events give the page's place on the screen; nothing else does to the pixel.
let origin = null;
onmousemove = (event) => { origin = [event.screenX - event.clientX, event.screenY - event.clientY] };
keepPosting("/layout", () => {
  // A test looks as soon as it has the layout.
  if (!origin || !performance.getEntriesByName("first-contentful-paint").length) return;
  const layout = {};
  for (const element of all("form [id]")) {
    const box = (element.cells?.[0] ?? element).getBoundingClientRect();
    layout[element.id] = [origin[0] + box.x, origin[1] + box.y, box.width, box.height].map(Math.round);
  }
  for (const list of all("select:open")) {
    const [x, y, width, height] = layout[list.id];
    [...list.options].forEach((option, index) => { layout[option.text] = [x, y + height + 1 + 24 * index, width, 24] });
  }
  for (const name in layout) layout[name] = layout[name].map((length) => Math.round(length * devicePixelRatio));
  return layout;
});
