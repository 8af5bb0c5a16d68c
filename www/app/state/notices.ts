import { signal } from "@preact/signals";
import { computing } from "./activity.js";

export interface Notice {
  tone: "info" | "error";
  text: string;
  /** One line for each file or setting that it concerns. */
  details?: string[];
}

export const notices = signal<Notice[]>([]);

const BRIEF_MS = 4000;

export function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

/** Shows a notice until it is dismissed, or until the next drop. */
export function notify(notice: Notice): void {
  notices.value = [...notices.peek().filter((other) => other.text !== notice.text), notice];
}

/** Confirms an action, briefly. */
export function acknowledge(text: string): void {
  const notice: Notice = { tone: "info", text };
  notify(notice);
  setTimeout(dismiss, BRIEF_MS, notice);
}

/** Tells the user of a failure, unless they asked for it by cancelling. */
export function report(error: unknown): void {
  if ((error as Error).name !== "AbortError") notify({ tone: "error", text: (error as Error).message });
}

/** Does something that the user asked for, and tells them if it fails. */
export const attempt = (action: () => Promise<unknown>): Promise<unknown> => computing.during(action).catch(report);
