// Drawing the poem: a finished draft, or lines as they stream in.

import { $, button, element, icon, languageTag, setValue } from "./dom.js";
import { supportOf } from "./languages.js";
import { hasTones, marked } from "./marks.js";
import { remark } from "./messages.js";
import { brokenPromises, texts, titleOf } from "./poems.js";
import { interfaceLanguage, t } from "./strings.js";

let drawn = null;

/** The rows are rebuilt only when the lines change, so an open panel and the focus stay. */
export function showDraft(draft, { onLock, onRevise, onRate }) {
  const { poem, typed, locked } = draft ?? {};
  $("#sheet").ariaBusy = null;
  showFrame(draft && (typed?.title ?? titleOf(poem)), poem?.language, Boolean(draft));
  const { lines = [], marks = [], warnings = [], stars = 0 } = poem ?? {};
  if (hasTones(marks)) $("#stress-toggle").hidden = false;
  $("#stress-toggle span").textContent = t(hasTones(marks) ? "showTones" : "showStress");
  const signature = JSON.stringify([draft?.key, lines.map(({ text }) => text), interfaceLanguage()]);
  if (signature !== drawn) {
    drawn = signature;
    const rows = lines.map((_, index) => {
      const row = lineRow(lines, index);
      const [lock, text] = row.children;
      lock.onclick = () => onLock(index);
      Object.assign(text, { title: t("revise"), ariaExpanded: false, onclick: () => onRevise(index, row) });
      row.append(button("", text.onclick, "pending"));
      return row;
    });
    $("#lines").replaceChildren(...rows);
    $("#stars").replaceChildren(
      ...[1, 2, 3, 4, 5].map((count) =>
        element("button", { ariaLabel: t("stars", count), onclick: () => onRate(count) }, icon("star")),
      ),
    );
  }
  [...$("#lines").children].forEach((row, index) => {
    const pending = typed?.lines?.[index];
    row.firstChild.ariaPressed = locked.includes(index);
    if (marks[index]?.length && !row.querySelector(".mark"))
      row.children[1].replaceChildren(...marked(lines[index].text, marks[index]));
    Object.assign(row.querySelector(".pending"), { hidden: !pending, textContent: pending ? t("pending", pending) : "" });
  });
  const notes = [...(draft?.edited ? brokenPromises(poem, texts(poem)) : []), ...warnings.map((warning) => remark(warning))];
  $("#warnings").replaceChildren(...notes.map((text) => element("li", {}, text)));
  [...$("#stars").children].forEach((star, index) => {
    star.className = index < stars ? "lit" : "";
    star.ariaPressed = index + 1 === stars;
  });
  Object.assign($("#keep"), { textContent: t(poem?.kept ? "kept" : "keepPoem"), ariaDisabled: Boolean(poem?.kept) });
  $("#finish").hidden = !draft?.unfinished;
  showIdea(typed?.idea ?? poem?.idea, true);
}

function showIdea(idea, finished) {
  $("#told").hidden = typeof idea !== "string";
  setValue($("#told").elements.idea, idea ?? "");
  for (const control of $("#told").elements) control.disabled = !finished;
}

/** `lines` may have gaps, for lines that are yet to come. */
export function showProgress(title, language, lines, idea) {
  drawn = null;
  $("#sheet").ariaBusy = "true";
  showFrame(title ?? "", language, false);
  const known = Array.from(lines, (line) => line ?? { text: "" });
  const rows = known.map((line, index) => {
    const row = lineRow(known, index);
    row.firstChild.ariaPressed = Boolean(line.locked);
    row.classList.toggle("tentative", !line.settled);
    for (const button of row.querySelectorAll("button")) button.disabled = true;
    return row;
  });
  $("#lines").replaceChildren(...rows);
  $("#warnings").replaceChildren();
  $("#finish").hidden = true;
  showIdea(idea, false);
}

/** `title` is undefined on an empty sheet. */
function showFrame(title, language, finished) {
  const empty = typeof title !== "string";
  $("#invitation").hidden = !empty;
  Object.assign($("#title"), { hidden: empty, readOnly: !finished });
  setValue($("#title"), title ?? "");
  $("#title").lang = $("#lines").lang = languageTag(language);
  const lacks = (option) => supportOf(language)?.options.includes(option) === false;
  $("#stress-toggle").hidden = lacks("meter");
  $("#same-rhymes").hidden = lacks("rhyme_words");
  for (const node of document.querySelectorAll("[data-needs-draft]")) node.hidden = empty;
  // They would act on a draft that is not the one in view.
  for (const control of document.querySelectorAll("[data-needs-draft] button")) control.disabled = !finished;
}

function lineRow(lines, index) {
  const line = lines[index];
  const opensStanza = line.stanza > lines[index - 1]?.stanza;
  return element(
    "li",
    { className: opensStanza ? "line new-stanza" : "line" },
    element("button", { className: "lock", ariaLabel: t("lock", index + 1) }, icon("lock")),
    element("button", { className: "text", ariaLabel: line.text || t("writing") }, line.text),
    element("span", { className: "rhyme" }, line.rhyme),
  );
}
