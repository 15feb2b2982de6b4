import type { View } from "../view/view.js";
import { recall, remember } from "./preferences.js";
import type { Sound } from "./sound.js";

const STEP = 10;
/** What the speaker button brings a volume of 0 up to. */
const RESTORED = 50;

/** The volume, which is remembered, and muting, which is not. */
export class Volume {
  readonly #slider: HTMLInputElement;
  #isMuted = false;

  constructor(
    readonly view: View,
    readonly sound: Sound,
  ) {
    this.#slider = view.part<HTMLInputElement>("volume");
    this.#slider.oninput = (): void => this.step(0);
    this.#slider.value = String(recall("volume") ?? 100);
    this.#apply();
  }

  step(steps: number): void {
    this.#slider.valueAsNumber += steps * STEP;
    this.#isMuted = false;
    this.#apply();
    this.view.say(`Volume ${this.#slider.value}`);
    remember("volume", this.#slider.valueAsNumber);
  }

  toggleMute(): void {
    if (this.#slider.valueAsNumber === 0) return this.step(RESTORED / STEP);
    this.#isMuted = !this.#isMuted;
    this.#apply();
  }

  #apply(): void {
    const volume = this.#isMuted ? 0 : this.#slider.valueAsNumber;
    this.sound.setVolume(volume);
    this.view.flag("muted", volume === 0);
  }
}
