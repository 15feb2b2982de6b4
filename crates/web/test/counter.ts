/** Where the counter shows its count, and pad 1 as a sum of `Button`s. */
export const COUNT = 0x00;
export const PAD = 0x01;

// prettier-ignore
const PROGRAM = [
  0xa9, 0x01, 0x8d, 0x16, 0x40, // loop: lda #1; sta $4016
  0xa9, 0x00, 0x8d, 0x16, 0x40, //       lda #0; sta $4016
  0xa2, 0x08,                   //       ldx #8
  0xad, 0x16, 0x40, 0x4a,       // bit:  lda $4016; lsr
  0x66, 0x02, 0xca, 0xd0, 0xf7, //       ror $02; dex; bne bit
  0xa5, 0x01, 0x49, 0xff,       //       lda PAD; eor #$FF
  0x25, 0x02, 0x4a,             //       and $02; lsr
  0x90, 0x03, 0xee, 0x00, 0x60, //       bcc show; inc $6000
  0xa5, 0x02, 0x85, 0x01,       // show: lda $02; sta PAD
  0xad, 0x00, 0x60, 0x85, 0x00, //       lda $6000; sta COUNT
  0x4c, 0x00, 0xc0,             //       jmp loop
];

/** A game that counts presses of A in its battery RAM. Builds differ in an unused byte. */
export function counter(build = 0): Buffer {
  const rom = Buffer.alloc(16 + 0x4000);
  rom.set([0x4e, 0x45, 0x53, 0x1a, 1, 0, 0x02]);
  rom.set([...PROGRAM, build], 16);
  rom.set([0x00, 0xc0, 0x00, 0xc0, 0x00, 0xc0], rom.length - 6);
  return rom;
}

/** A game that counts the CPU's time at $00 and $01. */
export function clock(): Buffer {
  const rom = counter();
  // loop: inc $00; bne loop; inc $01; jmp loop
  rom.set([0xe6, 0x00, 0xd0, 0xfc, 0xe6, 0x01, 0x4c, 0x00, 0xc0], 16);
  return rom;
}
