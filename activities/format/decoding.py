"""An activity file's bytes as text."""

from people import text

MAX_BYTES = 2 * 1024 * 1024
TOO_LARGE = f"The file is larger than {MAX_BYTES // 1024 // 1024} MB"


class UnreadableFile(ValueError):
    def __init__(self, message: str, fix: str) -> None:
        super().__init__(f"{message}. {fix}.")
        self.message, self.fix = message, fix


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UnreadableFile(TOO_LARGE, "Split it into several activities, and link to pictures in place of embedding")


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text without any byte-order mark, and with its line ends as they were."""
    check_size(len(data))
    try:
        return text.decode(data, encoding).text
    except text.NotText as error:
        raise UnreadableFile(str(error), "Save it as plain text in UTF-8") from error
