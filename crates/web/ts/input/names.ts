// What keys and gamepad buttons are called in a keymap, and on the screen.
//
// A keymap names a key by its place on a US keyboard. Where the browser tells us the visitor's
// layout, keys stay in their places and are shown by their labels. Where it doesn't, a key goes by
// what it types. Either way, the key that the page names is the one that works.

/** The buttons of the Gamepad API's standard layout, each with its label. */
const BUTTONS = {
  a: "A",
  b: "B",
  x: "X",
  y: "Y",
  leftshoulder: "LB",
  rightshoulder: "RB",
  lefttrigger: "LT",
  righttrigger: "RT",
  back: "Back",
  start: "Start",
  leftstick: "LS",
  rightstick: "RS",
  dpup: "Up",
  dpdown: "Down",
  dpleft: "Left",
  dpright: "Right",
  guide: "Guide",
};
export const BUTTON_NAMES = Object.keys(BUTTONS);

const CODES: Record<string, string> = {
  Enter: "Return",
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Semicolon: ";",
  Quote: "'",
  Backquote: "`",
  Backslash: "\\",
  Comma: ",",
  Period: ".",
  Slash: "/",
};

const labels = new Map([
  ["Return", "Enter"],
  ["Escape", "Esc"],
]);

function nameOfPlace(code: string): string {
  const modifier = code.replace("Control", "Ctrl").replace("Meta", "GUI");
  const [, kind, side] = /^(Ctrl|GUI|Shift|Alt)(Left|Right)$/.exec(modifier) ?? [];
  if (kind) return `${side} ${kind}`;
  return CODES[code] ?? code.replace(/^(Key|Digit|Arrow)/, "").replace("Numpad", "Keypad ");
}

/** ß has no capital of one letter. */
function capital(character: string): string {
  return character.toUpperCase().length === 1 ? character.toUpperCase() : character;
}

/** Asks for the visitor's layout. Only Chromium tells, and in a frame only if it is allowed to. */
export async function readLayout(): Promise<void> {
  const { keyboard } = navigator as { keyboard?: { getLayoutMap(): Promise<Map<string, string>> } };
  const layout = await keyboard?.getLayoutMap().catch(() => undefined);
  layout?.forEach((character, code) => labels.set(nameOfPlace(code), capital(character)));
}

export function nameOfKey({ code, key, location, shiftKey }: KeyboardEvent): string {
  const place = nameOfPlace(code);
  // Other alphabets' keyboards show the Latin letters too, in their US places.
  const isOnKey = /^\p{sc=Latin}$/u.test(key) || (/^[!-~]$/.test(key) && !shiftKey);
  const typed = capital(key);
  if (!isOnKey || location !== 0 || labelOfKey(place) === typed) return place;
  return [...labels].find(([, label]) => label === typed)?.[0] ?? typed;
}

/** The name may be a chord, such as `Ctrl+Z`. */
export function labelOfKey(name: string): string {
  return name.replace(/[^+]+$/, (key) => labels.get(key) ?? key);
}

export function labelOfButton(name: string): string {
  return BUTTONS[name as keyof typeof BUTTONS] ?? name;
}
