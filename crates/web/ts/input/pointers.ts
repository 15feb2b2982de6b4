// Clicks, taps, and files that are picked or dropped.
import { Button } from "../console.js";
import { act } from "../player/actions.js";
import type { App } from "../player/app.js";
import { sourceOfFile } from "../player/sources.js";
import { listenToTouches } from "./touch.js";

export function listenToPointers(app: App): void {
  const { host, view } = app;
  let pointerType = "";
  view.root.addEventListener("pointerdown", (event) => (pointerType = event.pointerType));
  // A finger counts as a gesture only as it lifts.
  view.root.addEventListener("pointerup", () => app.wakeSound());
  view.root.addEventListener("click", (event) => {
    // Not sooner, because the layout would change under the pointer.
    if (pointerType) view.setDevice(pointerType === "mouse" ? undefined : "touch");
    pointerType = "";
    const target = event.target as Element;
    const link = target.closest("a[label]");
    if (link && host.contains(link)) {
      event.preventDefault();
      app.openTag(link);
    }
    const action = target.closest<HTMLElement>("[data-action]")?.dataset.action;
    if (action && view.root.contains(target)) act(app, action);
    if (view.screen === "playing") view.focus.take();
  });
  // Browsers make no click of a tap while another finger is down, as one is on the controller.
  for (const id of ["tools", "badge"]) {
    view.part(id).addEventListener("touchend", (event) => {
      if (!event.cancelable) return;
      event.preventDefault();
      (event.target as Element).closest("button")?.click();
    });
  }

  /** The Start that ended a pause, until the finger lifts. */
  let spent = 0;
  listenToTouches(view.part("pad"), (buttons) => {
    if (buttons !== 0 && view.screen === "cover") app.play();
    if (buttons & Button.Start && view.screen === "playing" && app.isPaused) {
      spent = Button.Start;
      app.play();
    }
    spent &= buttons;
    app.game?.player.touch(buttons & ~spent);
  });
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointerleave"] as const) {
    view.part("picture").addEventListener(type, (event) => {
      const fires = type !== "pointerleave" && event.buttons === 1;
      app.game?.player.point(...app.display.pixelAt(event), fires);
    });
  }
}

export function listenToFiles(app: App): void {
  const { host, view } = app;
  const useSave = (file: File): void =>
    app.command((commands) => commands.useBatterySave(file), "playing");
  const open = (file: File): void => {
    view.focus.take();
    if (/\.(sav|srm)$/i.test(file.name)) return useSave(file);
    if (!app.offersChoice) return;
    app.open(file.name, () => sourceOfFile(file, file.name)).catch(() => undefined);
  };
  for (const [id, take] of Object.entries({ pick_game: open, pick_save: useSave })) {
    const input = view.part<HTMLInputElement>(id);
    input.addEventListener("change", () => {
      if (input.files?.[0]) take(input.files[0]);
      input.value = "";
    });
  }
  host.addEventListener("dragover", (event) => event.preventDefault());
  host.addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
  });
}
