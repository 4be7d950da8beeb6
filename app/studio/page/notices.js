// Telling the user something in passing, and asking before something is lost.

import { element, sentence } from "./dom.js";
import { connection, queue } from "./server.js";

const NOTICE_MS = 8000;
const inTurn = queue(); // there is one dialog, and an answer is to one question
let clearing;

connection.addEventListener("lost", () => (document.querySelector("#offline").hidden = false));
connection.addEventListener("back", () => (document.querySelector("#offline").hidden = true));

export function notify(message) {
  const notice = document.querySelector("#notice");
  notice.textContent = notice.title = message;
  clearTimeout(clearing);
  clearing = setTimeout(() => notice.replaceChildren(), NOTICE_MS);
}

/** Whether an answer failed. If so, the user is told why. */
export function reported(answer) {
  if (!answer.failed) return false;
  const { message, hint } = answer.problems[0];
  notify(answer.offline ? "That was not done." : `${sentence(message)}${hint && `: ${hint}`}.`);
  return true;
}

/** Resolves to the key of the chosen answer, or to "" for Cancel, which has the focus. */
export function choose(question, answers) {
  return inTurn(() => showQuestion(question, answers));
}

function showQuestion(question, answers) {
  const dialog = document.querySelector("dialog");
  const buttons = Object.entries({ "": "Cancel", ...answers }).map(([value, text]) =>
    element("button", { value }, text),
  );
  dialog.querySelector("p").textContent = question;
  dialog.querySelector(".row").replaceChildren(...buttons);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}
