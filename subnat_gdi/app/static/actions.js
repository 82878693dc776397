/** What the user can ask for. Each action starts a job, follows it, and shows what came of it. */

import { dropDrafts, pendingChanges, restoreDrafts } from "./fields.js";
import { byId, facts, show, tell } from "./page.js";
import { ask, Refusal, upload } from "./server.js";

/** Set while work is under way. @type {AbortController | null} */
let underWay = null;

/**
 * Do one thing at a time, with the progress bar on view, and tell of any failure.
 * @param {(signal: AbortSignal) => Promise<unknown>} work
 */
export async function attempt(work) {
  if (underWay) return;
  const { signal } = (underWay = new AbortController());
  document.body.setAttribute("aria-busy", "true");
  try {
    await work(signal);
  } catch (error) {
    if (error instanceof Refusal) {
      await show(facts().step ?? "");
      tell(error.message);
    } else if (!signal.aborted) {
      tell(facts().unreachable ?? "");
    }
  } finally {
    underWay = null;
    document.body.removeAttribute("aria-busy");
    restoreDrafts();
  }
}

export async function cancel() {
  underWay?.abort();
  await ask("DELETE", "job");
}

/** Wait for the job. Returns whether it changed anything. */
export async function follow() {
  let isPreviewed = false;
  for (;;) {
    const job = await ask("GET", "job");
    if (!job.busy) return job.revision !== Number(facts().revision);
    if (job.preview && !isPreviewed) {
      isPreviewed = true;
      await show("reading");
    }
    byId("progress-step").textContent = job.step;
  }
}

/**
 * Run an action and show the same step again. Returns whether it was done.
 * @param {string} action
 * @param {object} content
 */
export async function act(action, content) {
  await ask("POST", action, { ...content, revision: Number(facts().revision) });
  const isDone = await follow();
  if (isDone && action === "edit") dropDrafts();
  await show(facts().step ?? "");
  return isDone;
}

/**
 * Apply some edits together with whatever was typed in the fields.
 * @param {object[]} edits
 * @param {boolean} download
 */
export async function edit(edits = [], download = false) {
  const changes = pendingChanges();
  const typed = changes.length ? [{ table: 0, changes }] : [];
  return typed.length + edits.length === 0 || act("edit", { edits: [...typed, ...edits], download });
}

/** @param {string} step */
export async function goTo(step) {
  if (!(await edit())) return;
  await show(step);
  await publishIfDue();
}

export async function publishIfDue() {
  if (document.getElementById("publish")) await act("publish", {});
}

/**
 * @param {object} content
 */
export async function add(content) {
  const from = facts().step ?? "";
  const isAdded = await act("add", content);
  const next = isAdded && from === "files" ? "reading" : from;
  if (next !== facts().step) await show(next);
}

/**
 * @param {File[]} files
 * @param {AbortSignal} signal
 */
export async function addFiles(files, signal) {
  const tooLarge = files.find((file) => file.size > Number(facts().limit));
  if (tooLarge) return tell((facts().tooLarge ?? "").replace("{name}", () => tooLarge.name));
  const batch = crypto.randomUUID().replaceAll("-", "");
  const bar = /** @type {HTMLProgressElement} */ (byId("progress-bar"));
  try {
    for (const file of files) {
      byId("progress-step").textContent = file.name;
      await upload(batch, file, (bytes) => (bar.value = bytes / (file.size || 1)), signal);
    }
  } catch (error) {
    await ask("DELETE", `upload/${batch}`);
    throw error;
  } finally {
    bar.removeAttribute("value");
  }
  await add({ batch });
}
