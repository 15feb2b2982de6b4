; The converted art and levels, and a sound. C sees a name here without its underscore.

.include "sound.inc"

.export _room, _metatiles, _munch

.rodata
_room:      .incbin "room.bin"
            .assert * - _room = 240, error, "the room must be 16x15"
_metatiles: .incbin "metatiles.bin"

_munch: sound_score 3, 0, :+, 0, 0
:   instrument sound_bell
    notes "C6 G6 . . ."
    end_notes

.segment "FONT"
    .incbin "font.chr"

.segment "BG"                   ; from tile $60
    .incbin "cells.chr"

.segment "SPRITES"
    .incbin "hero.chr"
