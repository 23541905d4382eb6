// What every room has round its messages: its title, who is here, copying and reading aloud.

import { addTool } from "./message-menu.js";
import { on, say } from "./seat.js";
import { copy } from "./site.js";
import { spokenForm } from "./transcript.js";

const byId = (id) => document.getElementById(id);
const words = byId("talking").dataset;
const body = (message) => message.querySelector(".prose, .said") ?? message;
let language = "";
let reading = null;

on("update", ({ title, here, run }) => {
  if (run) language = run.language;
  if (title) {
    document.title = document.title.replace(byId("room-title").textContent, () => title);
    byId("room-title").textContent = title;
  }
  if (!here) return;
  byId("here").hidden = false;
  byId("here").firstElementChild.textContent = words.here.replace("{count}", here.count);
  const names = here.count > here.names.length ? [...here.names, "…"] : here.names;
  byId("here-names").replaceChildren(...names.map((textContent) => Object.assign(document.createElement("li"), { textContent, dir: "auto" })));
});

addTool({
  label: words.copyLabel,
  async run(message) {
    message.classList.add("copying"); // Leaves out the buttons round its code.
    const text = body(message).innerText.trim();
    message.classList.remove("copying");
    await copy(text);
    byId("done").textContent = words.copied;
    setTimeout(() => (byId("done").textContent = ""), 2000);
  },
});

/** A run names its language in words, such as "Spanish", and speech needs its code. */
function languageCode() {
  const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const codes = letters.flatMap((first) => letters.map((second) => first + second));
  const named = (code) => names.of(code) && new RegExp(`\\b${names.of(code)}\\b`, "i").test(language);
  return (language && Intl.getCanonicalLocales(codes.find(named))[0]) || document.documentElement.lang;
}

addTool({
  label: (message) => (reading === message ? words.stop : words.read),
  applies: () => "speechSynthesis" in window,
  run(message) {
    speechSynthesis.cancel();
    reading = reading === message ? null : message;
    if (!reading) return;
    const speech = new SpeechSynthesisUtterance(spokenForm(body(message)));
    speech.lang = languageCode();
    // A voice on the device keeps the words there.
    speech.voice = speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.toLowerCase().startsWith(speech.lang)) ?? null;
    speech.onend = speech.onerror = ({ error }) => {
      if (reading === message) reading = null;
      if (error && !["canceled", "interrupted"].includes(error)) say(words.noVoice);
    };
    speechSynthesis.speak(speech);
  },
});
addEventListener("pagehide", () => reading && speechSynthesis.cancel());
