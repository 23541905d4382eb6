"""Messages to tokens and tokens to text, by the model's own chat template."""

import json
import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer

# Some templates state the date. A fixed one keeps an answer's verdict the same from day to day.
TEMPLATE_DATE = date(2026, 1, 1)


class Chat:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "tokenizer_config.json").read_bytes())
        file = folder / "chat_template.jinja"
        source = file.read_text("utf-8") if file.exists() else config["chat_template"]
        source = re.sub(r"{%-? (end)?generation -?%}", "", source)  # marks that only training uses
        self.template = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True).from_string(
            source,
            {
                "add_generation_prompt": True,
                "enable_thinking": False,
                "strftime_now": TEMPLATE_DATE.strftime,
                "bos_token": config.get("bos_token"),
                "eos_token": config["eos_token"],
            },
        )
        # The tokenizer is not told of the control tokens, so no message can produce one.
        vocabulary = json.loads((folder / "tokenizer.json").read_bytes())
        self.controls = {token["content"]: token["id"] for token in vocabulary["added_tokens"]}
        plain: dict[str, object] = {**vocabulary, "added_tokens": [], "post_processor": None}
        self.tokenizer = Tokenizer.from_str(json.dumps(plain)).compile()
        self.control_pattern = re.compile(f"({'|'.join(map(re.escape, self.controls))})")
        self.end: int = self.controls[config["eos_token"]]

    def encode(self, messages: Sequence[tuple[str, str]]) -> list[int]:
        """Tokens for (role, content) pairs. The template sees only placeholders, so content cannot steer it.

        A last message from the assistant is the start of its reply, which the model continues.
        """
        if len(messages) > 1 and messages[-1][0] == "assistant":
            return self.encode(messages[:-1]) + self.tokenizer.encode(messages[-1][1]).ids
        frame = self.template.render(
            messages=[{"role": role, "content": f"\0{n}\0"} for n, (role, _) in enumerate(messages)]
        )
        tokens = []
        for piece in self.control_pattern.split(frame):
            if piece in self.controls:
                tokens.append(self.controls[piece])
            else:
                text = re.sub("\0([0-9]+)\0", lambda match: messages[int(match[1])][1], piece)
                tokens += self.tokenizer.encode(text).ids
        return tokens

    def decode(self, tokens: Sequence[int]) -> str:
        return self.tokenizer.decode([token for token in tokens if token not in self.controls.values()])
