/** The connection to the engine. Answers come in the order of their requests. */

import { signal } from "@preact/signals";
import { declare } from "../model/declared.ts";
import type { Greeting } from "../model/protocol.ts";
import { type Line, toServer, toWorker } from "./lines.ts";

export const greeting = signal<Greeting | null>(null);
export const online = signal(false);
/** Why there is no connection, unless one is just being made. */
export const refusal = signal("");
/** The share of the engine that has loaded, if it runs in this browser. */
export const progress = signal(0);
/** Whether one request has been at work for long. */
export const stalled = signal(false);
/** How often the engine has been started afresh, and so has forgotten its scene. */
export const restarts = signal(0);

/** The browser edition's page names its worker. */
const WORKER = globalThis.document?.body.dataset.engine;
export const isServerless = !!WORKER;

export class Offline extends Error {
  override message = WORKER
    ? "The engine is starting again. Try this once more in a moment."
    : "The studio's server cannot be reached. Start it again with: atwood studio";
}

/** The simulation has been stopped and forgotten. */
export class Lost extends Error {}

const STOPPED = "The server has stopped. Your work is kept here: start it again with atwood studio.";
const RETRY = 700, LONG = 3000; // ms
let line: Line, isGreeted = false, watch = 0, overrides: Partial<Greeting> = {};
let waiting: { resolve(result: never): void; reject(error: Error): void }[] = [];

export function connect() {
  const listener = { reply, failure, progress: (share: number) => progress.value = share };
  [line, isGreeted, progress.value] = [WORKER ? toWorker(WORKER, listener) : toServer(listener), false, 0];
  waiting = [{ resolve: greet, reject: (error) => error.constructor === Error && (refusal.value = error.message) }];
}

function reply(text: string) {
  const { result, error, lost } = JSON.parse(text), { resolve, reject } = waiting.shift()!;
  error === undefined ? resolve(result as never) : reject(lost ? new Lost(error) : new Error(error));
  watchOldest();
}

function failure(cause: string) {
  if (WORKER && isGreeted) return restart("the engine stopped on this scene; make it simpler, or undo the last edit");
  online.value = false;
  refusal.value = WORKER ? `The engine did not start, as ${cause}.` : cause || refusal.value || STOPPED;
  refuseAll(new Offline());
  if (!WORKER) setTimeout(connect, RETRY);
}

function refuseAll(error: Error) {
  waiting.splice(0).forEach(({ reject }) => reject(error));
  watchOldest();
}

function watchOldest() {
  clearTimeout(watch);
  stalled.value = false;
  if (isGreeted && waiting.length) watch = setTimeout(() => stalled.value = true, LONG);
}

/** Leaves the engine's present work, which then stops, for a new connection. The scene is loaded again. */
export function reconnect() {
  line.close();
  online.value = false;
  refuseAll(new Offline());
  connect();
}

/** The same, but the scene may be what hangs, so it waits for the user's next move. */
export function restart(reason: string) {
  line.close();
  refuseAll(new Lost(reason));
  restarts.value++;
  connect();
}

function greet(received: Greeting) {
  declare(received.catalogue);
  [isGreeted, progress.value, refusal.value] = [true, 1, ""];
  greeting.value = { ...received, ...overrides };
  online.value = true;
}

/** Changes the greeting, and every later one. */
export function override(changes: Partial<Greeting>) {
  greeting.value = { ...greeting.peek()!, ...overrides = changes };
}

export function ask<Result>(method: string, fields: object = {}): Promise<Result> {
  if (!online.peek()) return Promise.reject(new Offline());
  const request = `${method} ${JSON.stringify(fields)}`, { mostBytes } = greeting.peek()!;
  if (request.length > mostBytes / 4 && new Blob([request]).size > mostBytes) {
    return Promise.reject(
      new Error(`This is more than the ${mostBytes >> 20} MB that the studio takes at once; make it smaller.`),
    );
  }
  line.send(request);
  return new Promise((resolve, reject) => waiting.push({ resolve, reject }) === 1 && watchOldest());
}
