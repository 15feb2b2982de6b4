; The HUD, in the top four rows of the second nametable.

.include "maze.inc"

HEART_TILE  = HUD_TILES + 1     ; then an empty one
KEY_TILE    = HUD_TILES + 3
BORDER_TILE = HUD_TILES + 4
FIELDS      = 4

.macro hud_at column, row
    vram_at column, (row) + 32
.endmacro

.zeropage
field: .res 1

.code

; Draws what never changes. The screen must be off.
.proc hud_init
    hud_at 0, 2
    ldax #lower_rows
    ldy #64
    jsr vram_copy
    hud_at 0, 30
    ldax #attributes
    ldy #8
    jmp vram_copy
.endproc

; Draws the rest. The screen must be off.
.proc hud_draw
    ldax #hud_labels
    jsr hud_say
    hud_at 3, 2
    lda floor
    clc
    adc #'1'
    jsr vram_put
    .repeat 4
        jsr hud_update
    .endrepeat
    rts
.endproc

; Puts a message in place of the labels. In: A/X = 23 characters, or hud_labels.
.proc hud_say
    pha
    hud_at 2, 1
    pla
    jmp text_copy
.endproc

; Redraws one field. They take turns, since a number costs up to 2,000 cycles.
.proc hud_update
    inc field
    lda field
    and #FIELDS - 1
    beq lives_and_keys
    cmp #2
    bcc draw_score
    beq draw_moves
    hud_at 22, 2
    ldax seconds
    ldy #3
    jmp number_draw
draw_moves:
    hud_at 16, 2
    ldax moves
    ldy #3
    jmp number_draw
draw_score:
    hud_at 8, 2
    ldax score
    ldy #5
    jmp number_draw

lives_and_keys:
    hud_at 29, 2
    lda keys
    ora #'0'
    jsr vram_put
    hud_at 27, 1
    lda #MAX_LIVES
    jsr vram_begin
    bcs done
    ldy #0
:   cpy lives
    lda #HEART_TILE
    adc #0
    sta vram_queue,x
    inx
    iny
    cpy #MAX_LIVES
    bne :-
done:
    rts
.endproc

.rodata

hud_labels:
    .byte "FLOOR SCORE  MOVES TIME", 0
lower_rows:
    .byte "    /", '0' + FLOORS, "                     ", KEY_TILE, "    "
    .res 32, BORDER_TILE
attributes:
    .res 6, GOLD << 6 | GOLD << 4 | STONE << 2 | STONE
    .byte   GOLD << 6 | GOLD << 4 | FIRE << 2 | STONE
    .byte   GOLD << 6 | GOLD << 4 | FIRE << 2 | FIRE
