; Tiles, metatiles, metasprites and colours.

.include "game.inc"

BYTES_A_TILE = 16

.segment "BG_LOW"
    .incbin "tiles.chr", 0, $20 * BYTES_A_TILE
.segment "FONT"
    .incbin "font.chr"
.segment "BG"
rest_of_tiles:
    .incbin "tiles.chr", $20 * BYTES_A_TILE
LOGO_TILE = <($60 + (* - rest_of_tiles) / BYTES_A_TILE)
    .incbin "logo.chr"
.segment "SPRITES"
    .incbin "sprites.chr"

.rodata

ground_metatiles: .incbin "ground.bin"
thing_metatiles:  .incbin "things.bin"
logo_map:         .incbin "logo.map"

; Egg sprites and egg cells get the same colours, so a hand-over cannot be seen.
.macro colours dark, grass, leaf, glint
    .byte dark, $27, grass, $30
    .byte dark, $16, grass, $30
    .byte dark, $21, grass, $30
    .byte dark, leaf, grass, glint
    .byte dark, dark, $27, $30
    .byte dark, dark, $16, $30
    .byte dark, dark, $21, $30
    .byte dark, dark, $27, $38
.endmacro

day:     colours $0C, $29, $19, $39
morning: colours $01, $1A, $0A, $2A
night:   colours $0F, $1B, $0B, $2B

; Each block's palette.
.define PALETTES "000011112222111111111133333333333332"
BLOCK_SIZE = 17

blocks:
    .repeat BLOCK_BITS, block
        metasprite16 block * 4, {.strat(PALETTES, block) - '0'}
    .endrepeat
blocks_low:
    .repeat BLOCK_BITS, block
        .byte <(blocks + block * BLOCK_SIZE)
    .endrepeat
blocks_high:
    .repeat BLOCK_BITS, block
        .byte >(blocks + block * BLOCK_SIZE)
    .endrepeat

.code

; Draws block A with its top left on the pixel sprite_x, sprite_y.
.proc block_draw
    tay
    dec sprite_y
    lda blocks_low,y
    ldx blocks_high,y
    jsr metasprite_draw
    inc sprite_y
    rts
.endproc
