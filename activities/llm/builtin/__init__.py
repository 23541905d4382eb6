"""The built-in model: a local process that speaks the OpenAI protocol on a private socket."""

import os

# No answer, and no word about the machine, is to leave it. The libraries read these when they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
