// The look of one line of the language. Whether it is right is for the server to say.

import { element } from "./dom.js";

const KINDS = {
  string: /"(?:[^"\\]|\\.)*"?/,
  shade: /#(?:[0-9a-f]{6}|[0-9a-f]{3})\b/,
  comment: /#.*/,
  color: /\b(?:white|gr[ae]y|red|yellow|blue|black)\b/,
  meta: /^\s*meta\s.*/,
  keyword: /(?<=^\s{0,40})[a-z][\w-]*/,
  link: /\b(?:at|from|to|width|gap|fill|step|in|over|inset|lozenge|clear|framed|where|and|or|not)\b/,
  number: /\b\d+(?:\.\d+)?%?|\?/,
};
const TOKEN = new RegExp(
  Object.entries(KINDS)
    .map(([kind, { source }]) => `(?<${kind}>${source})`)
    .join("|"),
  "gi",
);

export function highlighted(text) {
  const line = element("div");
  let done = 0;
  for (const match of text.matchAll(TOKEN)) {
    const [word] = match;
    const kind = Object.keys(KINDS).find((name) => match.groups[name]);
    const token = element("span", { class: kind }, word);
    if (kind === "color") token.dataset.color = word.toLowerCase().replace("grey", "gray");
    if (kind === "shade") token.style.setProperty("--paint", word);
    line.append(text.slice(done, match.index), token);
    done = match.index + word.length;
  }
  line.append(text.slice(done));
  return line;
}

/** The word that starts at a column of a highlighted line, counted from 1; past its end, the last character. */
export function wordAt(line, column) {
  const text = line.textContent;
  const start = Math.max(0, Math.min([...text].slice(0, column - 1).join("").length, text.trimEnd().length - 1));
  const end = start + text.slice(start).search(/\s|$/);
  const range = new Range();
  const nodes = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  for (let passed = 0, node; (node = nodes.nextNode()); passed += node.length) {
    if (passed <= start) range.setStart(node, Math.min(start - passed, node.length));
    if (passed < end) range.setEnd(node, Math.min(end - passed, node.length));
  }
  return range;
}
