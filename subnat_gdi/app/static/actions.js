/** What the user can ask for. Actions wait their turn, so that none is lost while another is under way. */

import { noteInputs } from "./inputs.js";
import { all, byId, facts, fetchScreen, show, tell, whenReleased } from "./page.js";
import { ask, Refusal, upload } from "./server.js";

/** @typedef {{ work: (signal: AbortSignal) => Promise<unknown>, control?: string }} Turn */

/** @type {Turn[]} */
const waiting = [];
/** Set while work is under way. @type {AbortController | null} */
let underWay = null;
/** The screen as the last action left it. It is put on view once no other is waiting. */
let latest = document;

/**
 * @param {Turn["work"]} work
 * @param {string} [control] The id of the control beside which a refusal is told.
 */
function inTurn(work, control) {
  waiting.push({ work, control });
  document.body.setAttribute("aria-busy", "true");
  if (!underWay) takeTurns();
}

async function takeTurns() {
  for (;;) {
    const { signal } = (underWay = new AbortController());
    const turn = waiting.shift();
    const [picture] = all("img[data-picture]");
    if (!turn && !picture) break;
    try {
      await (turn ? turn.work(signal) : draw(picture));
      await whenReleased();
      if (!waiting.length) showLatest();
    } catch (error) {
      await recover(error, signal, turn?.control);
    }
    if (!waiting.length) document.body.removeAttribute("aria-busy");
  }
  underWay = null;
}

function showLatest() {
  if (latest !== document) show(latest);
  latest = document;
}

/**
 * Show the study as it stands, with every control at its true value, and say what went wrong.
 * @param {unknown} error
 * @param {AbortSignal} signal
 * @param {string} [control]
 */
async function recover(error, signal, control) {
  waiting.length = 0;
  try {
    const where = facts().where ?? "";
    latest = await fetchScreen(where);
    if (latest.getElementById("due") && !signal.aborted) await run("look", where).catch(() => {});
    showLatest();
    if (!signal.aborted) tell(error instanceof Refusal ? error.message : (facts().unreachable ?? ""), control);
  } catch {
    tell(facts().unreachable ?? "");
  }
}

/** Wait for the job. A refusal is thrown. */
async function follow(mayPreview = false) {
  for (let asked = 0; ; asked++) {
    const job = await ask("GET", "job");
    if (job.refusal) throw new Refusal(job.refusal);
    if (!job.busy) return underWay?.signal.throwIfAborted();
    if (job.preview && mayPreview) {
      mayPreview = false;
      show(await fetchScreen("reading"));
    }
    byId("progress-step").textContent = job.step;
    byId("progress-step").dataset.dots = "•".repeat(asked % 4);
  }
}

/**
 * @param {string} action
 * @param {string} where The screen that is to follow.
 * @param {object} sent
 */
function start(action, where, sent = {}) {
  return ask("POST", `do/${action}`, { ...sent, where, revision: Number(facts(latest).revision) });
}

/**
 * @param {string} action
 * @param {string} where
 * @param {object} [sent]
 */
async function run(action, where, sent) {
  await start(action, where, sent);
  await follow(action === "add");
  latest = await fetchScreen(where);
}

const here = () => facts(latest).where ?? "";

/**
 * @param {string} where
 * @param {string} [control] The id of the control that asks for it.
 */
export function goTo(where, control) {
  inTurn(() => run("look", where), control);
}

/**
 * Do what a control says by the time that its turn comes. If it is gone by then, there is nothing to do.
 * @param {HTMLElement} control
 */
export function act(control) {
  const [id, valuesFor] = [control.getAttribute("id") ?? "", noteInputs(control)];
  inTurn(async () => {
    const own = latest.getElementById(id);
    if (!own) return;
    const { act: action = "", sent = "", then } = own.dataset;
    await run(action, then ?? here(), { content: JSON.parse(sent), given: valuesFor(own) });
  }, id);
}

/** @param {string} name */
async function make(name) {
  await start("make", here(), { content: { name } });
  await follow();
}

/** @param {HTMLElement} link */
export function download(link) {
  inTurn(async () => {
    if (link.dataset.make) await make(link.dataset.make);
    Object.assign(document.createElement("a"), { href: link.getAttribute("href"), download: "" }).click();
  });
}

/**
 * Pictures are drawn one at a time, while nothing else is waiting. One that fails is left blank.
 * @param {HTMLElement} picture
 */
async function draw(picture) {
  const name = picture.dataset.picture ?? "";
  delete picture.dataset.picture;
  const put = () => picture.setAttribute("src", `made/${encodeURIComponent(name)}?inline`);
  await make(name).then(put, () => {});
}

/** @param {Promise<import("./files.js").Found[]>} finding */
export function addFiles(finding) {
  inTurn(async (signal) => {
    const found = await finding;
    const tooLarge = found.find(({ file }) => file.size > Number(facts().limit));
    if (tooLarge) throw new Refusal((facts().tooLarge ?? "").replace("{name}", () => tooLarge.file.name));
    if (!found.length) return;
    const batch = crypto.randomUUID().replaceAll("-", "");
    const bar = /** @type {HTMLProgressElement} */ (byId("progress-bar"));
    try {
      for (const one of found) {
        byId("progress-step").textContent = one.file.name;
        await upload(batch, one, (bytes) => (bar.value = bytes / (one.file.size || 1)), signal);
      }
    } catch (error) {
      await ask("DELETE", `upload/${batch}`);
      throw error;
    } finally {
      bar.removeAttribute("value");
    }
    await run("add", facts(latest).hasTables === "true" ? here() : "reading", { content: { batch } });
  });
}

/** @param {string} address That of a whole study. */
export function remove(address) {
  inTurn(async () => {
    await ask("DELETE", address);
    latest = await fetchScreen(here());
  });
}

export async function cancel() {
  underWay?.abort();
  await ask("DELETE", "job");
}

/** After a reload, wait for any job that is under way, and ask for a screen that has not been made. */
export function resume() {
  if (!document.body.hasAttribute("aria-busy")) takeTurns();
  else
    inTurn(() =>
      follow()
        .catch(() => {})
        .then(() => run("look", here())),
    );
}
