// A WebSocket that comes back by itself.

const SILENCE_MS = 10_000;

export class Line extends EventTarget {
  #socket;
  #failures = 0;
  #watchdog;

  constructor(path) {
    super();
    this.address = `${location.protocol.replace("http", "ws")}//${location.host}${path}`;
    this.#connect();
  }

  send(request) {
    if (this.#socket.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(request));
    // A phone that changes network is never told that its socket has died.
    this.#watchdog ??= setTimeout(() => this.#drop(), SILENCE_MS);
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(this.address));
    socket.onopen = () => {
      this.#failures = 0;
      this.dispatchEvent(new Event("up"));
    };
    socket.onmessage = ({ data }) => {
      this.#calm();
      const event = JSON.parse(data);
      this.dispatchEvent(new CustomEvent(event.type, { detail: event }));
    };
    socket.onclose = () => this.#drop();
  }

  #calm() {
    clearTimeout(this.#watchdog);
    this.#watchdog = undefined;
  }

  #drop() {
    this.#calm();
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.dispatchEvent(new Event("down"));
    // Spread out, so that a whole class does not come back in the same instant.
    const wait = Math.min(4000, 300 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    setTimeout(() => this.#connect(), wait);
  }
}
