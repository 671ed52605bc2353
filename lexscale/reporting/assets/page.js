"use strict";

const REACH = 18; // pixels from the pointer within which a point answers
const tip = document.getElementById("tip");
const ring = document.getElementById("ring");

function hideTip() {
  tip.hidden = ring.hidden = true;
}

function showTip(x, y, text) {
  const [heading, ...rest] = text.split("\n");
  tip.firstChild.textContent = heading;
  tip.lastChild.textContent = rest.join("\n");
  tip.hidden = ring.hidden = false;
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  const above = y - tip.offsetHeight - 14;
  tip.style.left = `${Math.max(8, Math.min(x - tip.offsetWidth / 2, room))}px`;
  tip.style.top = `${above < 0 ? y + 14 : above}px`;
  ring.style.left = `${x}px`;
  ring.style.top = `${y}px`;
}

for (const figure of document.querySelectorAll("figure")) {
  const svg = figure.querySelector("svg");
  let points; // of x, y and text, in the figure's own units
  const answer = (event) => {
    points ??= JSON.parse(figure.querySelector("script").textContent);
    const box = svg.getBoundingClientRect();
    const scale = box.width / svg.viewBox.baseVal.width;
    let nearest = null;
    let least = REACH;
    for (const [across, down, text] of points) {
      const [x, y] = [box.left + across * scale, box.top + down * scale];
      const distance = Math.hypot(x - event.clientX, y - event.clientY);
      if (distance < least) [least, nearest] = [distance, [x, y, text]];
    }
    if (nearest) showTip(...nearest);
    else hideTip();
  };
  svg.addEventListener("pointermove", answer);
  svg.addEventListener("pointerdown", answer);
  // A finger leaves as it lifts, and its tip should stay to be read.
  svg.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hideTip());
}
addEventListener("scroll", hideTip);

// Without the script every text is shown; with it, one at a time, and the same one in every section.
function showText(number) {
  for (const panel of document.querySelectorAll(".panel")) panel.hidden = panel.dataset.text !== number;
  for (const button of document.querySelectorAll(".tabs button")) {
    button.setAttribute("aria-pressed", button.dataset.text === number);
  }
}

for (const tabs of document.querySelectorAll(".tabs")) tabs.hidden = false;
for (const button of document.querySelectorAll(".tabs button")) {
  button.addEventListener("click", () => {
    const before = button.getBoundingClientRect().top;
    hideTip();
    showText(button.dataset.text);
    scrollBy(0, button.getBoundingClientRect().top - before); // The sections above may have changed in height.
  });
}
showText("0");
