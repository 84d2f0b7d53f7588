// A passing message at the foot of the page.

export function toast(text, tone = "good") {
  const notice = Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: text });
  document.getElementById("toasts").append(notice);
  setTimeout(() => notice.remove(), tone === "bad" ? 10_000 : 4000);
}
