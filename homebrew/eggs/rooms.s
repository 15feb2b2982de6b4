; The rooms. A test checks each par against the solver.

.include "game.inc"

.macro centred text
    .assert .strlen(text) <= CARD_WIDTH, error, "too long for the card"
    .res (CARD_WIDTH - .strlen(text)) / 2, ' '
    .byte text
    .res (CARD_WIDTH - .strlen(text) + 1) / 2, ' '
.endmacro

.macro define_room number, palette, par, name, hint1, hint2
    .ident(.sprintf("palette%d", number)) = palette
    .ident(.sprintf("par%d", number)) = par
    .ident(.sprintf("cells%d", number)):
    .incbin .sprintf("room%02d.bin", number)
    .ident(.sprintf("text%d", number)):
    centred name
    centred hint1
    centred hint2
.endmacro

; A table of `prefix1` onward, each shifted right.
.macro by_room prefix, shift
    .repeat ROOMS, index
        .byte <(.ident(.sprintf("%s%d", prefix, index + 1)) >> shift)
    .endrepeat
.endmacro

.rodata

define_room  1, day,      6, "KNOCK KNOCK",    "PUSH EGGS AT THE WALL.",   "THREE KNOCKS HATCH ONE."
define_room  2, day,      7, "PASS IT ON",     "EGGS PASS A PUSH ALONG.",  "THE LAST ONE CRACKS."
define_room  3, day,      6, "TRUE COLOURS",   "A WALL OF ITS OWN COLOUR", "HATCHES AN EGG AT ONCE."
define_room  4, day,      7, "SOFT LANDING",   "HEDGES ARE TOO SOFT",      "TO CRACK A SHELL."
define_room  5, morning,  7, "THE POND",       "HENS CANNOT SWIM,",        "BUT EGGS CAN SKIM."
define_room  6, morning, 13, "LILY HOP",       "AN EMPTY LILY PAD",        "WILL BEAR A HEN."
define_room  7, morning, 12, "A FULL DOZEN",   "TWELVE IN A ROW. FIND",    "EACH ONE ITS WALL."
define_room  8, night,    7, "NOT SO FAST",    "AN EGG THAT HAS HATCHED",  "CAN PUSH NO OTHER."
define_room  9, night,    8, "FOUR POOLS",     "WHICH EGG NEEDS WHICH?",   "LOOK BEFORE YOU KNOCK."
define_room 10, night,   11, "PECKING ORDER",  "ONE PUSH FOR EACH EGG,",   "IF THE ORDER IS RIGHT."

room_cells_low:    by_room "cells", 0
room_cells_high:   by_room "cells", 8
room_text_low:     by_room "text", 0
room_text_high:    by_room "text", 8
room_palette_low:  by_room "palette", 0
room_palette_high: by_room "palette", 8
room_pars:         by_room "par", 0

title_cells:  .incbin "title.bin"
ending_cells: .incbin "ending.bin"
