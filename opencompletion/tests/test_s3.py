"""Against as much of S3's protocol as reading needs."""

import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from asgiref.sync import async_to_sync
from django.core.files.storage import default_storage
from django.utils import timezone

from activities.media import sending
from activities.models import Attachment

VIDEO = random.Random(0).randbytes(600_000)


@pytest.fixture
def bucket(settings, monkeypatch):
    starts = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self, start=0):
            self.send_response(200 if self.path == "/school/files/video" else 404)
            self.send_header("Content-Length", str(len(VIDEO) - start))
            self.end_headers()

        def do_GET(self):
            starts.append(int(self.headers.get("Range", "0").strip("bytes=-")))
            self.do_HEAD(starts[-1])
            self.wfile.write(VIDEO[starts[-1] :])

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        options = {"bucket_name": "school", "location": "files", "access_key": "test", "secret_key": "test"}
        options["endpoint_url"] = f"http://127.0.0.1:{server.server_port}"
        default = {"BACKEND": "opencompletion.s3.Storage", "OPTIONS": options}
        settings.STORAGES = settings.STORAGES | {"default": default}
        yield SimpleNamespace(starts=starts)
        server.shutdown()


def test_a_range_of_a_video_is_fetched_without_what_comes_before(db, rf, bucket):
    video = Attachment(pk=1, name="clip.mp4", file="video", size=len(VIDEO), created=timezone.now())
    response = sending.respond(rf.get("/", headers={"Range": "bytes=200000-499999"}), video)

    async def read():
        return b"".join([piece async for piece in response])

    assert async_to_sync(read)() == VIDEO[200_000:500_000]
    assert bucket.starts == [200_000]


def test_a_file_can_be_read_whole_and_opened_again(bucket):
    file = Attachment(file="video").file
    for _ in range(2):
        with file.open("rb"):
            assert b"".join(file.chunks()) == VIDEO


def test_a_missing_file_is_not_found(bucket):
    with pytest.raises(FileNotFoundError):
        default_storage.open("gone")
