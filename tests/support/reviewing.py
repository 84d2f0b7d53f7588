"""A reviewer's hands, on a page that shows the review room."""

import numpy as np
from playwright.sync_api import expect

LABELS_PIXELS = 92
PIXELS = """(canvas) => {
  const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  pen.drawImage(canvas, 0, 0);
  const bytes = pen.getImageData(0, 0, canvas.width, canvas.height).data;
  return [canvas.height, Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")];
}"""


class Room:
    def __init__(self, page):
        self.page, self.monitor = page, page.locator(".programme canvas")
        self.settle()

    def settle(self, frame=None, version=None):
        """Wait until the monitor holds exactly the playhead's frame."""
        self.page.evaluate("new Promise(requestAnimationFrame)")
        if version:
            expect(self.monitor).to_have_attribute("data-version", str(version))
        self.page.wait_for_selector(
            f".programme canvas[data-frame='{frame}']"
            if frame is not None
            else ".programme canvas[data-frame]:not([data-frame=''])"
        )
        return int(self.monitor.get_attribute("data-frame"))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        return self.page.get_by_role("tabpanel")

    def picture(self):
        """The programme monitor's pixels, as rows by columns by RGB."""
        height, text = self.monitor.evaluate(PIXELS)
        return np.frombuffer(text.encode("latin-1"), np.uint8).reshape(height, -1, 4)[..., :3]

    def on_timeline(self, share, down=10):
        box = self.page.locator(".lanes").bounding_box()
        return box["x"] + LABELS_PIXELS + share * (box["width"] - LABELS_PIXELS), box["y"] + down

    def click_timeline(self, share):
        self.page.mouse.click(*self.on_timeline(share))
        return self.settle()

    def on_panorama(self, yaw, pitch):
        box = self.page.locator(".panorama .picture").bounding_box()
        across, down = yaw / 360 + 0.5, 0.5 - pitch / 180
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def point(self, yaw, pitch):
        self.page.mouse.click(*self.on_panorama(yaw, pitch))

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()
