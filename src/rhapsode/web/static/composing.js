// Having one poem written, and showing its lines as they come.

import { streamPoem, untilLoaded } from "./api.js";
import { $ } from "./dom.js";
import { followDownload } from "./effort.js";
import { stored } from "./keeping.js";
import { outsideWriter } from "./languages.js";
import { say } from "./notices.js";
import { asShown, titleOf } from "./poems.js";
import { showProgress } from "./sheet.js";
import { t } from "./strings.js";

export class Composition {
  #lines;
  #idea;

  /** `source` is the draft being rewritten, and `locked` its lines that stay. */
  constructor(request, language, { source, locked = [], label = t(outsideWriter() ? "waitingForWriter" : "writing") } = {}) {
    Object.assign(this, { request, language, source, locked, label });
    this.#lines = (source?.poem.lines ?? [{}]).map((line, index) =>
      request.keep?.[index + 1] ? { ...line, settled: true, locked: locked.includes(index) } : { ...line, text: "" },
    );
  }

  async write(signal) {
    const tell = (message) => say(message, $("#writing"));
    const draw = () => showProgress(this.source ? titleOf(asShown(this.source)) : this.request.topic, this.language, this.#lines, this.#idea);
    draw();
    tell(this.label);
    if (!outsideWriter()) await untilLoaded(this.language, signal, () => tell(t("loading")));
    tell(this.label);
    const revises = this.source && (await stored(this.source.key)).id;
    const written = new AbortController();
    if (!outsideWriter()) followDownload(this.request.effort, this.language, written.signal, tell, this.label);
    return streamPoem(this.request, revises, signal, (event, fields) => {
      tell(event === "queued" && fields.ahead ? t("queued", fields.ahead) : this.label);
      if (event === "idea") this.#idea = fields.text;
      else if (event === "line") this.#lines[fields.number - 1] = { ...fields, locked: this.locked.includes(fields.number - 1) };
      else return;
      draw();
    }).finally(() => written.abort());
  }

  /** A draft's fields for the lines that came before it was stopped, if any are new. It gives them once. */
  remains() {
    const gap = this.#lines.findIndex((line) => !line?.text);
    const written = this.#lines.slice(0, gap < 0 ? undefined : gap);
    this.#lines = [];
    if (written.every((_, index) => this.request.keep?.[index + 1])) return null;
    const { keep, rhyme_words, lines: _, ...settings } = JSON.parse(JSON.stringify(this.request));
    const { topic = "", form, idea, diversity } = this.request;
    const lines = written.map(({ text, stanza, stress, rhyme }) => ({ text, stanza, stress, rhyme }));
    const poem = {
      topic,
      title: this.source?.poem.title,
      language: this.language,
      form: form.name ?? form,
      idea,
      diversity,
      lines,
      settings,
    };
    const locked = this.locked.filter((index) => index < lines.length);
    return { poem, locked, unfinished: this.request, unstored: true, revises: this.source?.poem.id };
  }
}
