; The hero: reading the pad, stepping, and what happens on the cell underfoot.

.include "maze.inc"

GEM_POINTS  = 50
KEY_POINTS  = 20
GIFT_POINTS = 200
NONE        = $FF
HALF_A_CELL = $80

.zeropage
foot_column: .res 1     ; the cell that most of the hero is on
foot_row:    .res 1
tapped:      .res 1     ; a direction pressed during a step, kept for its end; or NONE
latest:      .res 1     ; the direction pressed last, which wins when two are held

.code

.proc hero_reset
    lda #NONE
    sta tapped
    lda #Pose::WALKING
    sta hero_pose
    jsr sparkle_stop
    .assert * = put_foot_down, error, "must fall through"
.endproc

.proc put_foot_down
    ldx actor_column + HERO
    ldy actor_row + HERO
    stx foot_column
    sty foot_row
    rts
.endproc

.proc hero_update
    lda pad_pressed
    jsr direction_of
    bmi :+
    stx tapped
    stx latest
:   lda actor_behind + HERO
    bne :+
    jsr steer
:   ldx #HERO
    jsr actor_glide

    lda actor_behind + HERO
    cmp #HALF_A_CELL
    bcs underfoot
    lda foot_column
    cmp actor_column + HERO
    bne arrive
    lda foot_row
    cmp actor_row + HERO
    beq underfoot
arrive:
    jsr put_foot_down
    jsr pick_up
    jsr fog_update
underfoot:
    ldx foot_column
    ldy foot_row
    jsr grid_cell
    tax
    lda outcomes,x
    cmp #Outcome::ESCAPED
    bne :+
    ldx actor_behind + HERO     ; finish the step first
    bne done
:   sta outcome
done:
    rts
.endproc

; In: A = buttons. Out: X = the direction of one of them, or N set and X = NONE.
.proc direction_of
    ldx #GRID_LEFT
:   tay
    and direction_buttons,x
    bne done
    tya
    dex
    bpl :-
done:
    rts
.endproc

; Starts a step if the pad asks for one and the grid allows it.
.proc steer
    ldx tapped
    bpl try
    ldx latest
    lda pad_held
    and direction_buttons,x
    bne try
    lda pad_held
    jsr direction_of
    bmi done
try:
    stx actor_direction + HERO
    ldax #hero_rules
    stax grid_rules
    ldx #HERO
    jsr actor_step
    bcs blocked
    count_up moves
    count_up total_moves
    effect step_effect
    jmp forget_tap
blocked:
    cmp #Cell::DOOR
    bne bump
    lda keys
    beq bump
    jsr unlock
    jmp forget_tap
bump:
    bit tapped                  ; leaning on a wall is silent
    bmi done
    effect bump_effect
forget_tap:
    lda #NONE
    sta tapped
done:
    rts
.endproc

; Spends a key on the door that the hero faces.
.proc unlock
    dec keys
    ldax #no_rules
    stax grid_rules
    ldx foot_column
    ldy foot_row
    lda actor_direction + HERO
    jsr grid_move
    jsr clear_cell
    ldax #door_effect
    jmp sound_play_effect
.endproc

; In: X, Y = the cell stepped on.
.proc pick_up
    jsr grid_cell
    cmp #Cell::GEM
    beq gem
    cmp #Cell::KEY
    beq key
    cmp #Cell::HEART
    beq heart
    cmp #Cell::LAMP
    beq lamp
    rts
gem:
    jsr clear_cell
    dec gems_left
    effect gem_effect
    ldax #GEM_POINTS
    jmp add_score
key:
    jsr clear_cell
    inc keys
    effect key_effect
    ldax #KEY_POINTS
    jmp add_score
heart:
    lda lives
    cmp #MAX_LIVES
    beq gift
    inc lives
    bne gift
lamp:
    lda #LARGE_LIGHT
    sta fog_reach
gift:
    jsr clear_cell
    effect gift_effect
    ldax #GIFT_POINTS
    jmp add_score
.endproc

; In: X, Y = the cell.
.proc clear_cell
    lda #Cell::FLOOR
    jsr grid_set
    jmp sparkle_start
.endproc

.rodata

direction_buttons:
    .byte BUTTON_UP, BUTTON_RIGHT, BUTTON_DOWN, BUTTON_LEFT

hero_rules:
    .repeat Cell::START, id
        .if id = Cell::WALL || id = Cell::DOOR || id = Cell::PILLAR_UP
            .byte GRID_WALL
        .elseif id >= Cell::ONLY_UP && id <= Cell::ONLY_LEFT
            .byte GRID_WALL ^ 1 << (id - Cell::ONLY_UP)
        .else
            .byte GRID_OPEN
        .endif
    .endrepeat

no_rules:
    .res Cell::START, GRID_OPEN

; Of standing on each kind of cell.
outcomes:
    .repeat Cell::START, id
        .if id = Cell::LAVA || id = Cell::SPIKES_UP
            .byte Outcome::HURT
        .elseif id = Cell::STAIRS || id = Cell::EGG
            .byte Outcome::ESCAPED
        .else
            .byte Outcome::PLAYING
        .endif
    .endrepeat
