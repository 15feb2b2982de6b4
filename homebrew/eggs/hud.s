; The right-hand column: room, pushes, par, and a small egg or chick for each egg.

.include "game.inc"

COLUMN     = 30
ICON_ROW   = 16
TILE_EGG   = 1
TILE_CHICK = 2

.code

; Draws it all. The screen must be off.
.proc hud_draw
    icon = scratch+8

    ldax #thing_metatiles
    stax metatiles
    .repeat 3, label
        lda #THING_LABELS + label
        ldx #CELL 15, 1 + label * 2
        jsr room_set_cell
    .endrepeat
    vram_at COLUMN, 3
    ldx room
    inx
    txa
    jsr two_digits
    vram_at COLUMN, 11
    ldx room
    lda room_pars,x
    jsr two_digits

    lda #MOST_EGGS - 1
    sta icon
:   lda icon
    jsr icon_draw
    dec icon
    bpl :-
    .assert * = hud_update, error, "must fall through"
.endproc

; Redraws the pushes and one icon, so nothing has to tell the HUD what changed.
.proc hud_update
    lda frame_count
    and #MOST_EGGS - 1
    jsr icon_draw
    vram_at COLUMN, 7
    lda pushes
    .assert * = two_digits, error, "must fall through"
.endproc

; Queues the number A for vram_addr.
.proc two_digits
    ldx #0
    ldy #2
    jmp number_draw
.endproc

; Icon A; they stand two to a row, the hatched ones first.
.proc icon_draw
    cmp egg_count
    bcs done
    tay
    lsr a
    tax
    lda #COLUMN
    adc row_addresses,x     ; carry is the odd column
    sta vram_addr
    lda #>(NAMETABLE + ICON_ROW * 32)
    sta vram_addr+1
    tya
    clc
    adc eggs_left
    cmp egg_count
    lda #TILE_CHICK
    bcc :+
    lda #TILE_EGG
:   jmp vram_put
done:
    rts
.endproc

.rodata
row_addresses:
    .repeat MOST_EGGS / 2, row
        .byte row * 32
    .endrepeat
