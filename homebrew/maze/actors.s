; Everything that is a sprite: the hero, slimes, bats and torches. A step is made on the grid at
; once, and the sprite then glides after it.

.include "maze.inc"

MAX_ACTORS = 12
REACH      = 10         ; pixels between an enemy and the hero at which they touch

.zeropage
actor_count: .res 1
actor:       .res 1

.bss
actor_kind:      .res MAX_ACTORS    ; the marker that it came from
actor_column:    .res MAX_ACTORS
actor_row:       .res MAX_ACTORS
actor_direction: .res MAX_ACTORS
actor_behind:    .res MAX_ACTORS    ; 256ths of a cell that the sprite has still to go
actor_x:         .res MAX_ACTORS    ; pixels in the nametable
actor_y:         .res MAX_ACTORS
home_column:     .res MAX_ACTORS
home_row:        .res MAX_ACTORS

.code

; In: A = a marker, X, Y = its cell, which are kept. Markers past MAX_ACTORS are left out.
.proc actor_add
    column = scratch

    stx column
    ldx #HERO
    cmp #Cell::START
    beq :+
    ldx actor_count
    cpx #MAX_ACTORS
    beq done
    inc actor_count
:   sta actor_kind,x
    tya
    sta home_row,x
    lda column
    sta home_column,x
done:
    ldx column
    rts
.endproc

; Sends all of them home.
.proc actors_reset
    ldx actor_count
    dex
:   lda home_column,x
    sta actor_column,x
    lda home_row,x
    sta actor_row,x
    ldy actor_kind,x
    lda first_directions - Cell::START,y
    sta actor_direction,x
    lda #0
    sta actor_behind,x
    jsr actor_glide
    dex
    bpl :-
    rts
.endproc

; Tries a step in the actor's direction, under grid_rules.
; In: X = actor, which is kept. Out: carry set if blocked, by the cell in A.
.proc actor_step
    stx actor
    ldy actor_row,x
    lda actor_direction,x
    pha
    lda actor_column,x
    tax
    pla
    jsr grid_move
    bcs blocked
    txa
    ldx actor
    sta actor_column,x
    tya
    sta actor_row,x
    dec actor_behind,x
blocked:
    ldx actor
    rts
.endproc

; Moves the sprite on by a frame. In: X = actor, which is kept.
.proc actor_glide
    pixels = scratch

    ldy actor_kind,x
    lda actor_behind,x
    sec
    sbc speeds - Cell::START,y
    bcs :+
    lda #0
:   sta actor_behind,x
    .repeat 4
        lsr a
    .endrepeat
    sta pixels

    lda actor_column,x
    clc
    adc origin_column
    .repeat 4
        asl a
    .endrepeat
    sta actor_x,x
    lda actor_row,x
    clc
    adc origin_row
    .repeat 4
        asl a
    .endrepeat
    sta actor_y,x

    ldy actor_direction,x
    lda pixels
    eor trail_signs,y           ; negated for right and down: the carry below adds the 1
    sta pixels
    tya
    lsr a
    lda trail_signs,y
    bcs across
    asl a
    lda pixels
    adc actor_y,x
    sta actor_y,x
    rts
across:
    asl a
    lda pixels
    adc actor_x,x
    sta actor_x,x
    rts
.endproc

; Slimes go back and forth. The others go straight on, and at a wall turn right if they can.
; In: X = the first actor to move, so that the title screen can include the hero.
.proc actors_patrol
    lda #<patrol_rules
    sta grid_rules
    lda #>patrol_rules
    sta grid_rules + 1
    jmp check
patrol:
    lda actor_kind,x
    cmp #Cell::TORCH
    beq next
    lda actor_behind,x
    bne glide
    jsr actor_step
    bcc glide
    lda actor_kind,x
    cmp #Cell::SLIME_ACROSS
    beq turn_round
    cmp #Cell::SLIME_DOWN
    beq turn_round
    lda #1
    jsr turn_and_step
    bcc glide
turn_round:
    lda #2
    jsr turn_and_step
glide:
    jsr actor_glide
next:
    inx
check:
    cpx actor_count
    bcc patrol
    rts
.endproc

; In: A = right turns, X = actor.
.proc turn_and_step
    clc
    adc actor_direction,x
    and #3
    sta actor_direction,x
    jmp actor_step
.endproc

; Ends the life if an enemy touches the hero.
.proc actors_touch_hero
    lda outcome
    bne done
    ldx actor_count
next:
    dex
    beq done
    lda actor_kind,x
    cmp #Cell::TORCH
    beq next
    lda actor_x,x
    sec
    sbc actor_x + HERO
    jsr within_reach
    bcs next
    lda actor_y,x
    sec
    sbc actor_y + HERO
    jsr within_reach
    bcs next
    lda #Outcome::HURT
    sta outcome
done:
    rts
.endproc

; In: A and carry from a subtraction. Out: carry clear if the two were less than REACH apart.
.proc within_reach
    bcs :+
    eor #$FF
    adc #1
:   cmp #REACH
    rts
.endproc

.rodata

;                       hero       slimes                 bat        torch
first_directions: .byte GRID_DOWN, GRID_RIGHT, GRID_DOWN, GRID_LEFT, GRID_DOWN
speeds:           .byte 26,        11,         11,        16,        0

trail_signs:
    .byte $00, $FF, $FF, $00

; Enemies keep to plain floor and what lies on it.
patrol_rules:
    .repeat Cell::START, id
        .if id = Cell::FLOOR || id = Cell::GEM || id = Cell::KEY || id = Cell::HEART || id = Cell::LAMP
            .byte GRID_OPEN
        .else
            .byte GRID_WALL
        .endif
    .endrepeat
