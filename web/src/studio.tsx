/** The studio's page. */

import { effect, untracked } from "@preact/signals";
import { render } from "preact";
import "./credits.ts";
import { forgetLinkOnLeaving, freedom, linked, openLink } from "./studio/state/address.ts";
import { work } from "./studio/state/document.ts";
import { Drafts } from "./studio/state/drafts.ts";
import { startEngine } from "./studio/state/engine.ts";
import { resume } from "./studio/state/keeping.ts";
import { connect, greeting, isServerless, online } from "./studio/state/link.ts";
import { complain } from "./studio/state/notices.ts";
import { startCamera } from "./studio/state/viewport.ts";
import { Toolbox, TopBar, Transport } from "./studio/ui/bars.tsx";
import { Dialogs } from "./studio/ui/dialogs.tsx";
import { Embedded } from "./studio/ui/embedded.tsx";
import { Graphs } from "./studio/ui/graphs.tsx";
import { listenToKeys } from "./studio/ui/keys.ts";
import { Panel } from "./studio/ui/panel.tsx";
import { Sharing } from "./studio/ui/share.tsx";
import { Stage } from "./studio/ui/stage.tsx";
import { Busy, preview, Waiting } from "./studio/ui/waiting.tsx";

const SPARE_TIME = 1000; // ms, after which the first scene is on the screen

function Studio() {
  return (
    <div class="studio">
      <TopBar />
      <Toolbox />
      <Stage />
      <Graphs />
      <Transport />
      <Panel />
      <Dialogs />
      <Sharing />
      <Busy />
    </div>
  );
}

/** The scene that is likely to open, as yet unchecked. */
async function expected() {
  return linked
    ? JSON.parse(await (await linked).text())
    : new Drafts(`atwood.drafts.${document.body.dataset.key}`).all()[0].scene;
}

/** If the browser refuses, the studio needs a network. */
const keepForOffline = () => navigator.serviceWorker?.register("offline.js").catch(() => {});

async function start() {
  const trouble = await openLink().catch((error: Error) => error), given = greeting.peek()!;
  if (freedom === "all") {
    resume(given);
    listenToKeys();
    forgetLinkOnLeaving();
  } else if (given.scene) work.value = { ...work.peek(), scene: given.scene }; // and nothing is stored
  if (trouble) complain(trouble);
  startEngine();
  startCamera();
  await Promise.resolve(); // the scene is sent first, so that the engine loads it while the page is laid out
  render(freedom === "all" ? <Studio /> : <Embedded freedom={freedom} />, document.body);
  if (isServerless) setTimeout(keepForOffline, SPARE_TIME);
}

connect();
render(<Waiting />, document.body);
if (isServerless) expected().then(preview).catch(() => {}); // once it is there, the engine says what is wrong
addEventListener("hashchange", () => location.reload());
const stopWaiting = effect(() => {
  if (!online.value) return;
  stopWaiting();
  untracked(start);
});
