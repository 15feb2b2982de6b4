export const SAMPLE_RATE = 48_000;

/** Samples, and the moment of the first, counted in samples on the device's clock. */
export interface Block {
  start: number;
  samples: Float32Array;
}

/** A queue of sound, in front of an AudioWorklet. */
export class Sound {
  #context: AudioContext | undefined;
  #speaker: AudioWorkletNode | undefined;
  #gain: GainNode | undefined;
  #level = 1;
  /** When the queue runs out. */
  #end = 0;

  /** Call on every gesture: a browser starts sound only then, and a phone call stops it. */
  async wake(): Promise<void> {
    if (this.#context) return this.#context.resume();
    const context = (this.#context = new AudioContext({ sampleRate: SAMPLE_RATE }));
    if (!isSecureContext) throw new Error("there is no sound unless the page is served by https");
    await context.audioWorklet.addModule(new URL("./sound-worklet.js", import.meta.url));
    this.#gain = new GainNode(context, { gain: this.#level });
    this.#speaker = new AudioWorkletNode(context, "speaker", { outputChannelCount: [1] });
    this.#speaker.connect(this.#gain).connect(context.destination);
  }

  /** Lets the device rest until the next `wake`. */
  sleep(): void {
    void this.#context?.suspend();
  }

  /** From 0 to 100. Squared, so that equal steps sound about equal. */
  setVolume(volume: number): void {
    this.#level = (volume / 100) ** 2;
    if (this.#gain) this.#gain.gain.value = this.#level;
  }

  /** Whether the browser is holding the sound back. Some don't count a gamepad as a gesture. */
  get needsGesture(): boolean {
    return this.#context?.state === "suspended";
  }

  /** How many samples wait. */
  get queued(): number {
    return Math.max(this.#end - this.#now, 0);
  }

  play(samples: Float32Array): void {
    if (!this.#speaker || this.#context?.state !== "running" || samples.length === 0) return;
    const block: Block = { start: Math.max(this.#end, this.#now), samples };
    this.#end = block.start + samples.length;
    this.#speaker.port.postMessage(block, [samples.buffer]);
  }

  /** The first moment that the device cannot take before a message reaches it. */
  get #now(): number {
    const { currentTime = 0, baseLatency = 0 } = this.#context ?? {};
    return Math.round((currentTime + baseLatency) * SAMPLE_RATE);
  }
}
