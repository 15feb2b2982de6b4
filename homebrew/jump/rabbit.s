; The rabbit: a Body that the pad steers.

.include "game.inc"

DAZED_FRAMES = 50
SAFE_FRAMES  = 90
BOUNCE_SPEED = $0600
HARD_LANDING = 6            ; pixels a frame that raise dust
MOST_TUMBLES = 99

.enum Pose
    STAND
    BLINK
    STRIDE
    CROUCH
    RISE
    FALL
    CHEER
    HURT
.endenum

.zeropage
rabbit:    .tag Body
dazed:     .res 1           ; frames until it starts the screen again
safe:      .res 1           ; frames for which foes cannot hurt it after that
flip:      .res 1           ; FLIP_H while it faces left
stride:    .res 1           ; bit 4 tells which step the legs are in
home_left: .res 1
home_top:  .res 1

.rodata
poses:
    .repeat Pose::HURT + 1, pose
        metasprite16 TILE_RABBIT + 4 * pose, FUR
    .endrepeat
POSE_SIZE = 4 * 4 + 1

.code

; Starts the rabbit in the cell whose top left is X, Y, and makes that its home on this screen.
.proc rabbit_place
    inx
    inx
    stx home_left
    iny
    iny
    sty home_top
    lda #0
    sta safe
    .assert * = go_home, error, "must fall through"
.endproc

.proc go_home
    lda #0
    sta dazed
    sta flip
    ldx #.sizeof(Body) - 1
:   sta rabbit,x
    dex
    bpl :-
    ldax #RABBIT_WIDTH | RABBIT_HEIGHT << 8
    stax rabbit + Box::width
    lda home_left
    sta rabbit + Box::left
    lda home_top
    sta rabbit + Box::top
    lda #HIT_DOWN
    sta rabbit + Box::hits
    rts
.endproc

; Out: A = an Outcome
.proc rabbit_update
    lda dazed
    beq awake
    dec dazed
    bne playing
    jsr go_home
    lda #SAFE_FRAMES
    sta safe
playing:
    lda #Outcome::PLAYING
    rts

awake:
    lda safe
    beq :+
    dec safe
:   jsr move

    lda rabbit + Box::left
    cmp #256 - RABBIT_WIDTH
    bne :+
    lda scene
    cmp #SCREENS - 1
    beq :+
    lda #Outcome::LEFT_SCREEN
    rts

:   jsr centre
    jsr collision_at
    bcs playing
    cmp #CELL_MOON
    bcc playing
    cmp #CELL_SPIKES
    bcs :+
    lda #Outcome::REACHED_MOON
    rts
:   jsr tumble
    jmp playing
.endproc

.proc move
    lda pad_held
    sta rabbit + Body::input
    jsr face
    jsr choose_physics
    stax rabbit + Body::physics
    ldax #rabbit
    jsr motion_step

    lda rabbit + Box::hits
    and #HIT_DOWN
    beq :+
    bit rabbit + Box::dy
    bpl :+
    ldax #effect_jump
    jsr sound_play_effect

:   ldax #rabbit
    jsr collision_move
    and #HIT_DOWN
    beq done
    lda rabbit + Box::dy
    cmp #HARD_LANDING
    bcc done
    jsr centre
    tya
    clc
    adc #RABBIT_HEIGHT / 2
    tay
    lda #TILE_PUFF
    jsr sparks_burst
    ldax #effect_land
    jmp sound_play_effect
done:
    rts
.endproc

; Turns to the direction in A, and works the legs: on ice they run before the rabbit does.
.proc face
    tay
    and #BUTTON_LEFT | BUTTON_RIGHT
    beq done
    ldx #0
    lsr a
    bcs :+
    ldx #FLIP_H
:   stx flip
    inc stride
    inc stride
    tya
    and #MOTION_RUN
    beq done
    inc stride
done:
    rts
.endproc

; Out: A/X = the Physics for what is underfoot. Either foot on earth is enough to grip.
.proc choose_physics
    ground = scratch+8

    lda rabbit + Box::hits
    and #HIT_DOWN
    bne :+
    ldax #in_air
    rts

:   lda rabbit + Box::top
    clc
    adc #RABBIT_HEIGHT
    sta ground
    tay
    ldx rabbit + Box::left
    jsr collision_at
    cmp #CELL_ICE + 1
    bcs grass
    lda rabbit + Box::left
    adc #RABBIT_WIDTH - 1
    tax
    ldy ground
    jsr collision_at
    cmp #CELL_ICE + 1
    bcs grass
    ldax #on_ice
    rts
grass:
    ldax #on_grass
    rts
.endproc

; Out: X, Y = the middle of the rabbit.
.proc centre
    lda rabbit + Box::left
    clc
    adc #RABBIT_WIDTH / 2
    tax
    lda rabbit + Box::top
    adc #RABBIT_HEIGHT / 2
    tay
    rts
.endproc

; Springs off a foe.
.proc rabbit_bounce
    ldax #$10000 - BOUNCE_SPEED
    stax rabbit + Body::down + Axis::velocity
    lda #0
    sta rabbit + Box::hits
    rts
.endproc

; A foe has caught the rabbit.
.proc rabbit_hurt
    lda safe
    beq tumble
    rts
.endproc

.proc tumble
    lda #DAZED_FRAMES
    sta dazed
    lda tumbles
    cmp #MOST_TUMBLES
    bcs :+
    inc tumbles
:   jsr centre
    lda #TILE_PUFF
    jsr sparks_burst
    ldax #effect_hurt
    jmp sound_play_effect
.endproc

.proc rabbit_draw
    lda safe
    and #4
    beq :+
    lda dazed
    bne :+
    rts

:   lda flip
    sta sprite_flags
    ldy #Pose::HURT * POSE_SIZE
    lda dazed
    bne draw_pose

    lda rabbit + Box::hits
    and #HIT_DOWN
    bne grounded
    ldy #Pose::RISE * POSE_SIZE
    bit rabbit + Body::down + Axis::velocity + 1
    bmi draw_pose
    ldy #Pose::FALL * POSE_SIZE
    bne draw_pose           ; always

grounded:
    lda rabbit + Body::input
    and #BUTTON_LEFT | BUTTON_RIGHT
    beq idle
    ldy #Pose::STRIDE * POSE_SIZE
    lda stride
    and #$10
    beq draw_pose
    ldy #Pose::CROUCH * POSE_SIZE
    bne draw_pose           ; always

idle:
    ldy #Pose::STAND * POSE_SIZE
    lda ticks
    and #$7F
    cmp #$76
    bcc draw_pose
    ldy #Pose::BLINK * POSE_SIZE
    .assert * = draw_pose, error, "must fall through"
.endproc

; Draws the pose at offset Y round the rabbit's box, or as near as the screen's edges allow.
.proc draw_pose
    lda rabbit + Box::left
    sec
    sbc #(16 - RABBIT_WIDTH) / 2
    bcs :+
    lda #0
:   sta sprite_x
    lda rabbit + Box::top
    sec
    sbc #16 - RABBIT_HEIGHT + 1     ; sprites show a line below their Y
    bcs :+
    lda #0
:   sta sprite_y
    tya
    ldx #>poses
    clc
    adc #<poses
    bcc :+
    inx
:   jmp metasprite_draw
.endproc

; The ending's rabbit stands between two cells, on top of the moon.
.proc rabbit_draw_cheering
    lda rabbit + Box::left
    clc
    adc #8
    sta rabbit + Box::left
    ldy #Pose::CHEER * POSE_SIZE
    bne draw_pose           ; always
.endproc
