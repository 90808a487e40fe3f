// The page's side of service-worker.ts.

import { fetchRest } from "../rest.ts";
import { filesFor } from "../worker/engines.ts";
import { language } from "../worker/spawn.ts";

/** The service worker keeps a language's files from their first use, and some of those came before it did. */
function keepLanguage(): void {
  navigator.serviceWorker.controller?.postMessage({ keep: filesFor(language ?? "rust") });
}

/** Fetches all that the first verdict did not need, and makes the page work offline. `onUpdate` gets the way to a new deploy, once that has been downloaded whole. */
export async function keepOffline(onUpdate: (reload: () => void) => void): Promise<void> {
  await fetchRest();
  // An insecure origin or a private window has no service worker, and the page then needs the network.
  const { serviceWorker } = navigator;
  const wasControlled = serviceWorker.controller !== null;
  const registration = await serviceWorker.register("service-worker.js");
  let isAsked = false;
  const reload = (): void => {
    isAsked = true;
    if (registration.waiting) registration.waiting.postMessage("take over");
    else location.reload();
  };
  const offer = (): void => {
    if (registration.waiting && registration.active) onUpdate(reload);
  };
  const watch = (): void => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
  serviceWorker.addEventListener("controllerchange", () => {
    if (isAsked) location.reload();
    else if (wasControlled) onUpdate(reload);
    else keepLanguage();
  });
  if (wasControlled) keepLanguage();
  await registration.update();
}
