.ifndef SPRITES_INC
SPRITES_INC = 1

.global oam, sprites_begin, sprite_draw, metasprite_draw, sprites_end
.globalzp sprite_x, sprite_y    ; the PPU shows a sprite one line below its Y
.globalzp sprite_flags          ; XORed into each sprite's attributes
.globalzp sprite_width          ; FLIP_H in sprite_flags mirrors a metasprite within this width;
                                ; store 0 for a frame from sprites/, whose origin is its middle

METASPRITE_END = $80

; A 16x16 metasprite of four consecutive tiles, as NAME.16.png gives them.
.macro metasprite16 first_tile, attributes
    .byte 0, 0, (first_tile) + 0, attributes
    .byte 8, 0, (first_tile) + 1, attributes
    .byte 0, 8, (first_tile) + 2, attributes
    .byte 8, 8, (first_tile) + 3, attributes
    .byte METASPRITE_END
.endmacro

.endif
