"""Where the child process starts: see `sender.running`."""

import json
import sys

from fastcore.cli.xo.sender import play, serve

if __name__ == "__main__":
    (play if sys.argv[1] == "play" else serve)(**json.loads(sys.argv[2]))
