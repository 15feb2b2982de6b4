; Sparks, flying shell and fluttering chicks. None of them touches the game's state.

.include "game.inc"

BITS          = 8
CHICKS        = 4
TILE_SHELL    = BLOCK_BITS * 4
TILE_SPARK    = TILE_SHELL + 1
TILE_FLAKE    = TILE_SHELL + 2
SHELL_FRAMES  = 22
SPARK_FRAMES  = 8
TAKE_OFF      = 28          ; a chick's age when it has looked round
TOP_OF_FLIGHT = 8

.bss
bit_life:    .res BITS      ; frames; 0 is a free slot
bit_x:       .res BITS
bit_y:       .res BITS
bit_dx:      .res BITS
bit_dy:      .res BITS
bit_tile:    .res BITS
bit_palette: .res BITS
chick_age:   .res CHICKS    ; 0 is a free slot
chick_x:     .res CHICKS
chick_y:     .res CHICKS
next_bit:    .res 1
next_chick:  .res 1

.rodata
shell_dx:    .lobytes -1, 1, -1, 1
shell_dy:    .lobytes -3, -3, -1, -2
shell_tiles: .byte TILE_SHELL, TILE_FLAKE, TILE_FLAKE, TILE_SHELL
hop:         .byte 3, 6, 7, 7, 6, 3, 0, 0, 2, 3, 2, 0, 0, 0     ; by age / 2

.code

.proc effects_clear
    lda #0
    ldx #BITS - 1
:   sta bit_life,x
    dex
    bpl :-
    ldx #CHICKS - 1
:   sta chick_age,x
    dex
    bpl :-
    rts
.endproc

; A spark at sprite_x, sprite_y.
.proc effect_spark
    jsr new_bit
    lda #SPARK_FRAMES
    sta bit_life,x
    lda #TILE_SPARK
    sta bit_tile,x
    lda #0
    sta bit_dx,x
    sta bit_dy,x
    sta bit_palette,x
    rts
.endproc

; A chick, and shell in palette A, from the egg at sprite_x, sprite_y.
.proc effect_hatch
    palette = scratch

    sta palette
    inc next_chick
    lda next_chick
    and #CHICKS - 1
    tax
    lda #1
    sta chick_age,x
    lda sprite_x
    sta chick_x,x
    ora #4
    sta sprite_x
    lda sprite_y
    sta chick_y,x

    ldy #3
:   jsr new_bit
    lda #SHELL_FRAMES
    sta bit_life,x
    lda shell_tiles,y
    sta bit_tile,x
    lda shell_dx,y
    sta bit_dx,x
    lda shell_dy,y
    sta bit_dy,x
    lda palette
    sta bit_palette,x
    dey
    bpl :-
    rts
.endproc

; Out: X = the oldest slot, now at sprite_x, sprite_y.
.proc new_bit
    inc next_bit
    lda next_bit
    and #BITS - 1
    tax
    lda sprite_x
    sta bit_x,x
    lda sprite_y
    sta bit_y,x
    rts
.endproc

; Moves and draws them all.
.proc effects_draw
    slot = scratch+8

    lda #CHICKS - 1
    sta slot
:   ldx slot
    lda chick_age,x
    beq :+
    jsr chick_draw
:   dec slot
    bpl :--

    ldy #BITS - 1
:   lda bit_life,y
    beq :+
    jsr bit_draw
:   dey
    bpl :--
    lda #0
    sta sprite_flags
    rts
.endproc

; Chick X hops out of its shell, then flies up and away, faster and faster.
.proc chick_draw
    climb = scratch

    lda chick_x,x
    sta sprite_x
    inc chick_age,x
    lda chick_age,x
    cmp #TAKE_OFF
    bcs fly
    lsr a
    tay
    lda chick_y,x
    sec
    sbc hop,y
    sta sprite_y
    lda #BLOCK_CHICK
    jmp block_draw

fly:
    sbc #TAKE_OFF - 8
    lsr a
    lsr a
    lsr a
    sta climb
    lda chick_y,x
    sec
    sbc climb
    bcc gone
    cmp #TOP_OF_FLIGHT
    bcc gone
    sta chick_y,x
    sta sprite_y
    lda chick_age,x
    lsr a
    lsr a
    and #1
    ora #BLOCK_CHICK
    jmp block_draw
gone:
    lda #0
    sta chick_age,x
    rts
.endproc

; Bit Y, which is kept.
.proc bit_draw
    tya
    tax
    dec bit_life,x
    lda bit_life,x
    and #3
    bne :+
    lda bit_dx,x
    beq :+
    inc bit_dy,x            ; shell falls; sparks stay
:   lda bit_x,x
    clc
    adc bit_dx,x
    sta bit_x,x
    sta sprite_x
    lda bit_y,x
    clc
    adc bit_dy,x
    sta bit_y,x
    sta sprite_y

    lda bit_life,x          ; tumbles
    .repeat 4
        asl a
    .endrepeat
    and #FLIP_H | FLIP_V
    ora bit_palette,x
    sta sprite_flags
    lda bit_tile,x
    jmp sprite_draw
.endproc
