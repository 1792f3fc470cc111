"""The Textual app."""

import os

# With the kitty keyboard protocol, Textual garbles an input method's commit of five or more characters.
# It reads this variable when it is imported.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
# At 60 frames a second, a key that follows a step of the progress bar would wait 16 ms to be drawn.
os.environ.setdefault("TEXTUAL_FPS", "240")
