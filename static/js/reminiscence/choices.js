import { keepLive } from "./live.js";

keepLive(document.querySelector("main"), { onChange() {} });
