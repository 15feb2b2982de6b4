; Playing one room, with undo, restart and help.

.include "game.inc"

MOST_PUSHES = 99

.zeropage
pushes:    .res 1
egg_count: .res 1           ; at the start of the room

.bss
; A push changes one cell, so that and the hen's place are all that undo needs.
history_cell:   .res MOST_PUSHES
history_byte:   .res MOST_PUSHES
history_hen:    .res MOST_PUSHES
history_facing: .res MOST_PUSHES

.code

; Plays `room` until its last egg has hatched. Starts with the screen off and leaves it on.
.proc play_room
    ldy room
    lda room_cells_low,y
    ldx room_cells_high,y
    jsr field_load
    lda eggs_left
    sta egg_count
    lda #0
    sta pushes
    .assert * = resume, error, "must fall through"
.endproc

.proc resume
    jsr field_draw
    jsr hud_draw
    jsr effects_clear
    jsr sprites_begin
    jsr scene_draw
    jsr reveal
    .assert * = play_loop, error, "must fall through"
.endproc

.proc play_loop
    jsr next_frame
    lda pad_pressed
    and #BUTTON_SELECT
    beq :+
    play_effect undo_sound
    jsr screen_fade_out
    jmp play_room

:   bit egg_top
    bpl running
    lda eggs_left
    beq won
    lda pad_pressed
    and #BUTTON_START
    beq :+
    jsr screen_fade_out
    jsr card_screen
    jmp resume
:   bit pad_pressed         ; BUTTON_B
    bvc running
    jsr undo

running:
    jsr chain_update
    cmp #EGG_STRUCK
    bne :+
    ldx pushes
    lda struck_cell
    sta history_cell-1,x
    lda struck_byte
    sta history_byte-1,x
:   jsr hen_update
    bcs :+
    jsr push
:   jsr hud_update
    jsr field_animate
    jsr scene_draw
    jmp play_loop
won:
    rts
.endproc

.proc push
    lda pushes
    cmp #MOST_PUSHES
    bcs done
    jsr hen_push
    bcs done
    ldx pushes
    lda hen_cell
    sta history_hen,x
    lda hen_facing
    sta history_facing,x
    inc pushes
done:
    rts
.endproc

.proc undo
    ldy pushes
    beq done
    dey
    sty pushes
    lda history_hen,y
    ldx history_facing,y
    jsr hen_place
    ldx history_cell,y
    lda egg_board,x
    and #EGG_TYPE
    bne :+
    inc eggs_left
:   lda history_byte,y
    sta egg_board,x
    jsr cell_draw
    jsr effects_clear
    play_effect undo_sound
done:
    rts
.endproc

; Lists the sprites. The egg comes first, where the limit of eight to a line cannot reach it.
.proc scene_draw
    jsr chain_draw
    jsr hen_draw
    jmp effects_draw
.endproc
