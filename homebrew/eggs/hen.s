; The hen: she walks from cell to cell, and pushes with A or by leaning on an egg.

.include "game.inc"

SPEED        = 2            ; pixels a frame
LEAN_FRAMES  = 14           ; long enough that walking up to an egg does not push it
LEAN_SPENT   = $FF
LUNGE_FRAMES = 6
DPAD = BUTTON_UP | BUTTON_DOWN | BUTTON_LEFT | BUTTON_RIGHT

.zeropage
hen_cell:   .res 1          ; where she stands, or is stepping to
hen_facing: .res 1
hen_stride: .res 1          ; pixels still to go
lean:       .res 1
lunge:      .res 1
taps:       .res 1          ; buttons pressed in mid-stride, kept for its end

.rodata
; By direction.
buttons: .byte BUTTON_RIGHT, BUTTON_LEFT, BUTTON_DOWN, BUTTON_UP
poses:   .byte 0, 0, POSE_FRONT, 6
flips:   .byte 0, FLIP_H, 0, 0

.code

; Stands her on cell A, facing direction X.
.proc hen_place
    sta hen_cell
    stx hen_facing
    lda #0
    sta hen_stride
    sta lunge
    sta taps
    sta lean
    rts
.endproc

; Runs her for a frame. Carry is clear if she wants to push.
.proc hen_update
    pressed = scratch

    lda pad_pressed
    ora taps
    sta taps
    lda hen_stride
    bne stride
    lda taps
    sta pressed
    ldx #0
    stx taps

    ; A new direction wins over the one she has, and that over any other that is held.
    and #DPAD
    bne turn
    ldy hen_facing
    lda pad_held
    and buttons,y
    bne go
    stx lean
    lda pad_held
    and #DPAD
    beq stay
turn:
    stx lean
    ldy #$FF
:   iny
    lsr a                   ; the pad's low bits are in the order of the directions
    bcc :-
    sty hen_facing
go:
    jsr cell_ahead
    lda egg_board,x
    bmi stay
    and #EGG_TYPE
    bne lean_on_egg
    lda egg_board,x
    cmp #WATER
    beq stay
    jsr eggs_check_lane
    bcs stay
    stx hen_cell
    lda #0
    sta lean
    sta lunge
    lda #16
stride:
    sec
    sbc #SPEED
    sta hen_stride
    rts                     ; with carry set

lean_on_egg:
    lda lean
    cmp #LEAN_SPENT
    beq stay
    cmp #LEAN_FRAMES
    beq push
    inc lean
stay:
    bit pressed             ; BUTTON_A
    bmi push
    sec
    rts
push:
    clc
    rts
.endproc

; Pushes what is in front of her. Carry is set if no egg moves.
.proc hen_push
    jsr cell_ahead
    tya
    jsr chain_push
    bcs done
    lda #LEAN_SPENT         ; one push for each lean
    sta lean
    lda #LUNGE_FRAMES
    sta lunge
done:
    rts
.endproc

; Out: X = the cell that she faces, Y = its direction.
.proc cell_ahead
    ldy hen_facing
    lda hen_cell
    clc
    adc egg_cell_steps,y
    tax
    rts
.endproc

.proc hen_draw
    lda hen_cell
    jsr cell_to_sprite

    ; She is `lunge` pixels ahead of her cell, or `hen_stride` behind it.
    lda hen_facing
    lsr a
    tax
    lda lunge
    beq :+
    dec lunge
:   php
    sec
    sbc hen_stride
    plp
    bcc :+
    eor #$FF
    adc #0
:   clc
    .assert sprite_y = sprite_x + 1, lderror
    adc sprite_x,x
    sta sprite_x,x

    ldy hen_facing
    lda flips,y
    sta sprite_flags
    ldx poses,y
    lda hen_stride
    beq pose
    inx
    cmp #8
    bcc pose
    inx
    dec sprite_y            ; a bob in each step
pose:
    txa
    .assert * = hen_draw_pose, error, "must fall through"
.endproc

; Draws her in pose A at sprite_x, sprite_y.
.proc hen_draw_pose
    pha
    clc
    adc #BLOCK_HEN
    jsr block_draw
    pla
    clc
    adc #BLOCK_TRIM
    jsr block_draw
    lda #0
    sta sprite_flags
    rts
.endproc
