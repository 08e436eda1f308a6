// The thermal page: segment, enrol and identify from a thermal camera's files.

import { byId } from "../site/dom";
import { introduce, startPeople } from "./people";
import { current, startSources } from "./sources";
import { clear, examine, say, show } from "./view";

let latest = 0;
let queue = Promise.resolve();

/** Changes are worked through in order, and those that a later one has overtaken are not drawn. */
function refresh(first?: () => Promise<void>) {
  const turn = ++latest;
  introduce();
  byId("figures").ariaBusy = "true";
  queue = queue.then(async () => {
    try {
      await first?.();
      if (turn !== latest) return;
      const capture = await current();
      if (capture) return show(capture, await examine(capture));
      clear();
      say("No files yet", "Choose or drop a thermal camera’s files.");
    } catch (error) {
      clear();
      say("This cannot be shown", (error as Error).message, "problem");
    } finally {
      byId("figures").ariaBusy = `${turn !== latest}`;
    }
  });
}

clear();
startSources(refresh);
startPeople();
refresh();
