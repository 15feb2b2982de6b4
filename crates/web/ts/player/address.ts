import type { App } from "./app.js";
import { idOf } from "./sources.js";

/**
 * With the attribute `history`, the address and the tab name the chosen game, and Back returns to
 * the list. Only the fragment changes, because saves are kept by the page's path.
 */
export class Address {
  #pageTitle: string | undefined;
  #isFollowing = false;

  constructor(readonly app: App) {}

  /** Makes the address say what the player shows. */
  update(): void {
    if (!this.#isOurs) return;
    const { game, view } = this.app;
    const source = view.screen === "home" ? undefined : game?.source;
    this.#pageTitle ??= document.title;
    document.title = source ? `${source.title} – ${this.#pageTitle}` : this.#pageTitle;
    // The first screen is the list, also while the game in the address is on its way.
    if (!game || this.#isFollowing || location.hash === this.#fragment(source)) return;
    history.pushState(null, "", location.pathname + location.search + this.#fragment(source));
  }

  /** Makes the player show what the address says. */
  follow(): void {
    if (!this.#isOurs) return;
    const { app } = this;
    const link = this.#links.find((link) => fragmentOf(link) === location.hash);
    this.#isFollowing = true;
    if (app.game && this.#fragment(app.game.source) === location.hash) app.play();
    else if (link) app.openTag(link);
    else app.go("home");
    this.#isFollowing = false;
  }

  get #isOurs(): boolean {
    return this.app.host.hasAttribute("history") && this.app.offersChoice;
  }

  get #links(): Element[] {
    return [...this.app.host.querySelectorAll("a[label]")];
  }

  #fragment(source: { id?: string | undefined; name: string } | undefined): string {
    if (!source) return "";
    const link = this.#links.find((link) => idOf(link) === source.id);
    return link ? fragmentOf(link) : `#file=${encodeURIComponent(source.name)}`;
  }
}

function fragmentOf(link: Element): string {
  return new URL(`#${link.getAttribute("game-id") ?? link.getAttribute("href")}`, location.href)
    .hash;
}
