"""Review proxies and filmstrips, made by the system's FFmpeg in a process of its own."""
