// Zoom and keys for the picture of paths, which is one column wide on a phone.
import { flowPicture } from "../editor/flow-picture.js";

const root = document.getElementById("flow");
const [wide, narrow] = [".flow-canvas", "template"].map((part) => root.querySelector(part).innerHTML);
const picture = flowPicture(root);
const phone = matchMedia("(max-width: 44rem)");
const show = () => picture.show(phone.matches ? narrow : wide, {});

phone.addEventListener("change", show);
show();
