"""Generated footage, for trying Shotcaller with none at hand."""
