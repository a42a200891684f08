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

function stepThroughLinks(direction) {
  const links = [...document.querySelectorAll(".hit, .step")];
  links[Math.max(0, links.indexOf(document.activeElement) + direction)]?.focus();
}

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
