; Carrots, and the foes: Bodies like the rabbit's, steered by a made-up pad.

.include "game.inc"

THINGS = 6
STOMP_DEPTH = 6             ; how far below a foe's top a foot may have been, and still stomp

.struct Thing
    body    .tag Body
    kind    .byte
    heading .byte           ; BUTTON_LEFT or BUTTON_RIGHT
.endstruct

ROW_SIZE = 4                ; of levels/things.csv: scene, kind, column, row

.zeropage
thing: .res 2               ; points at the one in hand

.bss
things: .res THINGS * .sizeof(Thing)
things_end:

.rodata
rows: .incbin "things.bin"
rows_end:
.assert rows_end - rows < 256, error, "things.csv has too many rows"

; Every thing's box is this big, at the bottom centre of its 16x16 picture.
THING_WIDTH  = 12
THING_HEIGHT = 11

bobbing: .byte 0, 0, 1, 2, 2, 2, 1, 0

carrot:        metasprite16 TILE_CARROT, CARROT
beetle_step1:  metasprite16 TILE_BEETLE, SHELL
beetle_step2:  metasprite16 TILE_BEETLE + 4, SHELL
snowball_flat: metasprite16 TILE_SNOWBALL, SNOW
snowball_tall: metasprite16 TILE_SNOWBALL + 4, SNOW

.macro load_field offset
    ldy #offset
    lda (thing),y
.endmacro

.macro store_field offset
    ldy #offset
    sta (thing),y
.endmacro

; Calls a routine for each thing, with `thing` pointing at it and A its kind.
.macro each_thing routine
    .local next
    jsr first_thing
next:
    load_field Thing::kind
    beq :+
    jsr routine
:   jsr next_thing
    bne next
.endmacro

.code

.proc first_thing
    ldax #things
    stax thing
    rts
.endproc

; Out: zero flag set after the last.
.proc next_thing
    lda thing
    clc
    adc #.sizeof(Thing)
    sta thing
    bcc :+
    inc thing+1
:   cmp #<things_end
    rts
.endproc

; Places the rabbit and the first THINGS things of the scene.
.proc things_load
    row  = scratch+8
    left = scratch+9

    lda #0
    ldx #THINGS * .sizeof(Thing)
:   sta things-1,x
    dex
    bne :-
    jsr first_thing
    ldx #0
each_row:
    stx row
    lda rows,x
    cmp scene
    bne skip
    lda rows+2,x
    jsr times_16
    sta left
    lda rows+3,x
    jsr times_16
    ldy rows+1,x
    cpy #KIND_RABBIT
    bne other
    tay
    ldx left
    jsr rabbit_place
    jmp skip

other:
    ldy thing
    cpy #<things_end
    beq skip
    ora #16 - THING_HEIGHT
    store_field Box::top
    lda left
    ora #(16 - THING_WIDTH) / 2
    store_field Box::left
    lda rows+1,x
    jsr set_up
    jsr next_thing
skip:
    lda row
    clc
    adc #ROW_SIZE
    tax
    cpx #rows_end - rows
    bne each_row
    rts
.endproc

.proc times_16
    .repeat 4
        asl a
    .endrepeat
    rts
.endproc

; Makes the thing in hand one of kind A, heading left.
.proc set_up
    store_field Thing::kind
    cmp #KIND_SNOWBALL
    ldax #beetle_physics
    bcc :+
    ldax #snowball_physics
:   store_field Body::physics
    txa
    store_field Body::physics + 1
    lda #THING_WIDTH
    store_field Box::width
    lda #THING_HEIGHT
    store_field Box::height
    lda #BUTTON_LEFT
    store_field Thing::heading
    rts
.endproc

.proc things_update
    ldax #rabbit
    stax overlap_with
    each_thing update
    rts
.endproc

.proc update
    cmp #KIND_CARROT
    beq :+
    jsr decide
    ldax thing
    jsr motion_step
    ldax thing
    jsr collision_move
:   lda dazed
    bne done
    ldax thing
    jsr overlap_test
    bcs meet
done:
    rts
.endproc

.proc meet
    load_field Thing::kind
    cmp #KIND_CARROT
    bne foe
    inc carrots
    ldax #effect_carrot
    jsr sound_play_effect
    lda #TILE_SPARKLE
    bne vanish              ; always

foe:                        ; how deep were the rabbit's feet before both of them moved?
    lda rabbit + Box::top
    clc
    adc #RABBIT_HEIGHT - STOMP_DEPTH
    sec
    sbc rabbit + Box::dy
    sec
    ldy #Box::top
    sbc (thing),y
    clc
    ldy #Box::dy
    adc (thing),y
    bmi stomped
    jmp rabbit_hurt
stomped:
    jsr rabbit_bounce
    ldax #effect_stomp
    jsr sound_play_effect
    lda #TILE_PUFF
vanish:
    pha
    lda #KIND_NONE
    store_field Thing::kind
    load_field Box::left
    clc
    adc #THING_WIDTH / 2
    tax
    load_field Box::top
    adc #THING_HEIGHT / 2
    tay
    pla
    jmp sparks_burst
.endproc

; Sets a foe's pad. It turns at a wall or a drop. A snowball stops to hop every other second.
; In: A = its kind.
.proc decide
    pad = scratch+8

    tax
    load_field Thing::heading
    sta pad
    cpx #KIND_SNOWBALL
    bne walk
    bit ticks
    bvc walk
    lda #MOTION_JUMP
    bne store               ; always

walk:
    load_field Box::hits
    tax
    and pad
    bne turn
    txa
    and #HIT_DOWN
    beq keep_on
    lda pad
    lsr a                   ; carry: heading right
    load_field Box::left
    bcc :+
    adc #THING_WIDTH - 2
:   tax
    load_field Box::top
    adc #THING_HEIGHT
    tay
    jsr collision_at
    bcs keep_on
turn:
    lda pad
    eor #BUTTON_LEFT | BUTTON_RIGHT
    sta pad
    store_field Thing::heading
keep_on:
    lda pad
store:
    store_field Body::input
    rts
.endproc

.proc things_draw
    each_thing draw
    rts
.endproc

.proc draw
    tax
    load_field Box::left
    sec
    sbc #(16 - THING_WIDTH) / 2
    sta sprite_x
    load_field Box::top
    sec
    sbc #16 - THING_HEIGHT + 1
    sta sprite_y
    load_field Thing::heading
    and #BUTTON_LEFT
    beq :+
    lda #FLIP_H
:   sta sprite_flags
    cpx #KIND_BEETLE
    beq beetle
    bcs snowball

    lda #0
    sta sprite_flags
    lda ticks
    lsr a
    lsr a
    lsr a
    and #7
    tax
    lda sprite_y
    sec
    sbc bobbing,x
    sta sprite_y
    ldax #carrot
    jmp metasprite_draw

beetle:
    lda ticks
    and #8
    beq :+
    ldax #beetle_step1
    jmp metasprite_draw
:   ldax #beetle_step2
    jmp metasprite_draw

snowball:
    load_field Box::hits
    and #HIT_DOWN
    beq :+
    ldax #snowball_flat
    jmp metasprite_draw
:   ldax #snowball_tall
    jmp metasprite_draw
.endproc
