import type { App } from "./app.js";

/** Does an action of the keymap, or what a button's `data-action` names. */
export function act(app: App, action: string): void {
  const { game, host, view } = app;
  switch (action) {
    case "play":
      return app.play();
    case "start":
      if (view.screen === "playing" && app.isPaused) app.play();
      return;
    case "back":
      if (view.screen === "controls") return app.command(() => undefined, "menu");
      if (app.offersChoice && ["cover", "question"].includes(view.screen)) return app.go("home");
      return app.play();
    case "new_game":
      return app.answer();
    case "start_over":
      if (game) game.resume = undefined;
      return app.play();
    case "pause":
      return app.isPaused ? app.play() : app.setPaused(true);
    case "frame_step":
      app.setPaused(true);
      game?.player.step(game.nes);
      return game && app.display.show(game.nes);
    case "slow_motion":
      return view.flag("slow", game?.player.toggleSlowMotion() ?? false);
    case "menu":
    case "help":
      if (view.screen === "menu" || view.screen === "controls") return app.play();
      if (view.screen === "cover") app.play();
      return app.command(() => undefined, action === "help" ? "controls" : "menu");
    case "controls":
    case "home":
      return app.go(action);
    case "reset_controls":
      return app.bindings.reset();
    case "reset":
      game?.nes.reset();
      view.say("Reset");
      return app.play();
    case "power":
      return app.command((commands) => commands.powerCycle(), "playing");
    case "save_state":
      return app.command((commands) => commands.saveState());
    case "load_state":
      return app.command((commands) => commands.loadState());
    case "undo":
      return app.command((commands) => commands.undo());
    case "sprite_limit":
      return app.command((commands) => commands.toggleSpriteLimit());
    case "overclock":
      return app.command((commands) => commands.nextOverclock());
    case "download":
      return app.command((commands) => commands.download());
    case "pick_game":
    case "pick_save":
      return view.part(action).click();
    case "mute":
      return app.volume.toggleMute();
    case "volume_down":
    case "volume_up":
      return app.volume.step(action === "volume_up" ? 1 : -1);
    case "fullscreen":
      (host.matches(":fullscreen") ? document.exitFullscreen() : host.requestFullscreen()).catch(
        () => view.say("Full screen is not allowed here"),
      );
      return;
    case "dismiss":
      return view.closeWarning();
  }
}
