"""Scripted annotators in a real browser."""

import json
import re

from playwright.sync_api import expect

from tests.support.annotating import rider
from tests.support.browser import button
from tests.support.services import wait_until

SMALL = (960, 640)
# It moves the pointer just before the page learns of each frame, however loaded the machine is.
HAND = """
const presenting = HTMLVideoElement.prototype.requestVideoFrameCallback;
HTMLVideoElement.prototype.requestVideoFrameCallback = function (callback) {
  const move = (seconds) => {
    const place = window.path?.[Math.min(Math.round(seconds * path.rate), path.length - 1)];
    const panorama = document.querySelector(".panorama");
    if (place) panorama?.dispatchEvent(new PointerEvent("pointermove", place));
  };
  this.onended ??= () => move(Infinity);
  return presenting.call(this, (now, about) => {
    window.video = this;
    if (!this.paused) move(about.mediaTime);
    callback(now, about);
  });
};
"""
STRIP = """() => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 96, height: 1 });
  const pen = canvas.getContext("2d");
  pen.drawImage(video, 0, video.videoHeight - 4, 96, 1, 0, 0, 96, 1);
  const { data } = pen.getImageData(0, 0, 96, 1);
  return [...Array(12).keys()].reduce((sum, bit) => sum + ((data[32 * bit + 16] > 125) << bit), 0);
}"""


def start_campaign(owner, project, **settings):
    """Once its pieces are cut."""
    campaign = owner.post("campaigns/", project=project, name="Park", **settings)
    for job in owner.get(f"campaigns/{campaign['id']}/report/")["jobs"]:
        assert owner.wait(job)["error"] == ""
    return campaign


def upload_with_proxy(owner, project, file):
    footage = owner.upload(project, file)
    wait_until(lambda: owner.get(f"footage/{footage}/")["proxy_url"], "the proxy", every=0.3)
    return footage


class Scripted:
    def __init__(self, tabs, link, worker, size=SMALL):
        self.page = tabs.open(f"{link}?workerId={worker}", size=size)
        self.page.add_init_script(HAND)
        self.page.evaluate(f"() => {{ {HAND} }}")
        button(self.page, "Join").click()
        button(self.page, "Start").click()

    def wait_for_piece(self, number):
        expect(self.page.get_by_text(re.compile(rf"^Piece {number}\b"))).to_be_visible()
        wait_until(lambda: self.page.evaluate("window.video?.readyState > 1"), "a picture")

    def shown_frame(self):
        """As the picture itself says, on the footage's clock."""
        return self.page.evaluate(STRIP)

    def wait_for_frame(self, frame):
        expect(self.page.get_by_label("Frame", exact=True)).to_have_value(str(frame))

    def places(self, directions):
        box = self.page.locator(".sphere").evaluate("(c) => c.getBoundingClientRect().toJSON()")
        return [
            (
                box["x"] + box["width"] * (yaw / 360 + 0.5),
                box["y"] + box["height"] * (0.5 - pitch / 180),
            )
            for yaw, pitch, *_ in directions
        ]

    def click(self, direction):
        self.page.mouse.click(*self.places([direction])[0])

    def follow(self, directions, rate):
        """With the pointer, one direction for each frame, until the piece is marked."""
        path = [{"clientX": x, "clientY": y} for x, y in self.places(directions)]
        self.page.evaluate(f"window.path = Object.assign({json.dumps(path)}, {{ rate: {rate} }})")
        self.page.get_by_label("Use the pointer").check()
        self.click(directions[0])

    def send(self, name="Send"):
        self.page.evaluate("window.sent = window.video")
        button(self.page, re.compile(f"^{name}")).click()
        wait_until(lambda: self.page.evaluate("!sent.src"), "the next step")


def lagging(start, count, rate, lag_seconds):
    return [
        rider(max(frame / rate - lag_seconds, start / rate))
        for frame in range(start, start + count)
    ]
