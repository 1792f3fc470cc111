"""The Textual app."""

import os

# With the kitty keyboard protocol, Textual garbles an input method's commit of five or more characters.
# It reads this variable when it is imported.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
