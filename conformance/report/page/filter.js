"use strict";
const form = document.getElementById("filter");
const rules = [...document.querySelectorAll(".rule")];
const texts = rules.map((rule) => rule.textContent.toLowerCase());

function filter() {
  const words = form.querySelector("[type=search]").value.toLowerCase().split(/\s+/);
  const cleared = [...form.querySelectorAll("[type=checkbox]:not(:checked)")];
  rules.forEach((rule, i) => {
    rule.hidden = cleared.some((box) => rule.dataset[box.name] === box.value) || !words.every((word) => texts[i].includes(word));
  });
  for (const group of document.querySelectorAll(".group")) {
    group.hidden = !group.querySelector(".rule:not([hidden])");
  }
  const shown = rules.filter((rule) => !rule.hidden).length;
  form.querySelector("output").textContent = `${shown} of ${rules.length} rules`;
  document.getElementById("nothing").hidden = shown > 0;
}

// A link leads to its rule even if that is folded or filtered out.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target?.hidden) {
    form.reset();
    filter();
  }
  target?.setAttribute("open", "");
}

if (form) {
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("click", (event) => reveal(event.target.hash ?? ""));
  addEventListener("pageshow", filter);
  reveal(location.hash);
}
