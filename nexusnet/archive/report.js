// The filter lives in the address, so that links can set it and Back brings it back.
const form = document.getElementById("filter");
const fields = [...form.querySelectorAll("[name]")];
const files = [...document.querySelectorAll("article")].map((card) => {
  const taxa = card.dataset.taxa.split("\n");
  const words = [...card.querySelectorAll("h3, li")].map((part) => folded(part.textContent));
  return { card, taxa, words: words.join("\n"), names: taxa.map(folded) };
});

function showMatches() {
  const wanted = folded(form.elements.find.value);
  const menus = fields.filter((field) => field.name !== "find" && field.value);
  for (const { card, taxa, words, names } of files) {
    const found = wanted ? taxa.filter((_, index) => names[index].includes(wanted)) : [];
    const chosen = menus.every((menu) => card.dataset[menu.name] === menu.value);
    card.hidden = !chosen || !(found.length || words.includes(wanted));
    const more = found.length > 3 ? ` and ${found.length - 3} more` : "";
    card.querySelector(".found").textContent = found.length ? `· holds ${found.slice(0, 3).join(", ")}${more}` : "";
  }
  const shown = files.filter(({ card }) => !card.hidden).length;
  document.getElementById("count").value = `${shown} of ${files.length} files`;
}

function readAddress() {
  const settings = new URLSearchParams(location.hash.slice(1));
  for (const field of fields) field.value = settings.get(field.name) ?? "";
  showMatches();
}

form.addEventListener("input", () => {
  const settings = fields.filter((field) => field.value).map((field) => [field.name, field.value]);
  history.replaceState(null, "", `#${new URLSearchParams(settings)}`);
  showMatches();
});
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", () => {
  readAddress();
  // On a small screen the files are out of sight of the total that was clicked.
  if (location.hash && form.getBoundingClientRect().bottom > innerHeight - 100) form.scrollIntoView();
});
addEventListener("pageshow", readAddress);
readAddress();

// A click enlarges both figures of a file, and a click on one of those opens it alone.
const dialog = document.querySelector("dialog");
document.addEventListener("click", ({ target }) => {
  if (dialog.open && target.matches("img")) location.assign(target.src);
  else if (dialog.open) dialog.close();
  else if (target.closest("article button")) {
    const card = target.closest("article");
    dialog.replaceChildren(...["h3", ".figures"].map((part) => card.querySelector(part).cloneNode(true)));
    dialog.showModal();
  }
});
