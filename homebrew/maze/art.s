; The tiles and the colours.

.include "maze.inc"

.macro tiles_at tile, file
    .assert * & $0FFF = (tile) * 16, lderror, .concat(file, " is not where maze.inc says")
    .incbin file
.endmacro

.segment "BG_LOW"
    tiles_at HUD_TILES, "hud.chr"
    .res 3 * 16
    tiles_at NIGHT_TILES, "night.chr"
.segment "FONT"
    .incbin "font.chr"
.segment "BG"
    tiles_at CELL_TILES, "cells.chr"
    tiles_at LOGO_TILES, "logo.chr"
.segment "SPRITES"
    .incbin "actors.chr"
    tiles_at NEST_TILES, "nest.chr"

.bss
colours: .res 32

.code

; Makes the palette of a floor. In: A, X, Y = the colours of its floor, walls and highlights.
.proc colours_set_stone
    pha
    txa
    pha
    ldx #.sizeof(colours) - 1
:   lda floor_colours,x
    sta colours,x
    dex
    bpl :-
    sty colours + 4 * STONE + 3
    pla
    sta colours + 4 * STONE + 2
    sta colours + 4 * DIM + 3
    pla
    sta colours + 4 * STONE + 1
    sta colours + 4 * GOLD + 1
    sta colours + 4 * FIRE + 1
    sta colours + 4 * DIM + 2
    ldax #colours
    jmp palette_load
.endproc

; Gives the fog's palette to the logo.
.proc colours_set_logo
    ldx #3
:   lda logo_colours,x
    sta colours + 4 * DIM,x
    dex
    bne :-
    rts
.endproc

; Makes lava glow and gems glint.
.proc colours_flicker
    ldax #PALETTE_RAM + 4 * FIRE + 3
    stax vram_addr
    lda animation
    lsr a
    lsr a
    lsr a
    and #7
    tax
    lda glow,x
    jmp vram_put
.endproc

.rodata

logo_map:  .incbin "logo.map"
night_map: .incbin "night.map"

.macro sprite_colours
    .byte BLACK, BLACK, $27, $38
    .byte BLACK, BLACK, $16, $30
    .byte BLACK, BLACK, $2A, $30
    .byte BLACK, BLACK, $24, $30
.endmacro

floor_colours:                  ; 0 stands for a colour of the floor's own
    .byte BLACK, 0, 0, 0
    .byte BLACK, 0, $27, $38
    .byte BLACK, 0, $16, $37
    .byte BLACK, BLACK, 0, 0
    sprite_colours
night_colours:
    .byte BLACK, $02, $22, $30
    .byte BLACK, $07, $27, $38
    .byte BLACK, $0C, $00, $10
    .byte BLACK, $0B, $1A, $29
    sprite_colours
logo_colours:
    .byte BLACK, $07, $27, $38
glow:
    .byte $37, $37, $38, $30, $38, $37, $27, $27
