// Numbers and dates as people read them.

const two = (number) => String(number).padStart(2, "0");

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.floor(100 * share)}%`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
export const seriesColour = (index) => `var(--series-${index % 10})`;

export function bytes(size) {
  const power = Math.max(0, Math.min(5, Math.floor(Math.log10(size * 1.0005) / 3)));
  return `${Number((size / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB", "TB", "PB"][power]}`;
}

/** `4:07`, or `1:04:07`. */
export function clock(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** Rounded, so that the figure does not flicker. */
export function timeLeft(seconds) {
  if (seconds === null || !Number.isFinite(seconds)) return "";
  if (seconds <= 55) return `${Math.max(5, 5 * Math.ceil(seconds / 5))} s left`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min left` : `${Math.floor(minutes / 60)} h ${minutes % 60} min left`;
}

/** The number that a rate such as `30000/1001` stands for. */
export function framesPerSecond(rate) {
  const [frames, seconds = 1] = String(rate).split("/");
  return frames / seconds;
}

const relative = new Intl.RelativeTimeFormat("en");

/** `5 minutes ago`, `in 7 days`, or the date when it is a month or more away. */
export function when(moment) {
  const minutes = (new Date(moment) - Date.now()) / 60_000;
  const away = Math.abs(minutes);
  if (away < 1) return "just now";
  if (away < 59.5) return relative.format(Math.round(minutes), "minute");
  if (away < 23.5 * 60) return relative.format(Math.round(minutes / 60), "hour");
  if (away <= 30 * 1440) return relative.format(Math.round(minutes / 1440), "day");
  return `on ${new Date(moment).toLocaleDateString("en-GB", { dateStyle: "medium" })}`;
}

export const expiry = (moment) => `${new Date(moment) < Date.now() ? "expired" : "expires"} ${when(moment)}`;
