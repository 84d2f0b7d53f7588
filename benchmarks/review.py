"""The review room's speed, in Chromium against a real server.

python benchmarks/review.py [pilot] [hour] [open]

With no argument it only makes its inputs.
"""

import statistics
import sys
from functools import partial

import psutil
from inputs import made_once
from playwright.sync_api import TimeoutError, sync_playwright
from review_inputs import make_studio

from tests.support.browser import Person, Tabs, launch
from tests.support.reviewing import Room
from tests.support.server import Server

CORRECTIONS = 12
# From the press or key to the screen's next frame after the monitor has drawn the new version.
STOPWATCH = """() => {
  const monitor = document.querySelector(".programme canvas"), before = monitor.dataset.version;
  let start;
  for (const type of ["pointerup", "keydown"]) {
    addEventListener(type, (event) => (start = event.timeStamp), { once: true });
  }
  window.lap = new Promise((resolve) => new MutationObserver(() => {
    if ([before, ""].includes(monitor.dataset.version)) return;
    requestAnimationFrame(() => resolve(performance.now() - start));
  }).observe(monitor, { attributes: true }));
}"""
OPENED = """window.opened = new Promise((resolve) => new MutationObserver(() => {
  const isShown = document.querySelector(".programme canvas")?.dataset.frame;
  if (isShown && document.querySelector("[data-evidence]")) resolve(performance.now());
}).observe(document, { attributes: true, subtree: true }))"""
SCROLL = """async (zoom) => {
  const lanes = document.querySelector(".lanes"), gaps = [];
  for (let step = 0, last = await new Promise(requestAnimationFrame); step < 120; step++) {
    const turn = zoom ? { deltaY: step < 60 ? -60 : 50 } : { deltaX: 40 };
    lanes.dispatchEvent(new WheelEvent("wheel", { ...turn, clientX: 700, bubbles: true }));
    gaps.push(-last + (last = await new Promise(requestAnimationFrame)));
  }
  return gaps;
}"""


def summary(times):
    return f"{statistics.median(times):.0f} ms, {max(times):.0f} at most"


def corrections(name, room, correct):
    times = []
    for index in range(CORRECTIONS + 1):
        room.click_timeline((index + 0.5) / (CORRECTIONS + 1))
        room.page.wait_for_timeout(500)
        room.page.evaluate(STOPWATCH)
        try:
            with room.page.expect_request("**/corrections/", timeout=1500):
                correct(index)
        except TimeoutError:
            continue  # The camera was already on, so the page had nothing to send.
        times.append(room.page.evaluate("window.lap"))
    print(f"{name}: {summary(times[1:])}, of {len(times) - 1}; the first took {times[0]:.0f}")


def pilot(open_room):
    room = open_room("Ten minutes")
    corrections("A click on a 10-minute clip", room, lambda index: room.point(27 * index - 170, -5))


def hour(open_room):
    room = open_room("An hour")
    corrections("A key in an hour's meeting", room, lambda i: room.press(str(1 + i % 5)))


def opening(open_room):
    rooms = (open_room("Three hours") for _ in range(4))
    times = []
    for room in rooms:
        times.append(room.page.evaluate("window.opened"))
        if len(times) < 4:
            room.page.close()
    heading = room.page.locator(".room-head .figures").inner_text()
    print(f"Opening ({heading}): {summary(times[1:])}; the first took {times[0]:.0f}")
    for name, zoom in (("zooming", True), ("scrolling", False)):
        print(f"A frame of {name}: {summary(room.page.evaluate(SCROLL, zoom))}")
    corrections("A key in three hours", room, lambda i: room.press(str(1 + i % 5)))


def opened(tabs, ana, name):
    (edit,) = (edit for edit in ana.get("edits/")["results"] if edit["name"] == name)
    ana.send("POST", f"edits/{edit['id']}/corrections/", json={"restore": 1})
    page = tabs.open("about:blank", ana)
    page.add_init_script(OPENED)
    page.goto(f"/edits/{edit['id']}/review/")
    page.evaluate("window.opened")
    return Room(page)


def main(names):
    data = made_once("review", make_studio) / "data"
    with Server(options=["--no-worker"], data=data) as server, sync_playwright() as playwright:
        ana = Person(server.url, "Ana")
        ana.submit(f"{server.url}/sign-in/", username=ana.email)
        browser = launch(playwright)
        for name in names:
            tabs = Tabs(browser, server.url)
            {"pilot": pilot, "hour": hour, "open": opening}[name](partial(opened, tabs, ana))
            tabs.close()
        status = psutil.Process(server.process.pid).memory_info()
        print(f"The web process holds {status.rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1:])
