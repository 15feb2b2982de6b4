; The mole: walking, dashing, digging, and picking up gems.

.include "game.inc"

SWING_FRAMES  = 14
DASH_FRAMES   = 20          ; the last of which are spent walking, before it can dash again
SAFE_FRAMES   = 100
PICK_REACH    = 14
CENTRE        = MOLE_SIZE / 2

.enum Facing
    RIGHT
    LEFT
    DOWN
    UP
.endenum

.zeropage
mole:   .tag Body
hearts: .res 1
facing: .res 1
swing:  .res 1              ; each of these three counts frames down to 0
dash:   .res 1
safe:   .res 1

.bss
pick: .tag Box              ; what the swing hits

.rodata
walking:
    .word $0080, $00C0      ; acceleration, friction
    .word $0180, $0180      ; top speeds
    .word 0, 0, 0, 0        ; seen from above: no gravity

; Indexed by the frames left.
dash_speeds:
    .res DASH_FRAMES - 8, 0
    .byte 2, 3, 4, 5, 7, 9, 12, COLLISION_MAX_SPEED

; Indexed by Facing.
buttons: .byte BUTTON_RIGHT, BUTTON_LEFT, BUTTON_DOWN, BUTTON_UP
reach_x: .lobytes PICK_REACH, -PICK_REACH, 0, 0
reach_y: .lobytes 0, 0, PICK_REACH, -PICK_REACH

; Four points within the box that pick up gems.
touch_x: .byte 3, 10, 3, 10
touch_y: .byte 3, 3, 10, 10

.macro mole_pose helmet, body
    .byte 0, 0, TILE_HELMET + 2 * (helmet), BRASS
    .byte 8, 0, TILE_HELMET + 2 * (helmet) + 1, BRASS
    metasprite16 TILE_MOLE + 4 * (body), FUR
.endmacro

down_still: mole_pose 0, 0
down_step:  mole_pose 0, 1
up_still:   mole_pose 1, 2
up_step:    mole_pose 1, 3
side_still: mole_pose 2, 4
side_step:  mole_pose 2, 5
cheering:   mole_pose 0, 6

pick_raised: metasprite16 TILE_PICK, BRASS
pick_across: metasprite16 TILE_PICK + 4, BRASS
pick_down:   metasprite16 TILE_PICK + 8, BRASS
pick_up:
    .repeat 4, quarter
        .byte 8 * (quarter & 1), 8 - 4 * (quarter & 2), TILE_PICK + 8 + quarter, BRASS | FLIP_V
    .endrepeat
    .byte METASPRITE_END

; Indexed by Facing: standing, then mid-step; the pick struck, then raised.
.define POSES side_still, side_still, down_still, up_still, side_step, side_step, down_step, up_step
.define PICKS pick_across, pick_across, pick_down, pick_up, pick_raised, pick_raised, pick_raised, pick_raised
poses_low:  .lobytes POSES
poses_high: .hibytes POSES
picks_low:  .lobytes PICKS
picks_high: .hibytes PICKS
pick_x:     .lobytes 11, -13, -1, -1, 9, -11, 9, 9
pick_y:     .lobytes 0, 0, 10, -14, -9, -9, -5, -11

.code

; Stands the mole at X, Y, facing down.
.proc mole_place
    stx mole + Box::left
    sty mole + Box::top
    lda #0
    sta swing
    sta dash
    sta safe
    ldx #.sizeof(Body) - Box::dx - 1
:   sta mole + Box::dx,x
    dex
    bpl :-
    lda #Facing::DOWN
    sta facing
    lda #MOLE_SIZE
    sta mole + Box::width
    sta mole + Box::height
    sta pick + Box::width
    sta pick + Box::height
    ldax #walking
    stax mole + Body::physics
    rts
.endproc

.proc mole_update
    lda safe
    beq :+
    dec safe
:   lda dash
    beq :+
    dec dash
    ldx dash
    lda dash_speeds,x
    beq :+
    jsr hurtle
    jmp take_gems

:   lda #0
    ldx swing
    bne :+
    jsr obey_pad
:   sta mole + Body::input
    ldax #mole
    jsr motion_step
    jsr round_corner
    ldax #mole
    jsr collision_move

    lda swing
    beq take_gems
    dec swing
    cmp #STRIKE_FRAME
    bne take_gems
    jsr strike
    .assert * = take_gems, error, "must fall through"
.endproc

.proc take_gems
    point = scratch+10

    ldy #3
next:
    sty point
    lda touch_x,y
    clc
    adc mole + Box::left
    tax
    lda touch_y,y
    adc mole + Box::top
    tay
    jsr collision_at
    cmp #CELL_GEM
    bne :+
    jmp cave_change_cell    ; one a frame, which keeps the frame short
:   ldy point
    dey
    bpl next
    rts
.endproc

; Turns the mole, and starts a swing or a dash.
; Out: A = the directions to walk in
.proc obey_pad
    ldx facing              ; on a diagonal it keeps the way that it faced
    lda pad_held
    and buttons,x
    bne actions
    ldx #Facing::UP
turn:
    lda pad_held
    and buttons,x
    beq :+
    stx facing
:   dex
    bpl turn

actions:
    bit pad_pressed
    bpl :+
    lda #SWING_FRAMES
    sta swing
    ldax #effect_swing
    jmp act
:   bvc walk
    lda dash
    bne walk
    lda #DASH_FRAMES
    sta dash
    ldax #effect_dash
act:
    jsr sound_play_effect
walk:
    lda pad_held
    and #BUTTON_RIGHT | BUTTON_LEFT | BUTTON_DOWN | BUTTON_UP
    rts
.endproc

; Moves the mole A pixels the way that it faces, and smashes what stops it.
.proc hurtle
    ldx #0
    stx mole + Box::dx
    stx mole + Box::dy
    tay
    lda facing
    lsr a                   ; the axis, and in carry whether it is backward
    tax
    tya
    bcc :+
    eor #$FF
    adc #0
:   sta mole + Box::dx,x
    ldax #mole
    jsr collision_move
    beq done
    lda #DASH_FRAMES - 8
    sta dash
    lda #6
    sta shake
    jmp strike
done:
    rts
.endproc

; When only a corner holds the mole back, edges it sideways into the gap ahead.
.proc round_corner
    ldx facing
    lda buttons,x
    cmp mole + Body::input
    bne done
    and mole + Box::hits
    beq done
    jsr cell_ahead
    bcs done
    lda facing
    lsr a
    eor #1
    tax                     ; the other axis
    lda mole + Box::left,x
    clc
    adc #CENTRE
    and #8
    beq :+
    lda #<-2
:   ora #1                  ; -1 or 1, towards the middle of the cell
    sta mole + Box::dx,x
done:
    rts
.endproc

; Puts the pick's box ahead of the mole, and looks at the cell under its centre.
; Out: as collision_at
.proc cell_ahead
    ldy facing
    lda mole + Box::left
    clc
    adc reach_x,y
    sta pick + Box::left
    clc
    adc #CENTRE
    tax
    lda mole + Box::top
    clc
    adc reach_y,y
    sta pick + Box::top
    clc
    adc #CENTRE
    tay
    jmp collision_at
.endproc

; Breaks the block ahead. A crate holds a heart.
.proc strike
    jsr cell_ahead
    bcc done
    cmp #CELL_CRATE
    beq crate
    bcs done
    jmp cave_change_cell
crate:
    jsr cave_change_cell
    bcs done
    lda hearts
    cmp #MAX_HEARTS
    bcs done
    inc hearts
    ldax #effect_heart
    jmp sound_play_effect
done:
    rts
.endproc

; Takes a heart, unless the mole has just lost one.
.proc mole_hurt
    lda safe
    bne done
    dec hearts
    lda #SAFE_FRAMES
    sta safe
    lda #12
    sta shake
    ldax #effect_hurt
    jmp sound_play_effect
done:
    rts
.endproc

.proc mole_draw
    lda safe
    beq :+
    lda ticks
    and #4
    beq :+
    rts

:   lda #0
    ldy facing
    cpy #Facing::LEFT
    bne :+
    lda #FLIP_H
:   sta sprite_flags
    jsr draw_pick

    ldy facing
    lda mole + Body::input
    beq draw
    lda ticks
    and #4
    ora facing
    tay
    lda facing
    cmp #Facing::DOWN
    bcc draw
    lda ticks               ; from the front or behind, the other foot is a mirror image
    and #8
    beq draw
    lda #FLIP_H
    sta sprite_flags
draw:
    lda poses_low,y
    ldx poses_high,y
    .assert * = draw_pose, error, "must fall through"
.endproc

; Draws the metasprite at A/X round the mole's box, with its feet on the box's lowest line.
.proc draw_pose
    ldy mole + Box::left
    dey
    sty sprite_x
    ldy mole + Box::top
    dey
    dey
    sty sprite_y
    jmp metasprite_draw
.endproc

.proc mole_draw_cheering
    ldax #cheering
    jmp draw_pose
.endproc

.proc draw_pick
    lda swing
    beq done
    cmp #STRIKE_FRAME
    lda facing
    bcc :+
    ora #4
:   tay
    lda mole + Box::left
    clc
    adc pick_x,y
    sta sprite_x
    lda mole + Box::top
    clc
    adc pick_y,y
    sta sprite_y
    lda picks_low,y
    ldx picks_high,y
    jmp metasprite_draw
done:
    rts
.endproc

.proc mole_draw_hearts
    lda #CRIMSON
    sta sprite_flags
    lda #16
    sta sprite_y
    ldy hearts
    beq done
:   tya
    asl a
    asl a
    asl a
    adc #8
    sta sprite_x
    lda #TILE_HEART
    jsr sprite_draw
    dey
    bne :-
done:
    rts
.endproc
