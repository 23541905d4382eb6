"""Small files of each kind, and a lesson that shows them."""

import json
import wave
from io import BytesIO

from PIL import Image

SRT = "1\n00:00:00,000 --> 00:00:05,000\nCafé lava\n\n2\n00:00:05,500 --> 00:00:07,000\nIt cools.\n"
PDF = b"%PDF-1.4\n" + bytes(range(256)) * 3000
MP4 = b"\0\0\0\x18ftypmp42" + bytes(100)


def picture(format="PNG", size=(60, 40), colour="teal", **options):
    saved = BytesIO()
    Image.new("RGB", size, colour).save(saved, format, **options)
    return saved.getvalue()


def silence(seconds):
    saved = BytesIO()
    with wave.open(saved, "wb") as sound:
        sound.setparams((1, 2, 48_000, 0, "NONE", ""))
        sound.writeframes(bytes(96_000 * seconds))
    return saved.getvalue()


def lesson(*blocks):
    return f"""title: Lava
sections:
  - section_id: flows
    title: Flows
    steps:
      - step_id: look
        title: Look
        content_blocks: {json.dumps(blocks, ensure_ascii=False)}
        question: What did you see?
        tokens_for_ai: Lava is correct.
        buckets: [correct]
        transitions:
          correct: {{content_blocks: [Yes.]}}
"""
