// Every page works without this. It adds questions before risky actions, keys, and live updates.
"use strict";

const REFRESH_MS = 3000;
const FIELDS = "input, textarea, select";
const FOCUSABLE = "a, button, summary, [tabindex]";
const main = document.querySelector("main");

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest(FIELDS)) return;
  const cards = [...document.querySelectorAll(".waiting")];
  const card = event.target.closest(".waiting");
  const step = { j: 1, k: -1 }[event.key];
  // A key acts on the card that has the focus, and one held down does not go on to the next card.
  const controls = [...document.querySelectorAll("[data-key]")].filter((each) => each.closest(".waiting") === card);
  const control = !event.repeat && controls.find((each) => each.dataset.key === event.key);
  if (step) cards[card ? cards.indexOf(card) + step : 0]?.focus();
  else if (!control) return;
  else if (control.matches(FIELDS)) control.focus();
  else control.click();
  event.preventDefault();
});

// The notice of an action is for this one view, and not for a reload or a bookmark.
const address = new URL(location);
if (address.searchParams.has("done")) {
  address.searchParams.delete("done");
  history.replaceState(null, "", address);
}

function busy() {
  const typed = [...main.querySelectorAll("input, textarea")].some((field) => field.value !== field.defaultValue);
  return document.hidden || typed || document.activeElement.matches(FIELDS) || !getSelection().isCollapsed;
}

function replace(fresh) {
  const open = [...main.querySelectorAll("details")].map((each) => each.open);
  const name = (each) => each.getAttribute("href") ?? each.form?.action ?? each.textContent;
  const focused = main.contains(document.activeElement) && name(document.activeElement);
  main.replaceChildren(...main.querySelectorAll(":scope > [role=status]"), ...fresh.childNodes);
  main.toggleAttribute("data-live", fresh.hasAttribute("data-live"));
  main.querySelectorAll("details").forEach((each, at) => { each.open = open[at] ?? each.open; });
  [...main.querySelectorAll(FOCUSABLE)].find((each) => name(each) === focused)?.focus({ preventScroll: true });
}

async function refresh(shown) {
  if (!busy()) {
    const reply = await fetch(location.href, { redirect: "error" }).catch(() => null);
    const page = reply?.ok && await reply.text().catch(() => null);
    document.getElementById("offline").hidden = Boolean(page);
    const fresh = page && new DOMParser().parseFromString(page, "text/html").querySelector("main");
    if (fresh && fresh.innerHTML !== shown && !busy()) {
      shown = fresh.innerHTML;
      replace(fresh);
    }
  }
  if (main.hasAttribute("data-live")) setTimeout(refresh, REFRESH_MS, shown);
}

if (main.hasAttribute("data-live")) setTimeout(refresh, REFRESH_MS, main.innerHTML);
