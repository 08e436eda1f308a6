import { html, render, type TemplateResult } from "lit";

export interface Question<T> {
  title: string;
  body: TemplateResult;
  /** Each button's label and work; the first is the default. What the work throws is shown, and the dialog stays. */
  actions: Record<string, (form: FormData, signal: AbortSignal) => Promise<T> | T>;
}

/** Shows a modal form. It gives the result of the action that succeeded, or nothing if it was cancelled. */
export function ask<T>({ title, body, actions }: Question<T>): Promise<T | undefined> {
  const dialog = Object.assign(document.createElement("dialog"), { className: "card", ariaLabel: title });
  const life = new AbortController();
  let result: T | undefined;

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    const action = actions[(event.submitter as HTMLButtonElement).value];
    const form = new FormData(event.target as HTMLFormElement);
    draw(true);
    try {
      result = await action?.(form, life.signal);
      dialog.close();
    } catch (error) {
      draw(false, (error as Error).message);
      dialog.querySelector("input")?.focus();
    }
  }

  function draw(working: boolean, error = "") {
    const buttons = Object.keys(actions).map(
      (label, index) =>
        html`<button class=${index === 0 ? "primary" : ""} value=${label} ?disabled=${working}
          ?formnovalidate=${index > 0}>${label}</button>`,
    );
    render(
      html`<form class="stack" @submit=${submit}>
        <h2>${title}</h2>
        ${body}
        <p class=${working ? "note" : "error"} role="alert" ?hidden=${!working && !error}>
          ${working ? "Working…" : error}
        </p>
        <div class="row">
          ${buttons}<button type="button" class="quiet" @click=${() => dialog.close()}>Cancel</button>
        </div>
      </form>`,
      dialog,
    );
  }

  draw(false);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      life.abort();
      dialog.remove();
      resolve(result);
    });
  });
}
