// Three comforts over plain forms: sending a file, keeping a page up to date, and keeping the keyboard's place.
"use strict";

const byId = (id) => document.getElementById(id);

async function upload(input) {
  const [file] = input.files;
  const { to, limit, tooLarge, reading, failed } = input.dataset;
  const say = (text) => (byId("upload-state").textContent = text);
  if (!file) return;
  if (file.size > Number(limit)) return say(tooLarge);
  say(reading);
  try {
    const answer = await fetch(`${to}&file=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
    const text = await answer.text();
    if (answer.ok) location.assign(text);
    else say(text);
  } catch {
    say(failed);
  }
  // The same file may be chosen again, once it is corrected.
  input.value = "";
}

// Only the parts that changed are replaced, so that a button stays put under a click.
function swap(page) {
  const focused = document.activeElement.id;
  const ticked = [...document.querySelectorAll("[data-part] :checked")].map((box) => box.id);
  for (const part of document.querySelectorAll("[data-part]")) {
    const fresh = page.getElementById(part.id);
    if (fresh && !fresh.isEqualNode(part)) part.replaceWith(fresh);
  }
  for (const box of ticked.map(byId)) if (box) box.checked = true;
  if (focused) byId(focused)?.focus({ preventScroll: true });
  document.title = page.title;
}

async function follow() {
  const live = document.querySelector("[data-live]");
  if (!live) return;
  await new Promise((wake) => setTimeout(wake, Number(live.dataset.live)));
  let isLost = false;
  try {
    const answer = await fetch(`${location.pathname}${location.search}&poll=1`);
    swap(new DOMParser().parseFromString(await answer.text(), "text/html"));
  } catch {
    isLost = true;
  }
  if (byId("lost")) byId("lost").hidden = !isLost;
  follow();
}

byId("file")?.addEventListener("change", (event) => upload(event.target));

// A step that has reached an end of the list has lost the button that moved it.
const aimed = byId("refusal") ?? byId(location.hash.slice(1));
(aimed?.disabled ? aimed.form.querySelector("button:enabled, a") : aimed)?.focus();
follow();
