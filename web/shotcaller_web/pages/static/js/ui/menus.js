// The top bar's menus close on Escape, and when a click or the focus goes elsewhere.

const openMenus = () => document.querySelectorAll("details.menu[open]");

for (const type of ["click", "focusin"]) {
  addEventListener(type, ({ target }) => {
    for (const menu of openMenus()) menu.open = menu.contains(target);
  });
}

addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});
