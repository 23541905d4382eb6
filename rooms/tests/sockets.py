"""A student's browser reduced to its socket, for tests that need many of them."""

import json
import uuid

import requests
from websockets.sync.client import connect


class Browser:
    def __init__(self, link, name):
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.get(link)
        self.room = self.http.post(link, {"name": name, "csrfmiddlewaretoken": self.http.cookies["csrftoken"]}).url
        self.messages, self.answers, self.run = {}, {}, None
        self.socket = self.connect(self.room)
        self.until(lambda: self.run)

    def connect(self, room, origin=None):
        return connect(
            room.replace("http", "ws", 1).replace("/rooms/", "/ws/rooms/"),
            origin=origin or room.partition("/rooms/")[0],
            additional_headers={"Cookie": f"sessionid={self.http.cookies['sessionid']}"},
            proxy=None,
            legacy=True,
            max_queue=None,
        )

    def send(self, **request):
        self.socket.send(json.dumps(request))

    def answer(self, text):
        key = str(uuid.uuid4())
        self.send(type="answer", key=key, text=text, run=self.run["id"], seen=self.run["revision"])
        return key

    def outcome(self, key):
        self.until(lambda: self.answers.get(key, "waiting") != "waiting")
        return self.answers[key]

    def until(self, happened):
        for _second in range(40):
            self.send(type="sync", after=0)
            try:
                while not happened():
                    event = json.loads(self.socket.recv(1))
                    self.messages |= {message["seq"]: message for message in event.get("messages", [])}
                    self.answers |= event.get("answers", {})
                    self.run = event.get("run", self.run)
                return
            except TimeoutError:
                continue
        raise AssertionError(f"It never happened. The answers are {self.answers}")
