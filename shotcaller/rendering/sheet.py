"""The page of an `overview.png`: headings and lanes over one time axis, added from the top down."""

from PIL import Image, ImageDraw, ImageFont

WIDTH, MARGIN, HEADING = 1600, 24, 40
RIGHT = WIDTH - MARGIN
BACKGROUND, LANE, TEXT, FAINT = (18, 20, 24), (36, 40, 48), (230, 232, 236), (140, 146, 158)
PALETTE = [
    *((86, 180, 233), (230, 159, 0), (0, 190, 140), (224, 121, 177), (160, 140, 255)),
    *((240, 100, 80), (170, 210, 70), (70, 215, 215), (200, 150, 110), (110, 140, 240)),
]
TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)
Rgb = tuple[int, int, int]


class Sheet:
    def __init__(self, height: int, left: int, seconds: float) -> None:
        """Lanes start at `left` and span `seconds`."""
        self.image = Image.new("RGB", (WIDTH, height), BACKGROUND)
        self.draw, self.top, self.left = ImageDraw.Draw(self.image), MARGIN, left
        self.font, self.small = ImageFont.load_default(17), ImageFont.load_default(13)
        self._seconds = seconds

    def heading(self, title: str, detail: str) -> None:
        self.draw.text((MARGIN, self.top + 28), title, TEXT, self.font, "ls")
        self.draw.text((self.left, self.top + 28), detail, FAINT, self.small, "ls")
        self.top += HEADING

    def label(self, text: str, left: float, baseline: int, right: float, fill: Rgb = TEXT) -> None:
        """One line, shortened to fit."""
        text = " ".join(text.split())
        while len(text) > 1 and left + self.font.getlength(text) > right:
            text = text[:-2] + "…"
        self.draw.text((left, baseline), text, fill, self.font, "ls")

    def time_axis(self) -> None:
        step = next(step for step in TICK_SECONDS if self._seconds / step <= 14)
        for second in range(0, int(self._seconds) + 1, step):
            x = self.left + (RIGHT - self.left) * second / self._seconds
            self.draw.line([(x, self.top), (x, self.top + 6)], FAINT)
            self.draw.text((x, self.top + 22), clock(second), FAINT, self.small, "ms")


def clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
