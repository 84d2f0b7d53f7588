// A review proxy, addressed by frame. Frame N of a proxy is the frame that the renderer takes for N.

export class VideoClock {
  /** The frame whose pixels `video` holds, or null before the first. */
  frame = null;
  /** Counts the pictures presented. One frame can come twice, with another between unreported. */
  pictures = 0;
  /** Playing, the decoder runs ahead of `frame`. It is exact again after the next seek. */
  isExact = true;
  #hasPlayed = false;
  #wanted = null;
  #waiting = [];

  /** `rate` is a number of frames a second. `onFrame(frame)` is called for each new picture. */
  constructor(url, rate, onFrame = () => {}) {
    this.rate = rate;
    const video = (this.video = document.createElement("video"));
    Object.assign(video, { muted: true, playsInline: true, preload: "auto", src: url });
    // `currentTime` runs ahead of the picture, and `seeked` can come before it. Only this does not.
    const presented = (_, { mediaTime }) => {
      video.requestVideoFrameCallback(presented);
      this.frame = Math.round(mediaTime * rate);
      this.pictures++;
      this.isExact = !this.#hasPlayed;
      onFrame(this.frame);
      this.#approach();
    };
    video.requestVideoFrameCallback(presented);
    for (const type of ["loadedmetadata", "seeked"]) video.addEventListener(type, () => this.#approach());
  }

  get playing() {
    return !this.video.paused;
  }

  /** Stop on a frame. It resolves once that frame, or one asked for since, is shown. */
  seek(frame) {
    this.video.pause();
    this.#wanted = frame;
    const shown = new Promise((resolve) => this.#waiting.push(resolve));
    this.#approach();
    return shown;
  }

  play(speed = 1) {
    this.#arrive();
    [this.#hasPlayed, this.isExact, this.video.playbackRate] = [true, false, speed];
    // A pause that comes before the start rejects the promise, and is no fault.
    this.video.play().catch(() => {});
  }

  /** Stop on the frame that was last reported, though the decoder may have gone past it. */
  pause() {
    return this.seek(this.#wanted ?? this.frame ?? 0);
  }

  close() {
    this.#arrive();
    this.video.removeAttribute("src");
    this.video.load();
  }

  /** One seek at a time, always to the newest wish, so that scrubbing never queues up. */
  #approach() {
    const { video, rate } = this;
    if (this.#wanted === null || video.seeking || !video.readyState) return;
    const frame = Math.max(Math.min(this.#wanted, Math.ceil(video.duration * rate - 0.51) - 1), 0);
    // The middle of a frame, since its edge may round to the one before.
    const seconds = (frame + 0.5) / rate;
    if (this.#hasPlayed || Math.abs(video.currentTime - seconds) * rate > 0.05) [this.#hasPlayed, video.currentTime] = [false, seconds];
    else if (this.frame === frame) this.#arrive();
  }

  #arrive() {
    this.#wanted = null;
    for (const resolve of this.#waiting.splice(0)) resolve(this.frame);
  }
}
