// `<nes-player>`. Importing this file defines it.
import { type Console, HEIGHT, WIDTH, init } from "./console.js";
import { Commands } from "./player/commands.js";
import { Display } from "./player/display.js";
import { explain, reason } from "./player/errors.js";
import { bytesOf, nameIn } from "./player/files.js";
import { Game, type Source } from "./player/game.js";
import { Gamepads } from "./player/gamepads.js";
import { Keyboard } from "./player/keyboard.js";
import { Sound } from "./player/sound.js";
import { listenToTouches } from "./player/touch.js";
import { type Screen, View } from "./player/view.js";
import { Volume } from "./player/volume.js";

const SAVE_INTERVAL_MS = 1000;

/**
 * Plays the game at `src`, or else one that the visitor picks. It fires `load` when a game is
 * ready, and `error` when one cannot be opened.
 */
export class NesPlayer extends HTMLElement {
  static readonly observedAttributes = ["src"];

  readonly #view = new View(this);
  readonly #display = new Display(this.#view.part<HTMLCanvasElement>("picture"));
  readonly #sound = new Sound();
  readonly #volume = new Volume(this.#view, this.#sound);
  readonly #keyboard = new Keyboard();
  readonly #gamepads = new Gamepads();
  #game: Game | undefined;
  /** The `src` that was last acted on; `null` is none, and `undefined` is never. */
  #src: string | null | undefined;
  #connection: AbortController | undefined;
  #tasks: Promise<unknown> = Promise.resolve();
  /** The game stands still while any task waits. */
  #waiting = 0;
  #nextSave = 0;

  constructor() {
    super();
    this.#listenToKeys();
    this.#listenToPointers();
    this.#listenToFiles();
  }

  /** The console of the game that is loaded. It is freed when another is. */
  get console(): Console | undefined {
    return this.#game?.nes;
  }

  get paused(): boolean {
    return this.#view.screen !== "playing" || (this.#game?.player.paused ?? true);
  }

  /** Opens a game. With no `id`, its saves are kept like those of a file that the visitor picks. */
  async load(rom: Blob | Uint8Array, name: string, id?: string): Promise<void> {
    await this.#open(name, async () => ({
      rom: rom instanceof Blob ? await bytesOf(rom) : rom,
      name,
      title: name,
      id,
    }));
  }

  /**
   * Starts the game, where it was last left if that is on offer. Sound needs a gesture. While the
   * visitor is being asked which save to continue, it is the answer that starts the game.
   */
  play(): void {
    const game = this.#game;
    if (!game) return;
    if (game.player.question) return this.#go("question");
    if (game.resume) game.player.resume(game.nes, game.resume);
    this.#setPaused(false);
    this.#go("playing");
    this.#wakeSound();
  }

  pause(): void {
    this.#setPaused(true);
  }

  connectedCallback(): void {
    const { signal } = (this.#connection = new AbortController());
    const onVisibility = (): void => (document.hidden ? this.#leave() : this.#wakeSound());
    document.addEventListener("visibilitychange", onVisibility, { signal });
    window.addEventListener("pagehide", () => this.#leave(), { signal });
    const onFrame = (now: number): void => {
      if (signal.aborted) return;
      requestAnimationFrame(onFrame);
      if (this.#game && !document.hidden) this.#tick(this.#game, now);
    };
    requestAnimationFrame(onFrame);
    this.attributeChangedCallback();
  }

  disconnectedCallback(): void {
    this.#connection?.abort();
    this.#leave();
  }

  attributeChangedCallback(): void {
    // Later, so that the attributes that are set with `src` are there too.
    queueMicrotask(() => {
      const src = this.getAttribute("src");
      if (!this.isConnected || src === this.#src) return;
      this.#src = src;
      this.#view.flag("picks", !src);
      if (src) this.#fetch(src, this);
      else if (!this.#game) this.#go("home");
    });
  }

  /** `tag` is this element or a link in it, whose attributes describe the game. */
  #fetch(address: string, tag: Element): void {
    const url = new URL(address, document.baseURI);
    const name = nameIn(url);
    const title = tag.getAttribute("label") ?? name;
    const id = idOf(tag);
    const opened = this.#open(name, async () => {
      // A new build under the old address must not wait for a cache to expire.
      const response = await fetch(url, { cache: "no-cache" });
      if (!response.ok) throw new Error(`the server answers ${response.status}`);
      const region = tag.getAttribute("region") ?? undefined;
      return { rom: await bytesOf(await response.blob()), name, title, id, region };
    });
    opened.catch(() => undefined);
  }

  /** On failure the present game stays. */
  #open(name: string, read: () => Promise<Source>): Promise<void> {
    return this.#queue(async () => {
      try {
        await init();
        // First, in case the same game is being opened again.
        this.#store(true);
        const others = [...document.querySelectorAll("nes-player[src], nes-player a[label]")];
        const game = await explain(`Cannot open ${name}`, async () =>
          Game.open(await read(), others.map(idOf)),
        );
        await game.showCover(this.#display);
        this.#game?.free();
        this.#game = game;
        this.#present(game);
        this.dispatchEvent(new Event("load"));
      } catch (error) {
        if (this.#view.screen === "loading") this.#go("failed");
        this.dispatchEvent(new ErrorEvent("error", { error, message: reason(error) }));
        throw error;
      }
    });
  }

  #present(game: Game): void {
    const { nes, player, resume, source } = game;
    const view = this.#view;
    view.root.style.setProperty("--shape", String((WIDTH * nes.pixelAspect) / HEIGHT));
    view.setTitle(source.title);
    view.warn(game.takeNotices().join(" "));
    view.nameKeys(player);
    view.flag("loaded", true);
    view.flag("saves", nes.savedGame() !== undefined);
    view.flag("resumes", resume !== undefined);
    view.part("asked").textContent = player.question ?? "";
    const offers = player.offers().map(({ name, age }, index) => {
      return { note: name, time: Date.now() - age, use: () => this.#answer(index) };
    });
    view.list("offers", offers);
    this.#setPaused(false);
    this.#go(player.question ? "question" : "cover");
  }

  #answer(offer?: number): void {
    this.#game?.answer(offer);
    this.play();
  }

  /** Runs tasks one after another, and shows their failures. */
  #queue(task: () => Promise<void>): Promise<void> {
    this.#waiting += 1;
    const done = this.#tasks.then(task).finally(() => (this.#waiting -= 1));
    this.#tasks = done.catch((error: unknown) => this.#view.warn(`${reason(error)}.`));
    return done;
  }

  /** Queues a command, and then shows `next`. */
  #command(run: (commands: Commands) => Promise<void> | void, next?: Screen): void {
    void this.#queue(async () => {
      const game = this.#game;
      if (!game || game.player.question) return this.#view.say("Start a game first");
      const commands = new Commands(game, this.#view, this.#display);
      this.#view.warn("");
      try {
        await run(commands);
        if (next) this.#go(next);
      } finally {
        this.#store();
        if (this.#view.screen === "menu") commands.fillMenu(this.#command.bind(this));
      }
    });
  }

  #go(screen: Screen): void {
    const wantsFocus = this.matches(":focus-within") || (this.autofocus && !this.#hasStarted);
    this.#view.screen = screen;
    this.#game?.player.letGo();
    if (this.#game && screen === "playing") this.#game.resume = undefined;
    if (wantsFocus) this.#view.focus();
  }

  get #hasStarted(): boolean {
    return this.#view.screen === "playing" || this.#view.screen === "menu";
  }

  #setPaused(isPaused: boolean): void {
    if (this.#game) this.#game.player.paused = isPaused;
    this.#view.flag("paused", isPaused);
  }

  #wakeSound(): void {
    if (!this.#hasStarted) return;
    this.#sound.wake().catch((error: unknown) => this.#view.warn(`${reason(error)}.`));
  }

  /** The page may never be seen again. */
  #leave(): void {
    this.#sound.sleep();
    this.#store(true);
  }

  /** What can't be stored stays in memory, and is tried again every second. */
  #store(isLeaving = false): void {
    this.#game?.store(isLeaving).then(
      () => this.#view.setTrouble(""),
      (error: unknown) => {
        const advice = this.#game?.nes.savedGame()
          ? " The menu can download the battery save."
          : "";
        this.#view.setTrouble(`Your progress is not saved: ${reason(error)}.${advice}`);
      },
    );
  }

  #tick(game: Game, now: number): void {
    const { nes, player } = game;
    for (const action of this.#gamepads.poll(player)) {
      if (this.#view.screen === "playing") this.#act(action);
      else if (this.#view.screen === "menu" && ["b", "menu"].includes(action)) this.play();
      else this.#view.steer(action);
    }
    if (this.#waiting > 0) return;
    if (now >= this.#nextSave) {
      this.#nextSave = now + SAVE_INTERVAL_MS;
      this.#store();
      const notices = game.takeNotices();
      if (notices.length > 0) this.#view.warn(notices.join(" "));
    }
    if (this.#view.screen !== "playing") return;

    const wasJammed = nes.isJammed;
    if (player.advance(nes, now, this.#sound.queued)) this.#display.show(nes);
    this.#sound.play(player.takeSound());
    if (nes.isJammed && !wasJammed) this.#view.warn("The game has crashed. The menu can reset it.");
    if (player.undidSave) this.#view.say("Rewinding undid a save. It is kept in the menu.");
  }

  /** Does an action of the keymap, or what a button's `data-action` names. */
  #act(action: string): void {
    const game = this.#game;
    switch (action) {
      case "play":
        return this.play();
      case "new_game":
        return this.#answer();
      case "start_over":
        if (game) game.resume = undefined;
        return this.play();
      case "pause":
        return this.paused ? this.play() : this.pause();
      case "frame_step":
        this.pause();
        game?.player.step(game.nes);
        return game && this.#display.show(game.nes);
      case "slow_motion":
        return this.#view.say(game?.player.toggleSlowMotion() ? "Slow motion" : "Full speed");
      case "menu":
      case "help":
        if (this.#view.screen === "menu") return this.play();
        if (this.#view.screen === "cover") this.play();
        return this.#command(() => undefined, "menu");
      case "home":
        return this.#go("home");
      case "reset":
        game?.nes.reset();
        return this.play();
      case "power":
        return this.#command((commands) => commands.powerCycle(), "playing");
      case "save_state":
        return this.#command((commands) => commands.saveState());
      case "load_state":
        return this.#command((commands) => commands.loadState());
      case "undo":
        return this.#command((commands) => commands.undo());
      case "download":
        return this.#command((commands) => commands.download());
      case "pick_game":
      case "pick_save":
        return this.#view.part(action).click();
      case "mute":
        return this.#volume.toggleMute();
      case "volume_down":
      case "volume_up":
        return this.#volume.step(action === "volume_up" ? 1 : -1);
      case "fullscreen":
        (this.matches(":fullscreen") ? document.exitFullscreen() : this.requestFullscreen()).catch(
          () => this.#view.say("Full screen is not allowed here"),
        );
        return;
      case "dismiss":
        return this.#view.closeWarning();
    }
  }

  #listenToKeys(): void {
    this.addEventListener("keydown", (event) => {
      if (!this.#game) return;
      if (this.#view.screen === "playing") {
        this.#wakeSound();
        const action = this.#keyboard.down(this.#game.player, event);
        if (action) this.#act(action);
      } else if (event.key === "Escape" && !event.repeat) {
        this.play();
      }
    });
    this.addEventListener("keyup", (event) => {
      if (this.#game) this.#keyboard.up(this.#game.player, event);
    });
    this.addEventListener("focusout", () => {
      if (this.#game) this.#keyboard.releaseAll(this.#game.player);
    });
  }

  #listenToPointers(): void {
    const view = this.#view;
    view.root.addEventListener("pointerdown", (event) => {
      if (event.pointerType === "touch") view.flag("touch", true);
    });
    // A finger counts as a gesture only as it lifts.
    view.root.addEventListener("pointerup", () => this.#wakeSound());
    view.root.addEventListener("click", (event) => {
      const target = event.target as Element;
      const link = target.closest("a");
      if (link && this.contains(link) && link.hasAttribute("label")) {
        event.preventDefault();
        this.#fetch(link.href, link);
      }
      const action = target.closest<HTMLElement>("[data-action]")?.dataset.action;
      if (action) this.#act(action);
      if (view.screen === "playing") view.focus();
    });
    listenToTouches(view.part("pad"), (buttons) => {
      if (buttons !== 0 && view.screen === "cover") this.play();
      this.#game?.player.touch(buttons);
    });
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointerleave"] as const) {
      view.part("picture").addEventListener(type, (event) => {
        const fires = type !== "pointerleave" && event.buttons === 1;
        this.#game?.player.point(...this.#display.pixelAt(event), fires);
      });
    }
  }

  #listenToFiles(): void {
    const useSave = (file: File): void =>
      this.#command((commands) => commands.useBatterySave(file), "playing");
    const open = (file: File): void => {
      this.#view.focus();
      if (/\.(sav|srm)$/i.test(file.name)) useSave(file);
      else if (!this.#src) this.load(file, file.name).catch(() => undefined);
    };
    for (const [id, take] of Object.entries({ pick_game: open, pick_save: useSave })) {
      const input = this.#view.part<HTMLInputElement>(id);
      input.addEventListener("change", () => {
        if (input.files?.[0]) take(input.files[0]);
        input.value = "";
      });
    }
    this.addEventListener("dragover", (event) => event.preventDefault());
    this.addEventListener("drop", (event) => {
      event.preventDefault();
      if (event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
    });
  }
}

/** The id of the game that an element or a link offers. By default it is the ROM's address. */
function idOf(tag: Element): string {
  const url = new URL(tag.getAttribute("src") ?? tag.getAttribute("href") ?? "", document.baseURI);
  return tag.getAttribute("game-id") ?? url.origin + url.pathname + url.search;
}

customElements.define("nes-player", NesPlayer);

declare global {
  interface HTMLElementTagNameMap {
    "nes-player": NesPlayer;
  }
}
