// What every page does: load its slow parts, and answer to keys.
"use strict";

/** Returns the text at an address, or throws what the server said against it. */
async function fetchText(address, signal) {
  const reply = await fetch(address, { signal });
  const text = await reply.text();
  if (!reply.ok) throw new Error(text);
  return text;
}

function showTrouble(error) {
  const trouble = document.getElementById("trouble");
  trouble.textContent = error.message;
  trouble.hidden = false;
  trouble.onclick = () => { trouble.hidden = true; };
}

/** Replaces the element with an id by its namesake in some HTML of the server's. */
function swap(id, html) {
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById(id);
  document.getElementById(id).replaceWith(fresh);
  return fresh;
}

async function loadPart(link, id) {
  const holder = link.parentElement;
  holder.className = "working";
  try {
    swap(id, await fetchText(link.href));
  } catch (error) {
    holder.className = "problem";
    holder.textContent = error.message;
  }
}

for (const link of document.querySelectorAll("[data-load]")) loadPart(link, link.dataset.load);

addEventListener("click", (event) => {
  const link = event.target.closest("[data-fetch]");
  if (!link) return;
  event.preventDefault();
  link.className = "";
  loadPart(link, link.dataset.fetch);
});

/** The height in the window from which nothing that sticks to its top hides the page. */
function topOfView() {
  const stuck = [...document.querySelectorAll("header, .title")].filter((bar) => getComputedStyle(bar).position === "sticky");
  return Math.max(0, ...stuck.map((bar) => bar.getBoundingClientRect().bottom));
}

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > topOfView() && top < innerHeight;
}

/** Goes on from the link that has the focus or, if the reader has scrolled away from that, from what is in view. */
function stepThroughLinks(direction) {
  const links = [...document.querySelectorAll(".hit, .step")];
  const at = links.indexOf(document.activeElement);
  if (at >= 0 && isInView(links[at])) return links[at + direction]?.focus();
  const top = topOfView();
  const next = direction > 0
    ? links.find((link) => link.getBoundingClientRect().top >= top)
    : links.findLast((link) => link.getBoundingClientRect().bottom <= innerHeight);
  next?.focus({ preventScroll: isInView(next) });
}

// A skip link moves only the focus, since the address of a file says what is lit.
for (const link of document.querySelectorAll(".skip")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const target = document.querySelector(link.hash);
    target.tabIndex = -1;
    target.focus();
  });
}

// After Back, the controls are to say what the page shows, and not what was last asked from it.
addEventListener("pageshow", (event) => event.persisted && document.querySelector("header form").reset());

/** What each key does. The page of a file changes some. */
const keys = {
  "/": () => { document.getElementById("q").focus(); document.getElementById("q").select(); },
  "?": () => document.getElementById("help").togglePopover(),
  "[": () => document.querySelector("a[rel=prev]")?.click(),
  "]": () => document.querySelector("a[rel=next]")?.click(),
  n: () => stepThroughLinks(1),
  p: () => stepThroughLinks(-1),
};

addEventListener("keydown", (event) => {
  const shortcut = event.metaKey || (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  if (shortcut || event.target.matches("input, select") || !Object.hasOwn(keys, event.key)) return;
  if (event.key !== "Escape") event.preventDefault();
  keys[event.key]();
});
