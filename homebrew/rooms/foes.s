; Bats, carts and boulders: boxes that bounce off the walls.

.include "game.inc"

FOES = 4

.struct Foe
    box  .tag Box
    kind .byte
.endstruct

; A row of levels/actors.csv.
.struct Start
    scene .byte
    kind  .byte
    left  .byte
    top   .byte
.endstruct

.zeropage
current: .res 1             ; the offset of the foe in hand

.bss
foes: .res FOES * .sizeof(Foe)

.rodata
starts: .incbin "actors.bin"
STARTS_SIZE = * - starts

; Indexed by kind:  none  bat  cart  boulders
widths:     .byte    0,   10,   16,   32, 32
heights:    .byte    0,    8,   14,   32, 32
speeds_x:   .byte    0,    1,    2,    1,  0
speeds_y:   .byte    0,    1,    0,    0,  1
margins_x:  .byte    0,    3,    0,    0,  0    ; from the picture's corner to the box's
margins_y:  .byte    0,    4,    2,    0,  0
first_pose: .byte    0,    0,    4,    8,  8

.macro boulder turn
    .repeat 16, tile
        .byte 8 * (tile & 3), 8 * (tile / 4), TILE_BOULDER + 16 * (turn) + tile, STONE
    .endrepeat
    .byte METASPRITE_END
.endmacro

bat_up:    metasprite16 TILE_BAT, CRIMSON
bat_down:  metasprite16 TILE_BAT + 4, CRIMSON
cart_low:  metasprite16 TILE_CART, STONE
cart_high: metasprite16 TILE_CART + 4, STONE
turn0:     boulder 0
turn1:     boulder 1
turn2:     boulder 2
turn3:     boulder 3

.define POSES bat_up, bat_up, bat_down, bat_down, cart_low, cart_high, cart_low, cart_high, turn0, turn1, turn2, turn3
poses_low:  .lobytes POSES
poses_high: .hibytes POSES

.code

; Places the mole and the first FOES foes of the scene.
.proc foes_load
    start = scratch+8

    lda #KIND_NONE
    .repeat ::FOES, foe
        sta foes + foe * .sizeof(Foe) + Foe::kind
    .endrepeat
    ldy #0
    sty current
row:
    sty start
    lda starts + Start::scene,y
    cmp scene
    bne next
    lda starts + Start::kind,y
    cmp #KIND_MOLE
    bne foe
    ldx starts + Start::left,y
    lda starts + Start::top,y
    tay
    jsr mole_place
    jmp next
foe:
    jsr add_foe
next:
    lda start
    clc
    adc #.sizeof(Start)
    tay
    cpy #STARTS_SIZE
    bne row
    rts
.endproc

; In: A = its kind, Y = the offset of its Start.
.proc add_foe
    ldx current
    cpx #FOES * .sizeof(Foe)
    beq done
    sta foes + Foe::kind,x
    lda starts + Start::left,y
    sta foes + Box::left,x
    lda starts + Start::top,y
    sta foes + Box::top,x
    ldy foes + Foe::kind,x
    lda widths,y
    sta foes + Box::width,x
    lda heights,y
    sta foes + Box::height,x
    lda speeds_x,y
    sta foes + Box::dx,x
    lda speeds_y,y
    sta foes + Box::dy,x
    txa
    clc
    adc #.sizeof(Foe)
    sta current
done:
    rts
.endproc

; Calls a routine for each foe, with `current` and X its offset. `order` is XORed into that.
.macro each_foe routine, order
    .local next, skip
    lda #(::FOES - 1) * .sizeof(Foe)
next:
    pha
    eor order
    sta current
    tax
    lda foes + Foe::kind,x
    beq skip
    jsr routine
skip:
    pla
    sec
    sbc #.sizeof(Foe)
    bcs next
.endmacro

.proc foes_move
    each_foe bounce, #0
    rts
.endproc

.proc foes_meet_mole
    each_foe meet_mole, #0
    rts
.endproc

; The order turns round each frame, so that too many sprites on a line flicker, not vanish.
.proc foes_draw
    order = scratch+8

    lda #0
    sta sprite_flags
    lda ticks
    and #1
    beq :+
    lda #(FOES - 1) * .sizeof(Foe)
:   sta order
    each_foe draw_foe, order
    rts
.endproc

; Out: A/X = the address of the foe in hand.
.proc foe_address
    lda current
    ldx #>foes
    clc
    adc #<foes
    bcc :+
    inx
:   rts
.endproc

.proc bounce
    jsr foe_address
    jsr collision_move
    ldx current
    tay
    and #HIT_LEFT | HIT_RIGHT
    jsr turn_back
    inx
    tya
    and #HIT_UP | HIT_DOWN
turn_back:
    beq :+
    lda #0
    sec
    sbc foes + Box::dx,x
    sta foes + Box::dx,x
:   rts
.endproc

; The pick knocks a bat out; any other meeting hurts the mole.
.proc meet_mole
    cmp #KIND_BAT
    bne body
    ldy swing
    beq body
    cpy #STRIKE_FRAME
    bcs body
    ldax #pick
    jsr touches
    bcs knock_out
body:
    ldax #mole
    jsr touches
    bcc :+
    jmp mole_hurt
:   rts

knock_out:
    ldy current
    lda #KIND_NONE
    sta foes + Foe::kind,y
    ldx foes + Box::left,y
    lda foes + Box::top,y
    tay
    lda #TILE_SPARKLE
    jsr sparks_burst
    ldax #effect_bat
    jmp sound_play_effect
.endproc

; Sets carry if the foe in hand overlaps the box at A/X.
.proc touches
    stax overlap_with
    jsr foe_address
    jmp overlap_test
.endproc

; The pose follows the distance travelled, so a boulder rolls the way that it goes.
.proc draw_foe
    tay
    lda foes + Box::left,x
    sec
    sbc margins_x,y
    sta sprite_x
    lda foes + Box::top,x
    sec
    sbc margins_y,y
    sta sprite_y
    lda speeds_x,y
    bne :+
    inx
:   lda foes + Box::left,x
    lsr a
    lsr a
    and #3
    ora first_pose,y
    tay
    lda poses_low,y
    ldx poses_high,y
    jmp metasprite_draw
.endproc
