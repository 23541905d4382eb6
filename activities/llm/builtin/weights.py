"""Find a model's prepared weights, downloading and converting them the first time."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import cached_assets_path, snapshot_download
from tqdm import tqdm

from .convert import convert
from .process import Status

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
FORMAT = 1  # raise this when convert() changes what it writes
TEXT_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]

Report = Callable[[Status], None]
Converter = Callable[[Path, Path, Callable[[int], None]], None]


class DownloadFailed(Exception):
    pass


def place(model: str) -> Path:
    """The folder of the converted model, which exists only once it is whole."""
    local = Path(model).expanduser()
    identity = model
    if local.is_dir():
        identity = repr(sorted((str(file), file.stat().st_mtime_ns) for file in local.resolve().glob("*.*")))
    digest = hashlib.sha256(f"{FORMAT} {identity}".encode()).hexdigest()[:12]
    return cached_assets_path("opencompletion", "models", f"{local.name}-{digest}") / "ready"


def prepared(model: str, report: Report, convert: Converter = convert) -> Path:
    """The folder of the converted model. Once it exists, the network is never used."""
    local, folder = Path(model).expanduser(), place(model)
    home, partial = folder.parent, folder.with_name("partial")
    if folder.exists():
        return folder
    report(Status("preparing", detail=model))
    with (home / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # another site on this machine may be doing the same
        if not folder.exists():
            source = local if local.is_dir() else _download(model, report)
            partial.mkdir(exist_ok=True)
            convert(source, partial, lambda percent: report(Status("preparing", percent, "only the first time")))
            for name in TEXT_FILES:
                if (source / name).exists():
                    shutil.copyfile(source / name, partial / name)
            os.sync()  # a power cut must not leave a finished name on unfinished files
            partial.rename(folder)
    return folder


def _download(model: str, report: Report) -> Path:
    over = False  # a bar draws itself once more when it is collected, which may be long afterwards

    class Progress(tqdm):
        def display(self, *args: Any, **kwargs: Any) -> None:
            # The total grows as files are found; the small ones come first and would show 100%.
            if not over and self.unit == "B" and (self.total or 0) > 1e8:
                report(Status("downloading", int(100 * self.n / self.total), f"{model}, {self.total / 1e9:.1f} GB"))

    report(Status("downloading", detail=model))
    try:
        return Path(snapshot_download(model, allow_patterns=[*TEXT_FILES, "model*.safetensors"], tqdm_class=Progress))
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        raise DownloadFailed(f"could not download {model}: {str(error).strip().partition(chr(10))[0]}") from error
    finally:
        over = True
