import { HEIGHT, WIDTH, init } from "../console.js";
import { Bindings } from "../input/bindings.js";
import { type Screen, View } from "../view/view.js";
import { Address } from "./address.js";
import { Commands } from "./commands.js";
import { Display } from "./display.js";
import { explain, reason } from "./errors.js";
import { nameIn } from "./files.js";
import { Game } from "./game.js";
import { Sound } from "./sound.js";
import { type Source, addressOf, idOf, sourceOfTag } from "./sources.js";
import { Volume } from "./volume.js";

const SAVE_INTERVAL_MS = 1000;

/** What is behind one `<nes-player>`: its game, the screen that it shows, and its loop. */
export class App {
  readonly view: View;
  readonly display: Display;
  readonly volume: Volume;
  readonly bindings: Bindings;
  readonly address = new Address(this);
  game: Game | undefined;
  readonly #sound = new Sound();
  #tasks: Promise<unknown> = Promise.resolve();
  /** The game stands still while any task waits. */
  #waiting = 0;
  #nextSave = 0;

  constructor(readonly host: HTMLElement) {
    this.view = new View(host);
    this.display = new Display(this.view.part<HTMLCanvasElement>("picture"));
    this.volume = new Volume(this.view, this.#sound);
    this.bindings = new Bindings(this.view);
  }

  /** Whether the visitor may choose the game. */
  get offersChoice(): boolean {
    return !this.host.getAttribute("src");
  }

  get isPaused(): boolean {
    return this.view.screen !== "playing" || (this.game?.player.paused ?? true);
  }

  /** Opens the game that the element or one of its links describes. */
  openTag(tag: Element): void {
    // Not in the queue, so that the game and the emulator load side by side.
    const source = sourceOfTag(tag);
    for (const result of [source, this.open(nameIn(addressOf(tag)), () => source)]) {
      // `open` shows the failure.
      result.catch(() => undefined);
    }
  }

  /** On failure the present game stays. */
  open(name: string, read: () => Promise<Source>): Promise<void> {
    return this.#queue(async () => {
      this.view.flag("loading", true);
      try {
        await init();
        // First, in case the same game is being opened again.
        this.#store(true);
        const others = [...document.querySelectorAll("nes-player[src], nes-player a[label]")];
        const game = await explain(`Cannot open ${name}`, async () =>
          Game.open(await read(), others.map(idOf)),
        );
        await game.showCover(this.display);
        this.game?.free();
        this.game = game;
        this.#present(game);
        this.host.dispatchEvent(new Event("load"));
      } catch (error) {
        if (this.view.screen === "loading") this.go("failed");
        this.host.dispatchEvent(new ErrorEvent("error", { error, message: reason(error) }));
        throw error;
      } finally {
        this.view.flag("loading", false);
      }
    });
  }

  #present(game: Game): void {
    const { nes, player, resume, source } = game;
    const { view } = this;
    view.root.style.setProperty("--shape", String((WIDTH * nes.pixelAspect) / HEIGHT));
    view.setTitle(source.title);
    view.warn(game.takeNotices().join(" "));
    view.flag("loaded", true);
    view.flag("slow", false);
    view.flag("saves", nes.savedGame() !== undefined);
    view.flag("resumes", resume !== undefined);
    view.part("asked").textContent = player.question ?? "";
    const offers = player.offers().map(({ name, age }, index) => {
      return { note: name, time: Date.now() - age, use: () => this.answer(index) };
    });
    view.list("offers", offers);
    this.bindings.attach(player);
    this.setPaused(false);
    this.go(player.question ? "question" : "cover");
  }

  answer(offer?: number): void {
    this.game?.answer(offer);
    this.play();
  }

  play(): void {
    const { game } = this;
    if (!game) return;
    if (game.player.question) return this.go("question");
    if (game.resume) game.player.resume(game.nes, game.resume);
    this.setPaused(false);
    this.go("playing");
    this.wakeSound();
  }

  setPaused(isPaused: boolean): void {
    if (this.game) this.game.player.paused = isPaused;
    this.view.flag("paused", isPaused);
  }

  go(screen: Screen): void {
    this.bindings.cancel();
    this.view.show(screen);
    this.address.update();
    this.game?.player.letGo();
    if (this.game && screen === "playing") this.game.resume = undefined;
  }

  /** Runs tasks one after another, and shows their failures. */
  #queue(task: () => Promise<void>): Promise<void> {
    this.#waiting += 1;
    const done = this.#tasks.then(task).finally(() => (this.#waiting -= 1));
    this.#tasks = done.catch((error: unknown) => this.view.warn(`${reason(error)}.`));
    return done;
  }

  /** Queues a command, and then shows `next`. */
  command(run: (commands: Commands) => Promise<void> | void, next?: Screen): void {
    void this.#queue(async () => {
      const { game, view } = this;
      if (!game || game.player.question) return view.say("Start a game first");
      const commands = new Commands(game, view, this.display);
      view.warn("");
      try {
        await run(commands);
        if (next) this.go(next);
      } finally {
        this.#store();
        if (view.screen === "menu") commands.fillMenu(this.command.bind(this));
      }
    });
  }

  wakeSound(): void {
    if (!["playing", "menu", "controls"].includes(this.view.screen)) return;
    this.#sound.wake().catch((error: unknown) => this.view.warn(`${reason(error)}.`));
  }

  /** The page may never be seen again. */
  leave(): void {
    this.#sound.sleep();
    this.#store(true);
  }

  /** What can't be stored stays in memory, and is tried again every second. */
  #store(isLeaving = false): void {
    this.game?.store(isLeaving).then(
      () => this.view.setTrouble(""),
      (error: unknown) => {
        const advice = this.game?.nes.savedGame() ? " The menu can download the battery save." : "";
        this.view.setTrouble(`Your progress is not saved: ${reason(error)}.${advice}`);
      },
    );
  }

  /** Call at every refresh of the display. */
  tick(now: number): void {
    const { game, view } = this;
    if (!game || this.#waiting > 0) return;
    if (now >= this.#nextSave) {
      this.#nextSave = now + SAVE_INTERVAL_MS;
      this.#store();
      const notices = game.takeNotices();
      if (notices.length > 0) view.warn(notices.join(" "));
      view.flag("needs-gesture", this.#sound.needsGesture);
    }
    if (view.screen !== "playing") return;

    const { nes, player } = game;
    const wasJammed = nes.isJammed;
    if (player.advance(nes, now, this.#sound.queued)) this.display.show(nes);
    this.#sound.play(player.takeSound());
    if (nes.isJammed && !wasJammed) view.warn("The game has crashed. The menu can reset it.");
    if (player.undidSave) view.say("Rewinding undid a save. It is kept in the menu.");
  }
}
