; Fog of war. Cells near the hero are lit, those seen before are remembered, and the rest are black.

.include "maze.inc"

WINDOW = 4              ; cells each way: one more than the largest light reaches

.zeropage
fog_reach: .res 1       ; SMALL_LIGHT, LARGE_LIGHT, or 0 on a floor with no fog
fog_moved: .res 1       ; 1 in a frame that has spent its time on the light

.bss
light: .res 16 * GRID_MAX_HEIGHT    ; at row * 16 + column

.code

; Forgets everything. Keeps Y.
.proc fog_clear
    lda #Light::UNSEEN
    ldx #.sizeof(light)
:   sta light - 1,x
    dex
    bne :-
    rts
.endproc

; Puts the light out, before the hero starts again somewhere else.
.proc fog_dim
    ldx #.sizeof(light)
cell:
    lda light - 1,x
    beq :+
    lda #Light::REMEMBERED
    sta light - 1,x
:   dex
    bne cell
    rts
.endproc

; In: X, Y = a cell, which are kept. Out: A = its Light, with Z set if it is unseen.
.proc fog_light_at
    column = scratch

    lda fog_reach
    bne :+
    lda #Light::LIT
    rts
:   cpx grid_width
    bcs outside
    cpy grid_height
    bcs outside
    stx column
    txa
    ora row_starts,y
    tax
    lda light,x
    ldx column
    ora #0
    rts
outside:
    lda #Light::UNSEEN
    rts
.endproc

; Moves the light to the hero, and marks the cells whose light has changed.
.proc fog_update
    down      = scratch + 8     ; places in the window
    row       = scratch + 9
    row_start = scratch + 10
    room      = scratch + 11    ; what this row leaves of the reach
    left      = scratch + 12    ; the window's first column
    across    = scratch + 13

    lda fog_reach
    beq done
    lda #1
    sta fog_moved
    lda foot_column
    sec
    sbc #WINDOW
    sta left
    lda #2 * WINDOW
    sta down
next_row:
    lda foot_row
    clc
    adc down
    sec
    sbc #WINDOW
    cmp grid_height
    bcs skip_row
    sta row
    tay
    lda row_starts,y
    sta row_start
    ldy down
    lda fog_reach
    sec
    sbc squares,y
    bcs :+
    lda #0
:   sta room

    ldy #2 * WINDOW
next_cell:
    tya
    clc
    adc left
    cmp grid_width
    bcs skip_cell
    ora row_start
    tax
    lda squares,y
    cmp room
    lda light,x
    bcs dark
    cmp #Light::LIT
    beq skip_cell
    lda #Light::LIT
    bne change
dark:
    cmp #Light::LIT
    bne skip_cell
    lda #Light::REMEMBERED
change:
    sta light,x
    sty across
    txa
    and #$0F
    tax
    ldy row
    jsr grid_touch
    ldy across
skip_cell:
    dey
    bpl next_cell
skip_row:
    dec down
    bpl next_row
done:
    rts
.endproc

.rodata

row_starts:
    .repeat GRID_MAX_HEIGHT, row
        .byte row * 16
    .endrepeat
squares:
    .repeat 2 * WINDOW + 1, place
        .byte (place - WINDOW) * (place - WINDOW)
    .endrepeat
