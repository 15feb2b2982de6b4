/* The screen, pads, sprites, rooms and text, for a game that starts from this library and not
 * from neslib. main() begins with the screen off, the palette black and sound ready. */
#ifndef NESTEGG_CORE_H
#define NESTEGG_CORE_H

/* Frames (nmi.s) */

extern unsigned char ne_frame_count, ne_scroll_x, ne_scroll_y;
#pragma zpsym("ne_frame_count")
#pragma zpsym("ne_scroll_x")
#pragma zpsym("ne_scroll_y")
/* Tests watch this byte: set it to 1. */
extern unsigned char ne_game_won;

/* Hands the sprites, queued writes and scroll to the next NMI, and returns after it. */
void ne_frame_wait(void);
void ne_screen_on(void);
void ne_screen_off(void);

/* Pads (pads.s) */

#define NE_BUTTON_A      0x80
#define NE_BUTTON_B      0x40
#define NE_BUTTON_SELECT 0x20
#define NE_BUTTON_START  0x10
#define NE_BUTTON_UP     0x08
#define NE_BUTTON_DOWN   0x04
#define NE_BUTTON_LEFT   0x02
#define NE_BUTTON_RIGHT  0x01

extern unsigned char ne_pad_held[2], ne_pad_pressed[2];
#pragma zpsym("ne_pad_held")
#pragma zpsym("ne_pad_pressed")

void ne_pads_read(void);

/* Colours (palette.s) */

/* Chooses 32 colours for the three calls below. They are not copied. */
void __fastcall__ ne_palette_load(const unsigned char *colours);
/* Queues the palette at a darkness of 0 to 4. Returns 0 if the queue is full. */
unsigned char __fastcall__ ne_palette_show(unsigned char darkness);
void ne_screen_fade_in(void);
void ne_screen_fade_out(void);

/* Sprites (sprites.s), listed anew each frame. They show one line below their y. */

#define NE_BEHIND 0x20
#define NE_FLIP_H 0x40
#define NE_FLIP_V 0x80
#define NE_METASPRITE_END 0x80

void ne_sprites_begin(void);
void __fastcall__ ne_sprite(unsigned char x, unsigned char y, unsigned char attributes,
                            unsigned char tile);
/* The list is neslib's: x, y, tile and attributes of each sprite, then NE_METASPRITE_END.
 * `flags` is XORed into the attributes. NE_FLIP_H mirrors a list of your own within the 16 pixels
 * from x. A frame from sprites/ has x, y at the middle of its bottom edge, and is mirrored in place. */
void __fastcall__ ne_metasprite(unsigned char x, unsigned char y, unsigned char flags,
                                const unsigned char *list);
void ne_sprites_end(void);

/* The background (vram.s, room.s, text.s). Calls with a result queue their writes for the next
 * frame, and return 0 if the queue is full. It is never full while the screen is off. */

/* The address of a tile. */
#define NE_AT(column, row) (0x2000 + (row) * 32 + (column))

/* Five bytes for each id: four tiles and a palette. */
extern const unsigned char *ne_metatiles;
#pragma zpsym("ne_metatiles")

/* These two need the screen off. */
void __fastcall__ ne_vram_clear(unsigned char tile);
void __fastcall__ ne_room_draw(const unsigned char *cells);

/* A cell is row * 16 + column. */
unsigned char __fastcall__ ne_room_set_cell(unsigned char cell, unsigned char id);
unsigned char __fastcall__ ne_room_set_palette(unsigned char cell, unsigned char palette);
unsigned char __fastcall__ ne_vram_copy(unsigned address, const unsigned char *bytes,
                                        unsigned char length);
/* The font has only capitals, so lower case shows as those. */
unsigned char __fastcall__ ne_text(unsigned address, const char *text);
/* Takes each byte as a tile number, for a game with its own lower-case tiles. */
unsigned char __fastcall__ ne_text_copy(unsigned address, const char *text);
/* In decimal, with leading zeros. A value too large for the digits shows as nines. */
unsigned char __fastcall__ ne_number(unsigned address, unsigned value, unsigned char digits);

#endif
