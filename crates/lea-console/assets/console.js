// What plain forms lack: sending a file, following a run, and keeping what was typed and where the keyboard was.
"use strict";

const byId = (id) => document.getElementById(id);

async function upload(input) {
  const [file] = input.files;
  const { to, limit, tooLarge, reading, failed } = input.dataset;
  const say = (text) => (input.closest("label").nextElementSibling.textContent = text);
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

// Sending one form reloads the page, and must not empty the others.
const texts = () => [...document.querySelectorAll("input[id]:not([type]), textarea[id]")];
const place = (field) => JSON.stringify([location.pathname + location.search, field.id, field.defaultValue]);

function keepUnsent(event) {
  const typed = texts().filter((field) => field.value !== field.defaultValue);
  sessionStorage.typed = JSON.stringify(typed.map((field) => [place(field), field.value, field.form === event.target]));
}

function restoreUnsent() {
  for (const [where, value, wasSent] of JSON.parse(sessionStorage.typed ?? "[]")) {
    const field = texts().find((field) => place(field) === where);
    if (field && (!wasSent || byId("refusal"))) field.value = value;
  }
  delete sessionStorage.typed;
}

// A file starts only as it was checked, so changed options must be applied first.
byId("options")?.addEventListener("input", () => {
  byId("apply").classList.add("primary");
  if (byId("start")) byId("start").disabled = true;
});
addEventListener("submit", keepUnsent);
for (const input of document.querySelectorAll("[data-to]")) input.addEventListener("change", () => upload(input));

// A step that has reached an end of the list has lost the button that moved it.
const aimed = byId("refusal") ?? byId(location.hash.slice(1));
(aimed?.disabled ? aimed.form.querySelector("button:enabled, a") : aimed)?.focus();
follow();
restoreUnsent();
